import csv
import io
import json
import re
from pathlib import Path

import onnxruntime
import pytest
from ideas import BATTERY, PEDAL, TEAPOT, write_idea, write_table

PORTFOLIO = [("p", *PEDAL), ("b", *BATTERY), ("t", *TEAPOT)]
EXAMPLE = Path(__file__).parents[2] / "examples" / "idea.txt"


def words(result):
    return " ".join(result.stdout.split())


def test_the_example_gets_its_known_risk_and_precedent(screen):
    [record] = screen(EXAMPLE)
    assert record["risk"] == pytest.approx(0.5593, abs=0.002)
    assert (record["label"], record["route"], record["decision"]) == (
        "NOT_GRANTED",
        "uncertain",
        None,
    )
    assert record["model"]["target"] == "not_granted"
    assert [row["weak"] for row in record["evidence"]] == [False, True, True]
    assert record["evidence"][0]["citation"] == "550 U.S. 398 (2007)"


def test_the_page_says_what_the_score_is_and_is_not(cli):
    result = cli("screen", EXAMPLE)
    for phrase in ["NO CLEAR SIGNAL", "resembles", "not the chance", "patentriage setup", "§112"]:
        assert phrase in words(result)
    assert "Precedents, not prior art" in words(result)
    assert "Schenck" not in result.stdout  # a weak match
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_nothing_close_is_said_so(cli):
    assert "Nothing in casebook" in cli("screen", write_idea("tea.txt", TEAPOT)).stdout


def test_held_out_counts_follow_the_threshold(cli):
    def counts(threshold):
        text = words(cli("screen", EXAMPLE, "--threshold", threshold))
        return [int(n) for n in re.search(r"Of (\d+) .*?(\d+) abandoned and (\d+)", text).groups()]

    assert counts(1) == [536, 536, 536]
    _, abandoned, granted = counts(0.55)
    assert 536 > abandoned > granted


def test_an_idea_is_confident_exactly_from_the_threshold(screen):
    [record] = screen(EXAMPLE)
    [at] = screen(EXAMPLE, "--threshold", record["confidence"])
    [above] = screen(EXAMPLE, "--threshold", record["confidence"] + 0.0001)
    assert (at["route"], at["decision"], at["band"]) == ("confident", "NOT_GRANTED", "higher")
    assert above["route"] == "uncertain"


def test_a_risk_is_the_same_alone_and_in_a_batch(screen):
    batch = screen(write_table("all.csv", PORTFOLIO))
    assert [record["id"] for record in batch] == ["p", "b", "t"]
    for record, (_, *idea) in zip(batch, PORTFOLIO, strict=True):
        [alone] = screen(write_idea("one.txt", idea))
        assert alone["risk"] == pytest.approx(record["risk"], abs=0.0002)


def test_the_case_of_a_title_changes_nothing(screen):
    upper, lower = screen(write_table("t.csv", [("u", PEDAL[0].upper(), PEDAL[1]), ("l", *PEDAL)]))
    assert (upper["risk"], upper["evidence"]) == (lower["risk"], lower["evidence"])


def test_balanced_evidence_is_half_from_each_outcome(screen):
    [record] = screen(EXAMPLE, "--evidence", "balanced")
    statuses = [row["status"] for row in record["evidence"]]
    assert sorted(statuses) == ["NOT_OBVIOUS"] * 3 + ["OBVIOUS"] * 3
    assert len(screen(EXAMPLE, "--evidence", "balanced", "-k", 5)[0]["evidence"]) == 5


@pytest.mark.parametrize("output_format", ["table", "json", "jsonl", "csv"])
def test_evidence_none_shows_no_reference(cli, output_format):
    arguments = ["screen", EXAMPLE, "--format", output_format]
    assert "ksr" in cli(*arguments).output.lower()
    assert "ksr" not in cli(*arguments, "--evidence", "none").output.lower()


def test_long_text_is_cut_openly(cli, screen):
    write_idea("long.txt", (PEDAL[0], " ".join([PEDAL[1]] * 60)))
    [record] = screen("long.txt")
    scored = len(record["abstract"].split())
    assert record["truncated"] and 700 < scored < 1024
    assert f"first {scored:,} of" in record["notes"][0]
    assert "too long" in cli("screen", "long.txt").stdout
    assert "cut short" in cli("screen", "long.txt", "--format", "json").stderr


def test_a_bad_row_gets_an_error_and_the_rest_go_on(screen):
    records = screen(
        write_table("t.csv", [("p", *PEDAL), ("x", "T", ""), ("t", *TEAPOT)]), status=1
    )
    assert [record["risk"] is None for record in records] == [False, True, False]
    assert "empty" in records[1]["error"] and records[1]["route"] is None


@pytest.mark.parametrize(
    ("condition", "threshold", "status"),
    [("risk", 0.5, 3), ("risk", 1, 0), ("uncertain", 1, 3), ("uncertain", 0.5, 0)],
)
def test_fail_on(screen, condition, threshold, status):
    assert screen(EXAMPLE, "--fail-on", condition, "--threshold", threshold, status=status)


def test_formats_agree_and_follow_the_suffix(cli, screen):
    risks = [record["risk"] for record in screen(write_table("all.csv", PORTFOLIO))]
    for name in ("out.json", "out.csv"):
        assert cli("screen", "all.csv", "-o", name).stdout == ""
    assert [row["risk"] for row in json.loads(Path("out.json").read_text())] == risks
    rows = csv.DictReader(io.StringIO(Path("out.csv").read_text("utf-8-sig")))
    assert [float(row["risk"]) for row in rows] == risks


def test_a_failed_run_leaves_files_as_they_were(cli):
    Path("empty.txt").touch()
    Path("out.csv").write_text("earlier results")
    cli("screen", "empty.txt", "-o", "out.csv", status=2)
    assert Path("out.csv").read_text() == "earlier results"
    before = Path(write_table("all.csv", PORTFOLIO)).read_bytes()
    assert "also an input" in cli("screen", "all.csv", "-o", "all.csv", status=2).stderr
    assert Path("all.csv").read_bytes() == before


def test_text_stays_text(cli):
    write_table(
        "t.csv", [("=1+1", "[red]\x1b[2J@x :smile:", PEDAL[1]), ("b", "=SUM(A1)", PEDAL[1])]
    )
    shown = cli("screen", "t.csv").stdout
    assert "[red]" in shown and ":smile:" in shown and "\x1b" not in shown
    rows = list(csv.DictReader(io.StringIO(cli("screen", "t.csv", "--format", "csv").stdout)))
    assert (rows[0]["id"], rows[1]["title"]) == ("'=1+1", "'=SUM(A1)")


@pytest.mark.skipif(
    "CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="has CUDA"
)
def test_cuda_that_does_not_load_is_an_error(cli, screen):
    assert "onnxruntime-gpu" in cli("screen", EXAMPLE, "--device", "cuda", status=2).stderr
    assert screen(EXAMPLE)[0]["model"]["provider"] == "CPUExecutionProvider"


def test_the_starter_is_never_confident_of_a_few_words(cli, screen):
    Path("line.txt").write_text("Teapot\nA teapot with a basket that lifts its own leaves.")
    [record] = screen("line.txt", "--fail-on", "risk")
    assert record["risk"] > record["model"]["threshold"]
    assert (record["route"], record["threshold"]) == ("uncertain", None)
    assert "too short to judge" in cli("screen", "line.txt").stdout
    assert screen("line.txt", "--threshold", 0.6)[0]["route"] == "confident"
