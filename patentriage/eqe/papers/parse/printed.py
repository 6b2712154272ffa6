"""The questions of a paper that was printed, and is published as a PDF."""

import re
from dataclasses import replace
from itertools import groupby

from patentriage.eqe.papers.model import STATEMENTS_A_QUESTION, ClosedDay, Material
from patentriage.eqe.papers.parse import calendar, layout
from patentriage.eqe.papers.parse.context import Draft
from patentriage.eqe.papers.parse.lines import (
    DESCRIPTION,
    PART,
    STATEMENT_ID,
    Line,
    Unreadable,
    heading_number,
    plain,
    prose,
    split_questions,
    squeeze,
    statement_id,
)
from patentriage.eqe.papers.parse.pdf import Page

INDENT = 8  # points by which a statement's later lines hang below its number, at least
_NEW_MATTER = re.compile(
    r"(?:Documents? D|D\d+ ?[:\u2013-]|Drawing|Claim [Ss]et|CLAIM SET|Annex|\[\d)"
)


def read(pages: list[Page]) -> tuple[list[Draft], list[ClosedDay]]:
    calendars = {page.number: days for page in pages if (days := calendar.closed_days(page))}
    pages = [page for page in pages if page.number not in calendars]
    figures = {page.number for page in pages if page.has_figure}
    front, sections = split_questions(layout.body(pages))

    drafts = []
    between = [line for line in front if line.page == sections[0][0].page]
    last_page = sections[0][0].page - 1
    for number, section in enumerate(sections, 1):
        draft, rest = _question(number, section)
        first_page, final_page = section[0].page, section[-len(rest) - 1].page
        text_page = between[0].page if between else first_page
        draft.figures = sorted(figures & set(range(first_page, final_page + 1)))
        draft.before = material(
            between, figures & set(range(min(last_page + 1, text_page), first_page))
        )
        draft.opens_case = _opens_case(between)
        drafts.append(draft)
        between, last_page = rest, final_page
    # Documents at the very end belong to the last case.
    drafts[-1].before += material(between, {page for page in figures if page > last_page})
    return drafts, [day for days in calendars.values() for day in days]


def _opens_case(lines: list[Line]) -> bool:
    """A new application opens with its description. A prior document may merely contain one."""
    return any(DESCRIPTION.match(line.text) for line in lines[:8]) and not _NEW_MATTER.match(
        lines[0].text
    )


def material(lines: list[Line], figures: set[int]) -> list[Material]:
    """Text that stands between questions, with a note wherever the page has a drawing."""
    lines = [line for line in lines if not PART.match(line.text)]
    by_page = {page: list(group) for page, group in groupby(lines, key=lambda line: line.page)}
    noted = []
    for page in sorted(by_page.keys() | figures):
        noted += by_page.get(page, [])
        if page in figures:
            noted[-1:] = [replace(line, closes_paragraph=True) for line in noted[-1:]]
            noted.append(Line("[Drawing]"))
    return [Material(prose(noted), sorted(figures))] if noted else []


def _question(number: int, section: list[Line]) -> tuple[Draft, list[Line]]:
    """The question, and the lines that follow its last statement."""
    starts = _statement_starts(number, section)
    preamble = prose(section[heading_number(section[0]) == number : starts[0]])
    statements, rest = [], list[Line]()
    for k, (start, end) in enumerate(zip(starts, [*starts[1:], len(section)], strict=True), 1):
        if rest:  # an assumption or a lead-in that stands between two statements
            preamble += f"\nPrinted before statement {number}.{k}: {prose(rest)}"
        lines = section[start:end]
        length = next((i for i in range(1, len(lines)) if _ends(lines, i, k)), len(lines))
        text = re.sub(
            rf"^{STATEMENT_ID.pattern}[.:)]?(?!\.)", "", prose(lines[:length]), flags=re.I
        )
        statements.append(" ".join(text.split()))
        rest = lines[length:]
    return Draft(number, preamble, statements), rest


def _statement_starts(number: int, section: list[Line]) -> list[int]:
    """Found from the last one back: "4.1 to 4.4" can also open a line of the instruction."""
    starts = [len(section)]
    for k in range(STATEMENTS_A_QUESTION, 0, -1):
        found = [i for i in range(starts[0]) if statement_id(section[i]) == (number, k)]
        if not found:
            raise Unreadable(f"statement {number}.{k} is missing")
        margin = min(section[i].left for i in found) + INDENT
        starts.insert(0, max(i for i in found if section[i].left < margin))
    if any(
        statement_id(line) is None
        and squeeze(line.text).startswith(f"{number}.5")
        and line.left < margin
        for line in section[starts[-2] :]
    ):
        raise Unreadable(f"question {number} has more than four statements")
    return starts[:-1]


def _ends(lines: list[Line], i: int, k: int) -> bool:
    """Whether the statement that opens `lines` is over before line `i`."""
    line, previous = lines[i], lines[i - 1]
    if line.text[0].islower():
        return False
    hangs = line.left > lines[0].left + INDENT
    complete = plain([previous]).rstrip('"\u201d\u2019)').endswith((".", "?"))
    if k < STATEMENTS_A_QUESTION:
        return complete and previous.closes_paragraph and not hangs
    if PART.match(line.text) or DESCRIPTION.match(line.text):
        return True
    if line.page == previous.page:
        return not hangs and (complete or previous.closes_paragraph)
    aligned = (
        abs(line.left - previous.left) < 2 if i > 1 else line.left < lines[0].left + 8 * INDENT
    )
    return bool(_NEW_MATTER.match(line.text)) or not (hangs and (aligned or not complete))
