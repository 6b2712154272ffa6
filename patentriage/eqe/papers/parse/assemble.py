"""Joins a paper's questions with its report's answers, and refuses a paper that is not whole."""

import datetime
import re
from collections import Counter
from dataclasses import replace

from patentriage.eqe.papers import facts, pdfs
from patentriage.eqe.papers.model import Paper, Question, Statement
from patentriage.eqe.papers.parse import (
    annexes,
    calendar,
    context,
    html,
    layout,
    matching,
    online,
    pdf,
    printed,
    report,
)
from patentriage.eqe.papers.parse.lines import Unreadable, plain, squeeze
from patentriage.eqe.papers.parse.sources import Kind, Source

_TODAY = re.compile(
    r"today(?:is|sdateis)?\W*(?:on|the)?(?:[a-z]+day\W*)?(\d\d?)(?:st|nd|rd|th)?([a-z]+)(\d{4})"
)
_MONTHS = ("january", "february", "march", "april")  # the exam was always held in spring


def assemble(year: int, sources: dict[Kind, Source]) -> tuple[Paper, bytes | None]:
    """The paper, and a PDF that holds its figures and none of its answers."""
    report_pages, bound_in = annexes.split(pdf.read(sources[Kind.REPORT].data))
    try:
        answers = report.read(report_pages)
    except Unreadable as error:
        raise Unreadable(f"in the examiners' report, {error}") from error
    if addendum := sources.get(Kind.ADDENDUM):
        answers.concessions.read(plain(layout.body(pdf.read(addendum.data))))

    questions = sources[Kind.PAPER]
    document: bytes | None
    if questions.is_pdf:
        paper, document = _printed(questions), questions.data
    elif bound_in or Kind.ANNEXES not in sources:
        paper, document = _online(questions, sources[Kind.REPORT], bound_in)
    else:
        apart = sources[Kind.ANNEXES]
        paper, document = _online(questions, apart, annexes.split(pdf.read(apart.data))[1])

    known = facts.by_year()[year]
    answers.concessions.both_accepted.update(known.both_accepted)
    today = _today(paper, year) or known.held_on
    ordered = matching.renumber(paper.questions, answers)
    return replace(
        paper,
        name=str(year),
        year=year,
        questions=[_answered(question, answers) for question in ordered],
        date=today.isoformat() if today else None,
        pass_mark=known.pass_mark,
        blank_voids_question=known.blank_voids_question,
    ), document


def _printed(source: Source) -> Paper:
    drafts, days = printed.read(pdf.read(source.data))
    questions, materials = context.link(drafts, calendar.describe(days) if days else "")
    return Paper("", questions, materials, closed_days=days, pdf="paper")


def _online(
    source: Source, holder: Source, bound: list[annexes.Annex]
) -> tuple[Paper, bytes | None]:
    found = online.read(html.read(source.data))
    pages = [page.number for annex in bound for page in annex.pages]
    for draft in found.drafts:  # in the stored PDF, the paper's own pictures follow the annexes
        draft.figures = sorted({len(pages) + figure for figure in draft.figures})

    claims = found.drafts[context.LEGAL_QUESTIONS :]
    for position, annex in enumerate(bound):
        linking = [
            d for d in claims if d.number in found.links and found.links[d.number] == annex.part
        ]
        first = (
            linking[0] if linking and annex.part else claims[position * len(claims) // len(bound)]
        )
        figures = {page.number for page in annex.pages if page.has_figure}
        for material in printed.material(layout.body(annex.pages), figures):
            moved = [pages.index(page) + 1 for page in material.figures]
            (first if position else claims[0]).before.append(replace(material, figures=moved))
        first.opens_case = position > 0

    document = pdfs.extract(holder.data, pages, found.pictures)
    linked = {found.links[d.number] for d in claims if d.number in found.links}
    lacking = len(bound) < max(len(linked - {None}), bool(linked))
    paper = Paper("", *context.link(found.drafts), lacks_annexes=lacking)
    return replace(paper, pdf="annexes" if document else None), document


def _today(paper: Paper, year: int) -> datetime.date | None:
    texts = (
        text for q in paper.questions for text in (q.preamble, *(s.text for s in q.statements))
    )
    dates = Counter(
        datetime.date(year, _MONTHS.index(month) + 1, 1) + datetime.timedelta(int(day) - 1)
        for text in texts
        for day, month, said in _TODAY.findall(squeeze(text))
        if month in _MONTHS and int(said) == year
    )
    return max(dates, key=dates.__getitem__, default=None)


def _answered(question: Question, answers: report.Report) -> Question:
    conceded = answers.concessions
    full_marks = question.number in conceded.full_marks

    def join(statement: Statement, entry: report.Entry) -> Statement:
        undecided = bool(entry.answers) and entry.answer is None
        both = statement.id in conceded.both_accepted or entry.withdrawn
        both |= undecided and not full_marks
        if not (entry.answers or both or full_marks):
            raise Unreadable(f"the examiners' report gives no answer to {statement.id}")
        answer = conceded.intended.get(statement.id) if entry.answers == [None] else entry.answer
        return replace(statement, answer=answer, both_accepted=both, reasoning=entry.reasoning)

    statements = list(map(join, question.statements, answers.entries[question.number]))
    return replace(question, statements=statements, full_marks=full_marks)
