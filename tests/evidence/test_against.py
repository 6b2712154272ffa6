import json
from pathlib import Path

import pytest
from ideas import BATTERY, PEDAL, TEAPOT, write_idea, write_table

from patentriage.evidence import against


def test_a_folder_is_screened_against_and_an_unreadable_file_is_named(cli):
    for folder in ("art/a", "art/b"):
        Path(folder).mkdir(parents=True)
    write_idea("art/a/note.txt", PEDAL)
    write_idea("art/b/note.txt", BATTERY)
    Path("art/empty.txt").touch()
    result = cli("screen", write_idea("i.txt"), "--against", "art", "--format", "json", status=1)
    assert "empty.txt" in result.stderr
    [record] = json.loads(result.stdout)
    assert [row["id"] for row in record["evidence"]] == ["note.txt", "note.txt (2)"]


@pytest.mark.parametrize("spelling", ["US 7,000,001 B2", "US7000001"])
def test_one_publication_in_two_exports_is_one_reference(one, spelling):
    Path("art").mkdir()
    write_table("art/a.csv", [("US-7000001-B2", PEDAL[0], "", "granted")])
    write_table("art/b.csv", [(spelling, *PEDAL)])
    [row] = one(write_idea("idea.txt"), "--against", "art")["evidence"]
    assert (row["publication_number"], row["status"]) == ("US7000001B2", "GRANTED")
    assert not row["duplicates"]
    assert row["similarity"] > 0.99


def test_references_are_kept_in_private_and_never_stale(one, home, monkeypatch):
    def nearest(idea):
        write_table("art.csv", [("r", *idea)])
        return one(write_idea("idea.txt"), "--against", "art.csv")["evidence"][0]["title"]

    monkeypatch.setattr(against, "KEPT", 1)
    assert [nearest(TEAPOT), nearest(BATTERY)] == [TEAPOT[0], BATTERY[0]]
    [manifest] = home.glob("confidential/against/*/manifest.json")
    assert json.loads(manifest.read_text())["private"]
    assert not manifest.parent.stat().st_mode & 0o077
    holding = [
        path for path in home.rglob("*") if path.is_file() and b"ceramic" in path.read_bytes()
    ]
    assert [path.parent for path in holding] == [manifest.parent]

    next(manifest.parent.glob("*.faiss")).write_bytes(b"damaged")
    assert nearest(BATTERY) == BATTERY[0]


def test_nothing_readable_is_an_error(cli):
    Path("art.csv").write_text("no,such,columns\n")
    result = cli("screen", write_idea("idea.txt"), "--against", "art.csv", status=2)
    assert "No reference could be read" in result.stderr
