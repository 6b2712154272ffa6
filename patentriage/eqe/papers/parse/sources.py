"""Works out from a file's content which of the EPO's documents it is, and of which year."""

import re
from dataclasses import dataclass
from enum import StrEnum

from patentriage.eqe.papers.model import STATEMENTS_A_QUESTION
from patentriage.eqe.papers.parse import annexes, html, pdf
from patentriage.eqe.papers.parse.lines import (
    QUESTIONS,
    Line,
    Unreadable,
    heading_number,
    plain,
    squeeze,
    statement_id,
)
from patentriage.eqe.papers.parse.verdicts import gives_verdict

PAGES_TO_TELL = 6
TITLE_LINES = 8
_START = re.compile(
    rb"%PDF-|<(?:!doctype|html|head|body|meta|div|!--)|\xff\xfe<\x00|\xfe\xff\x00<", re.I
)
_EXAM = r"pre[\u2010-\u2015-]?exam(?:ination)?|vorprüfung|examenpréliminaire"
_REPORT_TITLE = re.compile(r"examiner\W?s?\W?report")


class Kind(StrEnum):
    PAPER = "paper"
    REPORT = "report"
    ADDENDUM = "addendum"
    ANNEXES = "annexes"


@dataclass(frozen=True)
class Source:
    kind: Kind
    year: int | None  # one report has neither a title nor a date
    data: bytes

    @property
    def is_pdf(self) -> bool:
        return self.data.startswith(b"%PDF-")


def content(data: bytes) -> bytes | None:
    """A PDF or HTML file without the stray bytes that some copies start with, else None."""
    start = _START.search(data[:1024])
    return data[start.start() :] if start else None


def opening(data: bytes) -> list[Line]:
    if data.startswith(b"%PDF-"):
        return [line for page in pdf.read(data, PAGES_TO_TELL) for line in page.lines]
    return html.read(data)


def identify(data: bytes) -> Source:
    lines = opening(data)
    if not lines:
        raise Unreadable("it has no text; a scan needs OCR first")
    titles = [squeeze(plain(lines[i : i + 2])) for i in range(len(lines))]
    title = next((text for text in titles if re.search(f"{_EXAM}|qualifyingexamination", text)), "")
    head = squeeze(plain(lines[:TITLE_LINES]))
    named = re.search(_EXAM, head + title) is not None
    year = (
        int(found[0])
        if (found := re.search(r"20\d\d", " ".join([title, head]) if named else ""))
        else None
    )

    answers = sum(map(gives_verdict, lines))
    has_questions = any(heading_number(line) == 1 or statement_id(line) == (1, 1) for line in lines)
    if named and re.search("addendum|corrigendum|erratum", head) and not has_questions:
        return Source(Kind.ADDENDUM, year, data)
    is_pdf = data.startswith(b"%PDF-")
    if is_pdf and has_questions and answers >= STATEMENTS_A_QUESTION:
        return Source(Kind.REPORT, year, data)
    if has_questions and year and not _REPORT_TITLE.search(head):
        return Source(Kind.PAPER, year, data)
    if is_pdf and named and (kind := _kind_further_in(data)):
        return Source(kind, year, data)
    raise Unreadable("it is not an English pre-examination paper or examiners' report")


def _kind_further_in(data: bytes) -> Kind | None:
    """Annexes, or a long preface, can push a report's first answers past its opening pages."""
    pages = pdf.read(data)
    if sum(gives_verdict(line) for page in pages for line in page.lines) >= QUESTIONS:
        return Kind.REPORT
    return Kind.ANNEXES if annexes.split(pages)[1] else None


def same_exam(report: Source, paper: Source) -> bool:
    """Whether an undated report repeats the paper's first questions."""
    printed = squeeze(plain(opening(paper.data)))
    repeated = [squeeze(line.text)[4:] for line in opening(report.data) if statement_id(line)]
    return sum(len(text) > 20 and text in printed for text in repeated) >= 3
