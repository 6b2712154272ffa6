from pathlib import Path

import pytest
from ideas import BATTERY, PEDAL, TEAPOT, write_idea, write_table

HELMET = (
    "Bicycle helmet",
    "A bicycle helmet comprising: a foam shell with ventilation slots; a chin strap with a "
    "magnetic buckle; an accelerometer that detects a crash and calls for help; and a canister "
    "that sprays lavender perfume at mosquitoes.",
)
HEADER = ("id", "title", "abstract", "publication_date", "claims", "description")
SHELL = (
    *("US7000001B2", "Helmet for cyclists"),
    "A bicycle helmet has a shell of rigid foam, in which slots give ventilation to the head.",
    "2006-02-14",
    "1. A helmet with a visor that tilts about two pins at the temples of the wearer.\n"
    "2. The helmet of claim 1, wherein the buckle of the chin strap closes with a magnetic catch.",
    "",
)
ALARM = (
    *("US8000002B2", "Alarm for horse riders"),
    "A vest for riders has pockets for a radio and reflective bands across the back.",
    *("2011-08-16", ""),
    "[0001] The vest is sewn from bright nylon, and may be washed in warm water.\n"
    "[0002] When its accelerometer detects a crash, the radio calls a friend for help.",
)
OTHERS = [(f"other-{n}", *idea) for n, idea in enumerate([PEDAL, BATTERY, TEAPOT] * 2)]


@pytest.fixture
def chart(one):
    def run(rows, *args, idea=None):
        references = write_table("references.csv", rows, HEADER)
        idea = idea or write_idea("idea.txt", HELMET)
        return one(idea, "--against", references, "--chart", *args)["chart"]

    return run


def matches(chart):
    return [
        [(cell["reference"], cell["place"]) for cell in feature["passages"] if cell["match"]]
        for feature in chart["features"]
    ]


def test_a_chart_names_the_best_reference_the_best_pair_and_what_is_left(chart):
    found = chart([*OTHERS, ALARM, SHELL])
    assert matches(found) == [
        [(SHELL[0], "abstract")],
        [(SHELL[0], "abstract")],
        [(SHELL[0], "claim 2")],
        [(ALARM[0], "[0002]")],
        [],
    ]
    assert found["best"] == {"references": [SHELL[0]], "features": [1, 2, 3]}
    assert found["pair"] == {"references": [SHELL[0], ALARM[0]], "features": [1, 2, 3, 4]}
    assert found["not_found"] == [5]
    assert "8 records, dated 2006 to 2011 (6 undated)" in found["caveat"]
    texts = {row[0]: " ".join(row) for row in [*OTHERS, ALARM, SHELL]}
    for feature in found["features"]:
        assert all(cell["quote"] in texts[cell["reference"]] for cell in feature["passages"])


def test_unrelated_references_match_nothing(chart):
    found = chart(OTHERS)
    assert (found["best"], found["pair"], found["not_found"]) == (None, None, [1, 2, 3, 4, 5])


def test_a_reference_that_shows_everything_needs_no_partner(chart):
    found = chart([SHELL, ("twin", *HELMET)])
    assert found["best"]["references"] == ["twin"]
    assert (found["pair"], found["not_found"]) == (None, [])


def test_a_claim_is_charted_and_an_application_does_not_count_against_itself(chart):
    found = chart([SHELL, ALARM], "--claim", 2, idea=write_table("own.csv", [SHELL], HEADER))
    assert found["subject"] == "claim 2" and "magnetic" in found["features"][-1]["text"]
    assert [reference["id"] for reference in found["references"]] == [ALARM[0]]
    assert chart([SHELL], idea="own.csv")["references"] == []


def test_the_casebook_is_not_charted(cli):
    assert "--against" in cli("screen", write_idea("idea.txt"), "--chart", status=2).stderr


def test_a_long_text_is_charted_in_part_and_says_so(chart):
    parts = "; ".join(f"a bracket of size {n}" for n in range(10, 110))
    Path("long.txt").write_text(f"Rack\nA rack comprising: {parts}.")
    found = chart([SHELL], idea="long.txt")
    assert len(found["features"]) == 30 and "first 30" in found["notes"][0]
