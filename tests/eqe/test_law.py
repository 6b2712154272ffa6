"""Importing, searching and checking, on made-up texts."""

import gzip
from pathlib import Path

import made_up_exam
import made_up_law
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_law import OLDER, OWN_DATE, TEN_DAYS, TEXTS

from patentriage.eqe.law import citations, index, library
from patentriage.eqe.law.checking import check
from patentriage.eqe.law.figures import CitationFigures, measure
from patentriage.eqe.law.importing import import_files
from patentriage.eqe.law.model import Instrument, Place
from patentriage.eqe.law.outline import outline
from patentriage.eqe.papers.model import Paper, Question, Statement
from patentriage.errors import UserError


@pytest.fixture
def law():
    """Imported, and not yet embedded."""
    import_files([Path(made_up_law.write("law.csv"))])
    return library.load()


def provisions():
    return {
        str(Place(edition.instrument, number)): (provision.title, provision.text)
        for edition in library.load().editions
        for number, provision in edition.provisions.items()
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see Art. 54(3) EPC.", "Art. 54(3) EPC"),
        ("R. 126(2), R126 (4) and A54(1)", "Rule 126(2) EPC; Rule 126(4) EPC; Art. 54(1) EPC"),
        ("**Rule 43*bis*.1 PCT**", "Rule 43bis.1 PCT"),
        ("PCT Rule 90 bis.3(d) and (e)", "Rule 90bis.3(d) PCT; Rule 90bis.3(e) PCT"),
        ("Rule 80.5(i)", "Rule 80.5(i) PCT"),
        ("Article 54, paragraphs 2 and 3, EPC", "Art. 54(2) EPC; Art. 54(3) EPC"),
        ("Art. 54(2)(3) EPC", "Art. 54(2) EPC; Art. 54(3) EPC"),
        ("articles 83, 84 and 123(2) epc", "Art. 83 EPC; Art. 84 EPC; Art. 123(2) EPC"),
        ("Rule 6(1) and 2 months", "Rule 6(1) EPC"),
        ("Rule 71a (2) EPC", "Rule 71a(2) EPC"),
        ("Art. 2(1), item 4 RFees", "Art. 2(1) RFees"),
        ("GL A\u2011IV 1.4.3", "GL A-IV 1.4.3"),
        ("Guidelines, F-III, 1, 5.2 and H-IV, 2", "GL F-III 1; GL F-III 5.2; GL H-IV 2"),
        ("Guidelines for Examination, Part G, Chapter VII, 5.3", "GL G-VII 5.3"),
        ("G0001/05 and Articles 12 and 13 RPBA", "G 1/05; Articles 12 and 13 RPBA"),
        ("R1 is methyl, on A4 paper, in the prior art 2 of EP-X", ""),
    ],
)
def test_citations_as_attorneys_write_them(text, expected):
    assert "; ".join(map(str, citations.find(text))) == expected


@given(
    st.sampled_from(sorted(set(Instrument) - {Instrument.GUIDELINES})),
    st.integers(1, 200),
    st.tuples(st.integers(1, 30).map(str), st.sampled_from("abcz"), st.sampled_from(["ii", "iv"])),
    st.integers(0, 3),
)
def test_a_citation_that_is_printed_is_read_back(instrument, number, labels, depth):
    place = Place(instrument, str(number), labels[:depth])
    assert [c.readings for c in citations.find(f"This follows from {place}, I think.")] == [
        (place,)
    ]


PIECES = ["Art.", "Rule", "GL", "A-IV", "EPC", "PCT", "54", "0", "bis", "(3)", "(a)", "paragraph"]


@given(st.lists(st.sampled_from([*PIECES, *" ,.-()", " ", " and "]), max_size=25).map("".join))
def test_any_jumble_gets_verdicts(text):
    assert all(finding.reason for finding in check(text, library.Law([])))


def test_cross_references_do_not_start_a_paragraph():
    text = "(1) It has: (a) one, as in paragraph (2); (b) two: (i) x; (ii) y. (2) See (1)(a)."
    labels = [" ".join(part.labels) for part in outline(Place(Instrument.EPC_RULES, "1"), text)]
    assert labels == ["1", "1 a", "1 b", "1 b i", "1 b ii", "2"]


@pytest.mark.parametrize(
    ("citation", "day", "exists"),
    [
        ("Art. 54(3) EPC", None, True),
        ("Art. 99(2)(b) EPC", None, True),
        ("Art. 11(ii) PCT", None, True),
        ("Rule 80.2(b)", None, True),
        ("GL A-X 5.2.4", None, True),
        ("Art. 54(7) EPC", None, False),
        ("Art. 99(2)(c) EPC", None, False),
        ("Art. 179 EPC", None, False),
        ("Rule 126(5) EPC", "2015-02-23", False),
        ("GL K-II 1", None, False),
        ("GL A-X 9.9", "2024-06-01", False),  # that edition applied on that day
        ("GL A-X 9.9", "2015-02-23", None),
        ("GL C-IV 11.7", None, None),
        ("Rule 126(3) EPC", "2015-02-23", None),  # amended since
        ("Rule 43bis.1 PCT", None, None),  # left out of this edition
        ("Art. 167(2) EPC", None, None),
        ("Art. 2 RFees", None, None),
        ("Article 54(4) EPC 1973", None, None),
        ("T 641/00", None, None),
    ],
)
def test_a_citation_exists_does_not_or_cannot_be_judged(law, record, citation, day, exists):
    [finding] = record("law", "check", citation, *["--on", day] * bool(day))
    assert finding["exists"] is exists, finding


def test_check_reads_a_file_in_any_encoding(law, cli):
    text = "Art. 54(3) EPC \u2013 Art. 54(9) EPC, and Art. 54(3) again".encode("utf-16")
    shown = cli("eqe", "law", "check", "-", input=text).stdout
    assert shown.splitlines()[-1] == "exists: 1; does not exist: 1"


def test_search_goes_by_meaning_once_the_import_is_finished(law, cli, record):
    early = cli("eqe", "law", "search", "annuity")
    assert "keywords" in early.stderr
    assert "Rule 51(2) EPC" in early.stdout  # it lacks the word, but the Guidelines cite it

    assert len(record("law", "import", "law.csv")) == 5
    assert not cli("eqe", "law", "search", "annuity").stderr
    hits = record("law", "search", "earlier applications published afterwards", "-k", 2)
    assert len(hits) == 2
    assert hits[0]["citation"] == "Art. 54(3) EPC"
    assert hits[0]["text"].startswith("(3) It also knows")
    assert record("law", "search", "qqq zzz") == []
    assert record("law", "search", "annuit\udce9 annuity")  # typed in a Latin-1 terminal


@pytest.mark.parametrize(
    ("query", "first"),
    [("art 99(2)(a)", "Art. 99(2) EPC"), ("R. 80.1", "Rule 80.1 PCT"), ("A54(9)", "Art. 54 EPC")],
)
def test_a_citation_is_looked_up(law, record, query, first):
    assert record("law", "search", query)[0]["citation"] == first


def test_editions_stand_side_by_side(law, record):
    import_files([Path(made_up_law.write("old.csv", OLDER))], "2015-01-01")

    def letter(*day):
        [hit] = record("law", "search", "when a letter counts as received", "-k", 1, *day)
        return hit["text"].removeprefix("(2) "), bool(hit["caution"])

    assert letter() == (OWN_DATE, False)
    assert letter("--on", "23 February 2015") == (TEN_DAYS, False)
    assert letter("--on", "2023-11-01") == (OWN_DATE, False)
    assert letter("--on", "2012-03-05") == (TEN_DAYS, True)
    assert len(record("law", "remove", "old.csv")) == 1
    assert letter("--on", "2015-02-23") == (OWN_DATE, True)


def test_without_the_embedder_the_law_is_still_imported(cli, record, monkeypatch):
    def unreachable(compute):
        raise UserError("Could not download it.")

    monkeypatch.setattr(index, "Embedder", unreachable)
    assert "keywords" in cli("eqe", "law", "import", made_up_law.write("a.csv"), status=1).stderr
    assert record("law", "search", "skilled worker")[0]["citation"] == "Art. 56 EPC"


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16")])
def test_a_table_saved_another_way_gives_the_same_editions(law, delimiter, encoding):
    other = Path(made_up_law.write("other.csv", TEXTS, delimiter, encoding))
    other.write_bytes(gzip.compress(other.read_bytes()))
    import_files([other])
    assert library.load().identity == law.identity


def test_pdfs_are_split_by_provision():
    head = "Implementing Regulations"
    rules = [
        [head, "as in force from 1 February 2023", "", "Rule 1", "Paper", "(1) Use paper, as in"],
        [
            head,
            "Rule 2",
            "says.",
            "(2) Use black sub-",
            "stances.",
            "",
            "Rule 2",
            "Ink",
            "",
            "Dry.",
        ],
    ]
    rules[1].insert(1, "the next one, namely")
    head = "March 2024 Guidelines for Examination in the EPO Part A - Chapter IV-1"
    guidelines = [
        [
            head,
            "Chapter IV",
            "Special cases",
            "",
            "1. Divisionals",
            "They cost",
            "2. Not a heading",
        ],
        [head, "here.", "So they do.", "", "1.1 Fees", "Pay them.", "7"],
    ]
    for name, pages in [("a.pdf", rules), ("b.pdf", guidelines)]:
        Path(name).write_bytes(made_up_exam.pdf(pages))
    editions = import_files([Path()]).editions
    assert [edition.date for edition in editions] == ["2023-02-01", "2024-03-01"]
    found = provisions()
    assert found["Rule 1 EPC"] == (
        "Paper",
        "(1) Use paper, as in the next one, namely Rule 2 says. (2) Use black sub-stances.",
    )
    assert found["Rule 2 EPC"] == ("Ink", "Dry.")
    assert found["GL A-IV 1"] == ("Divisionals", "They cost 2. Not a heading here. So they do.")
    assert found["GL A-IV 1.1"] == ("Fees", "Pay them.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no header row"),
        (b"%PDF-1.7 and no more", "damaged"),
        (b"\x1f\x8b\x08 cut short", "damaged gzip"),
        (b"ref,content\nSection 5,Words.\n", "holds no provision"),
        (b"ref,content\nArt. 5 EPC,One.\nArt. 5 EPC,Two.\n", "a file of its own"),
    ],
)
def test_an_unusable_file_gets_a_message_and_changes_nothing(law, cli, content, message):
    Path("bad").write_bytes(content)
    assert message in cli("eqe", "law", "import", "bad", status=2).stderr
    assert library.load().identity == law.identity


def test_a_damaged_index_is_named(law, cli):
    cli("eqe", "law", "search", "annuity")
    next(library.index_folder().glob("passages*")).write_bytes(b"rubbish" * 1000)
    assert "Delete" in cli("eqe", "law", "search", "annuity", status=2).stderr


@pytest.mark.parametrize("command", ["search", "check"])
def test_with_no_law_the_import_command_is_named(cli, command):
    assert "eqe law import" in cli("eqe", "law", command, "Art. 54 EPC", status=2).stderr


def test_figures_count_inventions_and_agreement_by_question(law):
    def question(number, reasoning):
        return Question(
            number,
            "legal",
            "",
            [Statement(f"{number}.{k}", "", reasoning=reasoning) for k in (1, 2)],
        )

    reasons = ["Art. 54(2) EPC, Art. 56 EPC and Rule 51", "It is plain.", "Art. 99 EPC"]
    paper = Paper("2015", [question(n, text) for n, text in enumerate(reasons, 1)], year=2015)
    said = {"1.1": "Art. 54(3) EPC", "1.2": "Art. 54(3), Art. 300, G 1/05", "2.1": "Rule 51(1)"}
    figures = sum([measure(paper, said, law)] * 2, CitationFigures())
    assert (figures.exist, figures.unknown, figures.invented) == (4, 2, 2)
    assert figures.inventions[0].citation == "Art. 300 EPC"
    assert (figures.recall, figures.precision, figures.invented_share) == (1 / 3, 1 / 2, 1 / 4)
