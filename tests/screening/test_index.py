import json
import shutil
from pathlib import Path

import pytest
from ideas import BATTERY, PEDAL, TEAPOT, write_idea, write_table

ROWS = [("p", *PEDAL, "granted"), ("b", *BATTERY, "Rejected 103")]


@pytest.fixture
def index(cli):
    def run(*args, **options):
        return json.loads(cli("index", *args, "--format", "json", **options).stdout)

    run("build", write_table("rows.csv", ROWS), "-o", "ours")
    return run


def test_an_idea_is_screened_against_a_copied_index(index, screen):
    shutil.move("ours", "für #1?")
    [record] = screen(write_idea("idea.txt", BATTERY), "--index", "für #1?", "-k", 5)
    assert [(row["id"], row["status"]) for row in record["evidence"]] == [
        ("b", "REJECTED_103"),
        ("p", "GRANTED"),
    ]
    assert record["evidence"][0]["similarity"] == pytest.approx(1, abs=0.001)


def test_adding_does_not_duplicate_and_updates_a_status(index):
    write_table("more.csv", [("p", *PEDAL, ""), ("b", *BATTERY, "abandoned"), ("t", *TEAPOT, "")])
    counts = index("add", "more.csv", "--index", "ours")
    assert [counts[key] for key in ("added", "updated", "unchanged", "records")] == [1, 1, 1, 3]
    assert index("add", "more.csv", "--index", "ours")["unchanged"] == 3
    assert index("add", write_idea("no-id.txt", TEAPOT), "--index", "ours")["unchanged"] == 1
    assert index("info", "ours")["statuses"] == {"GRANTED": 1, "NOT_GRANTED": 1, "UNKNOWN": 1}
    assert index("search", "brewing tea", "--index", "ours")[0]["id"] == "t"


def test_an_id_in_use_is_overwritten_only_on_request(index):
    write_table("clash.csv", [("p", *TEAPOT)])
    assert index("add", "clash.csv", "--index", "ours", status=1)["failed"] == 1
    assert index("search", PEDAL[1], "--index", "ours")[0]["title"] == PEDAL[0]
    assert index("add", "clash.csv", "--index", "ours", "--replace")["updated"] == 1
    best = index("search", TEAPOT[1], "--index", "ours")[0]
    assert best["id"] == "p" and not best["weak"]


def test_relatives_are_folded_and_k_rows_remain(index):
    index(
        "add", write_table("twins.csv", [(f"p{n}", *PEDAL) for n in range(20)]), "--index", "ours"
    )
    first, second = index("search", PEDAL[1], "--index", "ours", "-k", 2)
    assert (first["id"], len(first["duplicates"]), second["id"]) == ("p", 20, "b")


def test_an_index_is_private_unless_all_of_it_is_public(index):
    assert index("info", "ours")["private"]
    assert not index("build", "rows.csv", "--name", "open", "--public")["private"]
    assert index("add", write_idea("new.txt", TEAPOT), "--index", "open")["private"]


def test_a_failed_add_changes_nothing(cli, index):
    def content():
        return {path.name: path.read_bytes() for path in Path("ours").glob("[!.]*")}

    before = content()
    Path("bad.csv").write_text("no,such,columns\n")
    cli("index", "add", "bad.csv", "--index", "ours", status=2)
    assert "already exists" in cli("index", "build", "rows.csv", "-o", "ours", status=2).stderr
    assert content() == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"embedder": {"name": "e5-small-v2"}}, "another embedder"),
        ({"format_version": 9}, "Upgrade"),
    ],
)
def test_an_index_that_would_be_misread_is_refused(cli, index, change, cause):
    manifest = Path("ours/manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    for command in (["screen", write_idea("a.txt")], ["index", "add", "rows.csv"]):
        assert cause in cli(*command, "--index", "ours", status=2).stderr


@pytest.mark.parametrize("pattern", ["*.faiss", "*.sqlite", "manifest.json"])
@pytest.mark.parametrize("keep", [0, 0.5])
def test_a_damaged_index_is_named(cli, index, pattern, keep):
    path = next(Path("ours").glob(pattern))
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * keep)])
    assert "damaged" in cli("screen", write_idea("a.txt"), "--index", "ours", status=2).stderr


def test_balanced_evidence_needs_both_outcomes(cli):
    cli("index", "build", write_table("one.csv", ROWS[:1]), "-o", "one")
    result = cli("screen", "one.csv", "--index", "one", "--evidence", "balanced", status=2)
    assert "both outcomes" in result.stderr
