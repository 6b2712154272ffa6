import csv
import io
import json
import zipfile
from datetime import date, datetime
from pathlib import Path

import docx
import lxml.html
import openpyxl
import pytest
from ideas import BATTERY, PEDAL, TEAPOT, write_table, write_xlsx
from loopback import Loopback, verdict

EXAMPLES = Path(__file__).parents[2] / "examples"
DISCLOSURE = EXAMPLES / "disclosure.md"
NUMBERS = ["US 99,999,999 B2", "US 2099/0000001 A1", "EP9999999A1", "MADE-UP-4"]
HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> {{ 7 * 7 }} [red]\x1b[2J\uffff'


@pytest.fixture
def art():
    """The example references, under numbers that no office has issued."""
    header, *rows = csv.reader((EXAMPLES / "references.csv").read_text().splitlines())
    rows = [(number, *row[1:]) for number, row in zip(NUMBERS, rows, strict=True)]
    return write_table("art.csv", rows, header)


def source_of(name):
    """Everything in a file, whether a reader would see it or not."""
    if not zipfile.is_zipfile(name):
        return Path(name).read_text("utf-8-sig")
    with zipfile.ZipFile(name) as archive:
        return " ".join(archive.read(part).decode(errors="ignore") for part in archive.namelist())


def words_of(name):
    if name.endswith(".html"):
        return " ".join(lxml.html.parse(name).getroot().text_content().split())
    return " ".join(docx.Document(name).element.xpath("//w:t/text()"))


def sheet(name, title):
    header, *rows = openpyxl.load_workbook(name)[title].values
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("name", ["memo.docx", "memo.html"])
def test_the_memo_has_every_part(cli, art, name):
    with Loopback(verdict(reasoning="The latch is known.", cites=NUMBERS[:1])) as server:
        escalate = ["--escalate", "--send-private-records", *server.options()]
        cli("screen", DISCLOSURE, "--against", art, "--claim", 2, "-o", name, *escalate)
    words = words_of(name)
    for phrase in [
        *(
            "No clear signal: score 0.56",
            "The chance of a rejection",
            "without tools. An electronic",
        ),
        *(
            "Feature chart of claim 2",
            "Feature 6, in these 4 records",
            "neither a prior-art search",
        ),
        *("A spring-loaded latch locks", "The latch is known.", "referred to anthropic/"),
        *("Model starter", "art.csv (4 records)", date.today().isoformat()),
    ]:
        assert phrase in words
    assert "Please describe" not in words and "may have invented" not in words
    assert "https://patents.google.com/patent/US99999999B2" in source_of(name)


def test_the_chart_in_the_terminal_and_in_json(cli, screen, art):
    shown = cli("screen", DISCLOSURE, "--against", art, "--chart").stdout
    assert max(map(len, shown.splitlines())) <= 80
    for phrase in ["chart of claim 1", f"+ {NUMBERS[0]}, claim", "Best pair", "rests on 4 records"]:
        assert phrase in " ".join(shown.split())
    [record] = screen(DISCLOSURE, "--against", art, "--claim", 2, "--search", "dense")
    assert set(record["chart"]["pair"]["references"]) == set(NUMBERS[:2])
    assert record["chart"]["not_found"] == [6] and "pedal" in record["search_terms"]["query"]


def test_a_missing_claim_costs_only_the_chart(screen, art):
    [record] = screen(DISCLOSURE, "--against", art, "--claim", 9, status=1)
    assert record["risk"] and record["chart"] is None and "claim 9" in record["error"]


def test_an_idea_is_not_its_own_reference_and_a_bad_one_is_reported(screen, art):
    Path("matter").mkdir()
    Path(art).rename("matter/art.csv")
    Path("matter/idea.md").write_bytes(DISCLOSURE.read_bytes())
    Path("matter/scan.pdf").write_bytes(b"%PDF-1.4")
    [record] = screen("matter/idea.md", "--against", "matter", "-k", 9, status=1)
    assert {row["id"] for row in record["evidence"]} == set(NUMBERS)


def test_the_chart_is_sent_only_with_its_records(cli, art):
    def payload(*options):
        shown = cli("screen", DISCLOSURE, "--chart", "--dry-run", "--format", "json", *options)
        return json.dumps(json.loads(shown.stdout)[0]["payload"])

    private = payload("--against", art)
    assert not any(word in private for word in ("feature_chart", "latch", NUMBERS[0]))
    cli("index", "build", art, "-o", "public", "--public")
    public = payload("--index", "public")
    assert all(word in public for word in ("<feature_chart>", "spring latch", NUMBERS[0]))


@pytest.mark.parametrize("suffix", ["docx", "html", "xlsx"])
def test_evidence_none_shows_no_reference_in_any_file(cli, suffix):
    portfolio = write_table("two.csv", [("p", *PEDAL), ("t", *TEAPOT)])
    for ideas in (DISCLOSURE, portfolio):
        cli("screen", ideas, "-o", f"out.{suffix}")
        assert "ksr" in source_of(f"out.{suffix}").lower()
        cli("screen", ideas, "-o", f"out.{suffix}", "--evidence", "none")
        assert "ksr" not in source_of(f"out.{suffix}").lower()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--evidence none --chart", "evidence is set to none"),
        ("--evidence none --against art.csv", "evidence is set to none"),
        ("--evidence none --ids ids.csv", "evidence is set to none"),
        ("--chart", "court decisions"),
        ("--ids ids.csv", "no prior art"),
        ("--against art.csv --index casebook", "not both"),
        ("--against art.csv --ids art.csv", "also an input"),
        ("--against art.csv -o art.csv", "also an input"),
        ("--against art.csv -o ids.csv --ids ids.csv", "same file"),
        ("-o memo.pdf", "Cannot write .pdf"),
        ("-o memo.docx --format html", "could not open"),
    ],
)
def test_options_that_cannot_work_are_refused(cli, art, options, cause):
    assert cause in cli("screen", DISCLOSURE, *options.split(), status=2).stderr
    assert not Path("ids.csv").exists()


def test_the_portfolio_page_groups_and_plots_every_idea(cli):
    write_table("bad.csv", [("x", "Too short", "Two words")])
    cli(
        "screen",
        EXAMPLES / "portfolio.csv",
        "bad.csv",
        "--threshold",
        0.5,
        "-o",
        "a.html",
        status=1,
    )
    page = lxml.html.parse("a.html")
    assert page.xpath("//section/@id") == ["higher", "lower", "failed"]
    risks = [float(risk) for risk in page.xpath("//section[@id!='failed']//summary/b/text()")]
    assert len(risks) == 5 and risks == sorted(risks, reverse=True)
    assert sum(int(bar.split()[0]) for bar in page.xpath("//rect/title/text()")) == 5
    assert "too short" in page.xpath("string(//section[@id='failed'])")
    assert not page.xpath("//*[@src] | //link")


def test_the_workbook_keeps_the_users_columns(cli, screen, art):
    header = ("Docket", "Title", "Abstract", "Due", "Budget", "Risk")
    rows = [("007", *PEDAL, date(2027, 3, 1), 1500.5, "mine"), ("008", "No text", None, None, 2)]
    write_xlsx("in.xlsx", ideas=[header, *rows])
    cli("screen", "in.xlsx", "--against", art, "--chart", "-o", "out.xlsx", status=1)
    good, bad = sheet("out.xlsx", "Results")
    assert [*good.items()][:6] == [
        *zip(header, ("007", *PEDAL, datetime(2027, 3, 1), 1500.5, "mine"), strict=True)
    ]
    assert good["patentriage risk"] == screen("in.xlsx", status=1)[0]["risk"]
    assert bad["Docket"] == "008" and "empty" in bad["error"]
    assert {row["idea"] for row in sheet("out.xlsx", "Chart")} == {"007"}
    assert "chance of a rejection" in str(sheet("out.xlsx", "About"))


def test_the_disclosure_list_has_the_references_shown(cli, art):
    cli("screen", DISCLOSURE, "--against", art, "--chart", "--ids", "ids.xlsx")
    rows = sheet("ids.xlsx", "References")
    assert [tuple(row.values())[:5] for row in rows] == [
        ("U.S. patent", 1, "US", "99999999", "B2"),
        ("U.S. application publication", 1, "US", "20990000001", "A1"),
        ("Foreign patent document", 1, "EP", "9999999", "A1"),
    ]
    assert "claim" in rows[0]["Relevant passages"]
    write_table("b.csv", [("b", *BATTERY)])
    for output_format, listed in [("html", False), ("json", True)]:  # JSON shows weak matches
        options = ["--chart", "--ids", "ids.csv", "--format", output_format]
        cli("screen", "b.csv", "--against", art, *options)
        assert bool(source_of("ids.csv").splitlines()[1:]) == listed


def test_text_stays_text_in_every_file(cli):
    write_table("in.csv", [("=1+1", HOSTILE, PEDAL[1]), ("<b>", *TEAPOT)])
    write_table("art.csv", [("=2+2", HOSTILE, f"{PEDAL[1]} <img src=x>")])
    for name in ("out.html", "out.docx", "out.xlsx"):
        cli("screen", "in.csv", "--against", "art.csv", "--chart", "-o", name, "--ids", "ids.xlsx")
    page = lxml.html.parse("out.html")
    assert len(page.xpath("//script")) == 1 and not page.xpath("//img")
    for name in ("out.html", "out.docx"):
        assert "<script>alert(1)</script> {{ 7 * 7 }} [red]" in words_of(name)
    for name in ("out.xlsx", "ids.xlsx"):
        cells = [cell for page in openpyxl.load_workbook(name) for row in page for cell in row]
        assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert sheet("out.xlsx", "Results")[0]["id"] == "=1+1"


def test_a_csv_file_tells_excel_its_encoding_and_a_pipe_does_not(cli):
    write_table("in.csv", [("b", *BATTERY)])
    cli("screen", "in.csv", "-o", "out.csv")
    piped = cli("screen", "in.csv", "--format", "csv").stdout_bytes
    assert Path("out.csv").read_bytes() == b"\xef\xbb\xbf" + piped


def test_a_memo_can_be_piped(cli):
    piped = cli("screen", DISCLOSURE, "--format", "docx").stdout_bytes
    assert docx.Document(io.BytesIO(piped)).paragraphs[0].text == "Screening memorandum"
