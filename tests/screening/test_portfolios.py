from datetime import date
from pathlib import Path

import pytest
from ideas import BATTERY, PEDAL, TEAPOT, write_table, write_xlsx

from patentriage.intake import inputs
from patentriage.intake.columns import Reading
from patentriage.intake.inputs import Inputs
from patentriage.intake.numbers import publication

LENS = {
    "#": 1,
    "Display Key": "US 2099/0000001 A1",
    "Lens ID": "002-000",
    "Application Number": "US 201917000001 A",
    "Application Date": "2098-01-02",
    "Title": PEDAL[0],
    "Abstract": PEDAL[1],
    "Applicants": "EXAMPLE INC",
    "Simple Family Members": "002-000;;001-000",
    "Legal Status": "PENDING",
}
GOOGLE = [("id", "title", "assignee", "result link"), ("US-99999999-B2", "Teapot", "Example", "x")]


def test_a_workbook_saved_by_a_spreadsheet_program_equals_its_csv():
    saved = Inputs([str(Path(__file__).with_name("files") / "portfolio.xlsx")])
    source = list(Inputs([str(Path(__file__).parents[2] / "examples" / "portfolio.csv")]))
    assert list(saved) == source and source[0].id == "EX-0001" and len(source) == 5


def test_a_workbook_as_people_keep_it():
    header = (None, "Serial No.", "TITLE ", "Abstract", "Filing\nDate")
    rows = [("Our ideas",), (), header, (None, 14123456, *PEDAL, date(2020, 1, 2)), (), header]
    write_xlsx(
        "a.xlsx",
        cover=[("Prepared for the board",)],
        empty=[],
        first=[*rows, (None, None, *TEAPOT)],
        hidden=rows,
        second=[header[2:4], BATTERY],
    )
    ideas = list(Inputs(["a.xlsx"]))
    assert [(idea.id, idea.title, idea.abstract) for idea in ideas] == [
        ("14123456", *PEDAL),
        ("a.xlsx:7", *TEAPOT),
        ("a.xlsx:second:2", *BATTERY),
    ]
    assert ideas[0].columns["filing_date"] == "2020-01-02"


def test_a_lens_export():
    [idea] = Inputs([write_table("lens.csv", [LENS.values()], LENS)])
    assert (idea.id, idea.title, idea.abstract) == (LENS["Display Key"], *PEDAL)
    facts = [idea.columns.get(key) for key in ("filing_date", "family", "applicant", "status")]
    assert facts == ["2098-01-02", "001-000", "EXAMPLE INC", None]


def test_a_google_patents_export_serves_as_references_only(cli):
    write_table("gp.csv", GOOGLE, ["search URL:", "https://patents.google.com/?q=tea"])
    [idea] = Inputs(["gp.csv"])
    assert (idea.id, idea.title, idea.fault) == ("US-99999999-B2", "Teapot", None)
    assert "has no abstracts" in cli("screen", "gp.csv", status=2).stderr


def test_columns_can_be_named(screen):
    write_table("a.csv", [("x", "y", *PEDAL)], ["Title", "Abstract", "Working Name", "The Gist"])
    [record] = screen("a.csv", "--title-column", "working name", "--abstract-column", "THE GIST")
    assert (record["title"], record["abstract"]) == PEDAL
    [idea] = Inputs(["a.csv"], Reading(abstract_column="Jist"))
    assert "Jist" in idea.fault


def test_claims_and_description_columns_are_passages():
    row = (*PEDAL, "1. A pedal. 2. The pedal of claim 1.", "[0001] First.\n[0002] Second.")
    [idea] = Inputs([write_table("a.csv", [row], ["Title", "Abstract", "Claims", "Description"])])
    assert [place for place, _ in idea.passages] == ["claim 1", "claim 2", "[0001]", "[0002]"]
    [idea] = Inputs([write_table("b.csv", [PEDAL], ["Title", "Description"])])
    assert (idea.abstract, idea.passages) == (PEDAL[1], ())


def test_too_many_rows_are_refused(cli, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_ROWS", 2)
    name = write_table("a.csv", [("p", *PEDAL)] * 3)
    assert "limit of 2 rows" in cli("screen", name, status=2).stderr


@pytest.mark.parametrize("serial", ["US16655742", "US 11/655,742", "AB-1234567"])
def test_an_application_or_docket_number_is_no_publication(serial):
    assert publication(serial) is None


def test_a_json_object_may_run_over_several_lines():
    Path("a.json").write_text('{"title": "Cell",\n "abstract": "A cell."}')
    assert [(idea.title, idea.abstract) for idea in Inputs(["a.json"])] == [("Cell", "A cell.")]
    Path("b.jsonl").write_text('{"title": "Cut\n{"title": "Whole"}\n{"data": []}')
    cut, whole, other = Inputs(["b.jsonl"])
    assert "not valid JSON" in cut.fault and whole.title == "Whole"
    assert "--title-column" in other.fault


def test_of_several_publications_in_a_cell_the_first_names_the_row():
    Path("a.csv").write_text('Title;Publication number\nCell;"EP1000001A1\nEP1000001B1"\n')
    [idea] = Inputs(["a.csv"])
    assert idea.id == idea.columns["publication_number"] == "EP1000001A1"
