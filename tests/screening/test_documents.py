"""Disclosures and patents. LibreOffice saved the ones in files/, from the project's examples."""

import io
import textwrap
import zipfile
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ideas import BATTERY, PEDAL, TEAPOT, write_docx, write_pdf, write_table, write_xlsx
from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    NameObject,
    RectangleObject,
    TextStringObject,
)

from patentriage.intake import limits
from patentriage.intake.columns import Reading
from patentriage.intake.formats import read_file
from patentriage.intake.inputs import Inputs
from patentriage.intake.likeness import how_unlike_an_abstract
from patentriage.intake.passages import claims_in

FILES = Path(__file__).with_name("files")
EXAMPLES = Path(__file__).parents[2] / "examples"
TITLE, ABSTRACT = BATTERY
OTHER = TEAPOT[1]


def read(name, **reading):
    [idea] = Inputs([str(name)], Reading(**reading))
    return idea


def text_of(name, **reading):
    idea = read(name, **reading)
    assert not idea.fault
    return idea.title, idea.abstract


def run(text, tag="t"):
    return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def table(*rows):
    cells = ("".join(f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def test_every_format_gives_the_same_risk(screen):
    title, abstract = text_of(EXAMPLES / "idea.txt")
    Path("notepad.txt").write_text(f"{title}\n{abstract}\n", "utf-16", newline="\r\n")
    names = [
        *(EXAMPLES / name for name in ("idea.txt", "disclosure.md")),
        *(FILES / name for name in ("form.docx", "form.pdf", "table-form.pdf")),
        "notepad.txt",
        write_table("a.csv", [("1", title, abstract)], encoding="utf-8-sig", delimiter=";"),
        write_xlsx("a.xlsx", one=[("Title", "Abstract"), (title.upper(), abstract)]),
    ]
    records = screen(*names)
    assert [record["abstract"] for record in records] == [abstract] * len(names)
    assert len({record["risk"] for record in records}) == 1
    assert records[2]["section"] == "Summary of the invention"
    assert screen("-", input=names[2].read_bytes())[0]["abstract"] == abstract


@pytest.mark.parametrize(
    "name", [EXAMPLES / "disclosure.md", FILES / "form.docx", FILES / "form.pdf"]
)
def test_a_form_gives_its_claims_and_any_section(name):
    passages = dict(read(name).passages)
    assert passages["claim 1"].startswith("A bicycle pedal assembly comprising: a platform")
    assert passages["claim 2"].endswith("to charge a capacitor.")
    assert not any("Please" in text or "I confirm" in text for text in passages.values())
    assert text_of(name, section="background")[1].startswith("Shared electric bicycles")
    assert text_of(name, section="claims")[1] == passages["claim 1"]
    assert "Summary of the invention; Draft claims" in read(name, section="Market").fault


@pytest.mark.parametrize(
    "layout",
    [
        "INVENTION DISCLOSURE FORM\nCONFIDENTIAL\nTitle: {t}\nInventors: A\nSummary: {a}\nDate: 1",
        "Docket No.: 12\nTitle: {t}\nBrief description: {a}\nWho will buy it? {o}",
        "Inventor: A\nTitle: {t}\nSummary (150 words max): {a}\nMarket size: {o}",
        "{t}\n\nBACKGROUND\n{o}\n\nSUMMARY\n{o}\n\nCLAIMS\n1. A cell.\n\nABSTRACT\n{a}",
        "{t}\n\nSUMMARY OF THE INVENTION\n[0007] {a}\n\nMARKET\n{o}",
        "{t}\nAbstract—{a}\nKeywords: cell, ceramic\n1. Introduction\n{o}",
        "{t}\nInventor: A. Person\n{a}",
        "Inventor: A\nTitle: Chief Chemist\nInvention title: {t}\nSummary: {a}",
        "{t}\n\nSummary\n{a}\n\nSignatures\nName: A. Person\nTitle: Chief Chemist",
        "Privileged and Confidential\n\n{t}\n\n{a}",
        "Invention Disclosure: {t}\n\n{a}",
        "1. Title of invention\n(Keep it short.)\n{t}\n2. What is the invention?\n{a}",
        "Title: {t}\n\nSummary\nDescribe the invention. This will be used by the board. {a}",
        "Title: {t}\n\nAbstract\n[Insert here]\n\nSummary\nIn 150 words, say what it is.\n{a}",
        "---\ntitle: {t}\ntags: cells\n---\n\n# Summary\n\n<!-- a hint -->\n{a}\n\n# Notes\n{o}",
        "# {t}\n\n{a}\n\n![a drawing](cell.png)\n\n## Notes\n\n{o}",
        "MEMORANDUM\nTo: Committee\nFrom: A\nDate: 3 May\nRe: {t}\n\n{a}",
        "# Titel / Title\n{t}\n# Problem / Aufgabe\n{o}\n# Summary / Kurzfassung\n{a}",
        "Contents\n\nAbstract\t2\n\nClaims ..... 3\n\n{t}\n\nAbstract\n{a}\n\nFigure 1",
        "Title: ____{t}______\nSummary: {a}\n__________\nSigned: ______",
        "Title: {t}\n\nSummary\n{a}\n\nHow does it differ?\n\n{o}\n\nSignature:",
        "From: A\nSent: Monday\nTo: B\nSubject: {t}\n\n{a}",
        "Subject: Chemistry\nTitle: {t}\nBrief Summary of the Invention / Abstract: {a}",
        "{t}\n\nAbstract—{a}\n\nIndex Terms—cell, ceramic",
        "U.S. PATENT APPLICATION FOR {t}\n\nABSTRACT\n{a}\n\n4821-3321-9912, v. 1",
        "PATENT APPLICATION\n\nFOR\n\n{t}\n\nABSTRACT\n{a}",
        "Title: {t}\n\n## Abstract\n\n**(200 words)**\n\nA paragraph that will be shared.\n\n{a}",
        "# What is the title of your invention?\n{t}\n# What is the state of the art?\n{o}\n"
        "# How does your invention solve the problem?\n{a}\n# Who contributed?\n{o}",
        "Invention Disclosure Form\n\n{o}\n\n1. Title of the invention\n\n{t}\n\n"
        "2. What problem does it address?\n\n{o}\n\n"
        "3. Please describe your invention in detail, including what is new.\n\n{a}",
        "A. Title: {t}\nB. Description of the problem: {o}\nC. Description of the solution: {a}",
    ],
)
def test_the_idea_is_found_among_a_forms_words(layout):
    name = "idea.md" if layout.startswith("---") else "idea.txt"
    Path(name).write_text(layout.format(t=TITLE, a=ABSTRACT, o=OTHER), "utf-8")
    assert text_of(name) == BATTERY


@pytest.mark.parametrize(
    "title",
    [
        *("Abstract syntax trees", "RADIO MAST", "Client - server link", "WHEEL CURRENT SENSOR"),
        *("Tool for patent disclosure", "Drafting a patent application for an inventor"),
    ],
)
@pytest.mark.parametrize(
    "abstract",
    [
        "Provided is a summary of sentences. " + OTHER,
        f"PROBLEM TO BE SOLVED: Tea.\nSOLUTION: {OTHER}",
    ],
)
def test_an_authors_words_are_not_taken_for_a_forms(title, abstract):
    for layout in ("{}\n{}", "Title: {}\nInventor: A\nAbstract: {}"):
        Path("idea.txt").write_text(layout.format(title, abstract))
        assert text_of("idea.txt") == (title, " ".join(abstract.split()))


def test_a_blank_form_gets_no_score():
    placeholder = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:p>{run(OTHER)}</w:p></w:sdtContent></w:sdt>"  # noqa: E501
    prompt = "Please describe your invention in as much detail as you can. Attach any drawings."
    write_docx("a.docx", "Invention Disclosure Form", ("Summary", "Heading 1"), prompt, placeholder)
    assert "no abstract or summary" in read("a.docx").fault
    oath = "I hereby certify that all that is given above is true and complete, so far as I know."
    write_docx("a.docx", table(("Title", TITLE), ("Summary", "[Enter it]"), ("Oath", oath)))
    assert "no abstract or summary" in read("a.docx").fault


def test_without_a_summary_the_choice_is_announced():
    headings = [("Background", "Heading 1"), OTHER, ("Our approach", "Heading 1")]
    idea = read(write_docx("a.docx", (TITLE, "Title"), *headings, ABSTRACT))
    assert idea.abstract == ABSTRACT and '"Our approach" was scored' in idea.notes[0]


def test_word_text_is_what_its_author_sees():
    revised = "".join(
        [
            run("A cell "),
            f"<w:del>{run('never ', 'delText')}</w:del><w:ins>{run('has ')}</w:ins>",
            "<w:r><w:rPr><w:strike/></w:rPr><w:t>struck</w:t></w:r>",
            f"<w:moveFrom>{run('moved ')}</w:moveFrom>",
            "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:t>a 15</w:t></w:r>",
            '<w:r><w:sym w:font="Symbol" w:char="F06D"/><w:t>m heat</w:t><w:noBreakHyphen/></w:r>',
            run("HYPERLINK x", "instrText"),
            f"<w:hyperlink>{run('proof ')}</w:hyperlink>",
            f"<w:sdt><w:sdtContent>{run('separator of:')}</w:sdtContent></w:sdt>",
        ]
    )
    data = table(("Layer", "Material"), ("Core", "alumina"))
    write_docx("a.docx", (TITLE, "Title"), ("Abstract", "Heading 1"), f"<w:p>{revised}</w:p>", data)
    seen = "A cell has a 15μm heat-proof separator of: Layer Material Core alumina"
    assert text_of("a.docx") == (TITLE, seen)


@pytest.mark.parametrize(
    "rows",
    [
        [("Title", TITLE), ("Inventor", "A"), ("Summary", ABSTRACT), ("Market", OTHER)],
        [("Title", "Abstract"), BATTERY],
        [("Title of invention",), (TITLE,), ("Abstract",), (ABSTRACT,), ("Signature",), (OTHER,)],
        [("1", "Title", TITLE), ("2", "Summary", ABSTRACT), ("3", "Market", OTHER)],
        [("No.", "Item", "Answer"), ("1", "Title", TITLE), ("2", "Summary", ABSTRACT)],
        [("Docket no.", "7", "Title", TITLE), ("Summary", ABSTRACT)],
        [("Title",), (TITLE,), ("Summary of solution",), (ABSTRACT,), ("Likely buyers",), (OTHER,)],
    ],
)
def test_word_forms_are_tables(rows):
    assert text_of(write_docx("a.docx", "Acme Invention Disclosure", table(*rows))) == BATTERY


def test_words_own_numbering_numbers_the_claims():
    claims = [
        ("A cell with a lid.", "List Number"),
        ("The cell of claim 1, in red.", "List Number"),
    ]
    write_docx("a.docx", TITLE, "Abstract", ABSTRACT, "What is claimed is:", *claims)
    assert [place for place, _ in read("a.docx").passages] == ["claim 1", "claim 2"]


def test_a_pdfs_headers_page_numbers_and_line_breaks_are_not_text():
    abstract = ABSTRACT.replace("porous ceramic", "heat-proof")
    lines = ["A rechargeable lithium battery has a heat-", *textwrap.wrap(abstract[42:], 50)]
    margins = [[("Acme legal", 8, 760), (f"Sheet {page}", 8, 30)] for page in (1, 2)]
    write_pdf("a.pdf", [(TITLE, 16), *lines[:2], *margins[0]], [*margins[1], *lines[2:]], [])
    assert text_of("a.pdf") == (TITLE, abstract)
    assert read("a.pdf").notes == ("No text could be read on page 3.",)


def test_line_numbers_are_not_text():
    lines = [(line, 10, 600 - 14 * n) for n, line in enumerate(textwrap.wrap(ABSTRACT, 40))]
    write_pdf("a.pdf", [TITLE, lines[0], ("5", 10, 586, 45), *lines[1:], ("10", 10, 572, 45)])
    assert text_of("a.pdf") == BATTERY


def test_a_pdfs_row_may_hold_two_fields():
    cells = [("Inventor", 72), ("A. Person", 150), ("Title *", 250), (TITLE, 320)]
    row = [(text, 10, 700, left) for text, left in cells]
    lines = [(line, 10, 640 - 14 * n) for n, line in enumerate(textwrap.wrap(ABSTRACT, 80))]
    assert text_of(write_pdf("a.pdf", [*row, ("Abstract", 10, 660), *lines])) == BATTERY


def test_a_pdf_forms_fields_are_read():
    writer = PdfWriter(
        write_pdf("blank.pdf", [("Title", 10, 700), ("Summary", 10, 650), ("Signature", 10, 500)])
    )
    fields = ArrayObject()
    for name, top, bottom in [("t", 695, 675), ("s", 645, 520)]:
        field = {"/Subtype": "/Widget", "/FT": "/Tx", "/Type": "/Annot"}
        field = {key: NameObject(value) for key, value in field.items()}
        field |= {"/T": TextStringObject(name), "/DA": TextStringObject("/Helv 5 Tf 0 g")}
        field["/Rect"] = RectangleObject([72, bottom, 600, top])
        added = writer.add_annotation(
            0, DictionaryObject({NameObject(k): v for k, v in field.items()})
        )
        fields.append(added.indirect_reference)
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): fields})
    writer.update_page_form_field_values(writer.pages[0], {"t": PEDAL[0], "s": PEDAL[1]})
    writer.write("a.pdf")
    assert text_of("a.pdf") == PEDAL


@pytest.mark.parametrize("recognised", [False, True])
def test_a_published_patent(recognised):
    front = [
        *(
            "(12) United States Patent (10) Patent No.: US 99,999,999 B2",
            "(45) Date of Patent: Sep. 10, 2024",
        ),
        *("(54) TEAPOT THAT LIFTS ITS", "OWN LEAVES", "(71) Applicant: Example Inc., Reno, NV"),
        *("(22) Filed: Dec. 16, 2020", "(57) ABSTRACT", *textwrap.wrap(OTHER, 55)),
        *("2 Claims, 1 Drawing Sheet", "100 102 Lid"),
    ]
    body = [
        *("BACKGROUND", "[0001] Tea that is left too long on its leaves is", "bitter."),
        *("[0002] A spring-driven timer is wound by hand.", "What is claimed is:"),
        *(
            "1. A teapot comprising:",
            "a basket; and",
            "a timer.",
            "2. The teapot of claim 1, in tin.",
        ),
    ]
    if recognised:
        spaced = str.maketrans(
            {"(": "( ", ")": " )", ",": " ,", ".": " .", "[": "[ ", "]": " ]", "-": " - "}
        )
        front, body = ([line.translate(spaced) for line in page] for page in (front, body))
    idea = read(write_pdf("art.pdf", front, [], body))
    assert (idea.title, idea.abstract, idea.notes) == (TEAPOT[0].upper(), OTHER, ())
    assert [idea.columns[key] for key in ("id", "publication_date", "filing_date")] == [
        "US99999999B2",
        "2024-09-10",
        "2020-12-16",
    ]
    assert dict(idea.passages) == {
        "claim 1": "A teapot comprising: a basket; and a timer.",
        "claim 2": "The teapot of claim 1, in tin.",
        "[0001]": "Tea that is left too long on its leaves is bitter.",
        "[0002]": "A spring-driven timer is wound by hand.",
    }


def test_scanned_locked_and_damaged_files_say_so():
    lines = [TITLE, *textwrap.wrap(ABSTRACT)]
    assert "OCR" in read(write_pdf("scan.pdf", [], [])).fault
    assert "password" in read(write_pdf("locked.pdf", lines, password="secret")).fault
    assert text_of(write_pdf("no-copying.pdf", lines, password="")) == BATTERY
    for name in ("form.pdf", "form.docx", "portfolio.xlsx"):
        Path(name).write_bytes((FILES / name).read_bytes()[:3000])
        assert "damaged" in read(name).fault
    Path("old.doc").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "Save it as .docx" in read("old.doc").fault


@given(st.sampled_from(["form.pdf", "form.docx", "portfolio.xlsx"]), st.randoms())
def test_damage_never_crashes_a_reader(name, random):
    data = bytearray((FILES / name).read_bytes())
    for _ in range(3):
        data[random.randrange(len(data))] = random.randrange(256)
    Path(name).write_bytes(data)
    assert all(idea.fault or idea.abstract or idea.title for idea in Inputs([name]))


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(write_docx("a.docx", *BATTERY), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/media/big.bmp", bytes(10**6))
    assert "unpacks to over the limit" in read("a.docx").fault


def test_uspto_xml_one_or_many():
    Path("secret").write_text("do not read")
    document = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-application SYSTEM "none.dtd" [<!ENTITY x SYSTEM "secret">]>
<us-patent-application><us-bibliographic-data-application><publication-reference><document-id>
<country>US</country><doc-number>2099000000{{}}</doc-number><kind>A1</kind><date>20990102</date>
</document-id></publication-reference><invention-title>{TITLE}</invention-title>
</us-bibliographic-data-application><abstract><p num="0000">{ABSTRACT}</p></abstract>
<description><heading>SUMMARY</heading>
<p num="0001">Al<sub>2</sub>O<sub>3</sub> &x;</p></description>
<claims><claim><claim-text><b>1</b>. A cell with:<claim-text>a lid.</claim-text></claim-text>
</claim></claims></us-patent-application>\n"""
    Path("week.xml").write_text(
        document.format(1) + document[:300] + "\n" + document.format(2), "utf-8"
    )
    first, broken, last = Inputs(["week.xml"])
    assert (first.id, first.title, first.abstract) == ("US20990000001A1", *BATTERY)
    assert dict(first.passages) == {"claim 1": "A cell with: a lid.", "[0001]": "Al2O3 &x;"}
    assert "damaged" in broken.fault and last.columns["publication_date"] == "2099-01-02"


def test_a_real_application(shared_data):
    idea = read(shared_data / "patents/specimens/bulk/application_v44.xml")
    assert idea.id == "US20210267109A1" and idea.abstract.endswith("communications capability.")
    passages = dict(idea.passages)
    assert passages["claim 1"].startswith(
        "An apparatus to clean a surface with debris comprising: a"
    )
    assert passages["[0003]"].startswith("The maintenance of lawn debris")


def test_real_abstracts_are_the_same_as_text_files(shared_data):
    for idea in islice(Inputs([str(shared_data / "patents/outcomes.parquet")]), 0, None, 10):
        for layout in ("{}\n{}", "Title: {}\nAbstract: {}"):
            text = layout.format(idea.title, idea.abstract)
            [found] = read_file("a.txt", io.BytesIO(text.encode()))
            assert (found.title, found.abstract) == (idea.title, idea.abstract)


@given(st.integers(1, 30), st.sampled_from([" ", "\n", "  ", " | "]))
def test_claims_split_however_they_are_joined(count, between):
    claims = [f"The cell of claim {n}. As in FIG. {n + 50}. It is 2.5 m." for n in range(count)]
    text = between.join(f"{n}. {claim}" for n, claim in enumerate(claims, 1))
    assert claims_in(text) == [(f"claim {n}", claim) for n, claim in enumerate(claims, 1)]


def test_cancelled_claims_are_left_out():
    assert claims_in("1-9. (canceled) 10. (New) A cell.") == [("claim 10", "A cell.")]


@pytest.mark.parametrize(
    ("text", "how"),
    [(OTHER * 8, "words"), (f"1. {OTHER}", "claim"), (f"We think you know. {OTHER}", "personal")],
)
def test_text_unlike_an_abstract_is_flagged(text, how):
    assert how in how_unlike_an_abstract(text) and not how_unlike_an_abstract(OTHER)


def test_xml_files_joined_without_a_line_break_are_each_read():
    document = (
        '<?xml version="1.0"?>\n<us-patent-application><data><invention-title>{}</invention-title>'
        "</data><abstract><p>{}</p></abstract></us-patent-application>"
    )
    Path("a.xml").write_text(document.format(*BATTERY) + document.format(*PEDAL))
    assert [(idea.title, idea.abstract) for idea in Inputs(["a.xml"])] == [BATTERY, PEDAL]
