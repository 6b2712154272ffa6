"""The casebook is well formed and traceable to the MPEP sections that it names."""

import json
import re
from collections import Counter
from importlib import resources

import pytest

KEYS = {
    "id",
    "case",
    "citation",
    "title",
    "abstract",
    "status",
    "rationale",
    "mpep",
    "written_by",
}
MPEP_FILES = ("2141", "2142", "2143", "2144", "2145")
CITATION = re.compile(r"(?P<reporter>\d+ (?:U\.S\.|F\.[23]d|USPQ(?:2d)?) \d+) \([^()]*\d{4}\)")
SECTION = re.compile(r"214[1-5](?:\.\d\d)?")
LEGAL_WORDS = re.compile(r"obvious|patent|prior art|prima facie|\bclaim|\bcourt|\breject", re.I)
COPIED_RUN = 9


@pytest.fixture(scope="module")
def rows():
    text = (resources.files("patentriage") / "data" / "casebook.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def mpep(shared_data):
    folder = shared_data / "law" / "mpep"
    return {name: (folder / f"{name}.txt").read_text(encoding="utf-8") for name in MPEP_FILES}


def reporter(row):
    return CITATION.fullmatch(row["citation"])["reporter"]


def section_text(mpep, row):
    """The numbered section that a row names, such as 2144.04, up to the next heading."""
    number = SECTION.match(row["mpep"])[0]
    parts = re.split(r"^(?=214\d\S* .*\[R-[\d.]+\]$)", mpep[number[:4]], flags=re.M)
    return next(part for part in parts if part.startswith(number + " "))


def squeeze(text):
    """Drop white space, which the MPEP text often loses inside case names ("In reEdge")."""
    return "".join(text.split())


def word_runs(text):
    words = re.findall(r"\w+", text.lower())
    return {" ".join(words[i : i + COPIED_RUN]) for i in range(len(words) - COPIED_RUN + 1)}


def test_has_enough_rows_of_both_outcomes(rows):
    counts = Counter(row["status"] for row in rows)
    assert len(rows) >= 60
    assert set(counts) == {"OBVIOUS", "NOT_OBVIOUS"}
    assert min(counts.values()) >= 20


def test_every_key_is_filled(rows):
    for row in rows:
        assert set(row) == KEYS, row["id"]
        assert all(isinstance(value, str) and value.strip() for value in row.values()), row["id"]


def test_ids_are_sorted_unique_slugs(rows):
    ids = [row["id"] for row in rows]
    assert ids == sorted(set(ids))
    assert [slug for slug in ids if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", slug)] == []


def test_citations_are_well_formed_and_unique(rows):
    assert [row["id"] for row in rows if not CITATION.fullmatch(row["citation"])] == []
    assert len({reporter(row) for row in rows}) == len(rows)


def test_sections_are_well_formed(rows):
    for row in rows:
        assert re.fullmatch(SECTION.pattern + r"(\(\w+\))*", row["mpep"]), row["id"]


def test_rows_are_marked_model_written(rows):
    assert {row["written_by"] for row in rows} == {"model"}


def test_text_lengths(rows):
    for row in rows:
        assert 3 <= len(row["title"].split()) <= 10, row["id"]
        assert 12 <= len(row["abstract"].split()) <= 70, row["id"]
        assert len(row["rationale"].split()) <= 45, row["id"]


def test_embedded_text_has_no_legal_words(rows):
    for row in rows:
        assert not LEGAL_WORDS.search(f"{row['title']} {row['abstract']}"), row["id"]


def test_reporter_string_stands_in_the_named_section(rows, mpep):
    for row in rows:
        assert re.search(rf"\b{re.escape(reporter(row))}\b", section_text(mpep, row)), row["id"]


def test_case_name_stands_before_its_reporter_string(rows, mpep):
    for row in rows:
        cite = squeeze(f"{row['case']}, {reporter(row)}")
        assert cite in squeeze(mpep[row["mpep"][:4]]), row["id"]


def test_no_long_run_of_words_is_copied(rows, mpep):
    source = set().union(*(word_runs(text) for text in mpep.values()))
    copied = [
        (row["id"], run)
        for row in rows
        for key in ("title", "abstract", "rationale")
        for run in sorted(word_runs(row[key]) & source)
    ]
    assert copied == []
