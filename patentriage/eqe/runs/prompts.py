"""What a model is shown. Nothing here reads an answer or the examiners' reasoning."""

import datetime
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

from patentriage.eqe.papers import library, pdfs
from patentriage.eqe.papers.model import Paper, Question
from patentriage.eqe.runs.setup import Setup, Syllabus
from patentriage.errors import UserError

AT_ONCE = 10


@dataclass(frozen=True)
class Prompt:
    questions: list[Question]
    text: str
    pdf: bytes | None = field(default=None, repr=False)
    unseen_figures: bool = False

    @property
    def name(self) -> str:
        first, last = self.questions[0].number, self.questions[-1].number
        return f"q{first:02}" + (f"-{last:02}" if last != first else "")


def build(paper: Paper, syllabus: Syllabus, setup: Setup, sees_pdf: bool) -> list[Prompt]:
    questions = _chosen(paper, syllabus)
    size = {"question": 1, "ten": AT_ONCE, "paper": len(questions)}[setup.regime]
    document = library.load_pdf(paper) if sees_pdf else None
    groups = [questions[i : i + size] for i in range(0, len(questions), size)]
    return [_prompt(paper, group, setup, document) for group in groups]


def _chosen(paper: Paper, syllabus: Syllabus) -> list[Question]:
    questions = paper.part(syllabus.part)
    if not questions:
        raise UserError(f"The exam {paper.name} has no {syllabus.part} part.")
    if unknown := set(syllabus.questions) - {question.number for question in questions}:
        within = "" if syllabus.part == "all" else f" in its {syllabus.part} part"
        raise UserError(f"The exam {paper.name} has no question {min(unknown)}{within}.")
    questions = [q for q in questions if q.number in syllabus.questions or not syllabus.questions]
    if paper.lacks_annexes and questions[-1].part == "claims":
        raise UserError(
            f"The claims part of {paper.name} needs a description and prior art that its report "
            "does not hold. Import the documents for its parts 3 and 4, or use --part legal."
        )
    return questions


def _prompt(
    paper: Paper, questions: list[Question], setup: Setup, document: bytes | None
) -> Prompt:
    figures = paper.figures(questions)
    whole = setup.regime == "paper" and (paper.pdf == "paper" or questions[-1].part == "claims")
    pdf, body = None, _questions(paper, questions)
    if document and whole and paper.pdf == "paper":
        pdf, body = document, ["The paper is attached."]
    elif document and whole:
        pdf = document
        body.insert(0, "The attached PDF holds the paper's annexes, with any drawings.")
    elif document and figures:
        pdf = _pages(document, tuple(figures))
        body.insert(0, "The attached PDF holds, in order, the pages marked [Drawing] below.")
    elif figures:
        body.insert(
            0,
            "Candidates also had drawings, at the places marked [Drawing] below. You cannot see "
            "them. Answer from the text, and say so where an answer depends on a drawing.",
        )
    text = "\n\n".join([_occasion(paper), *body, _task(questions, setup.justify)])
    return Prompt(questions, text, pdf, bool(figures) and not pdf and not setup.is_baseline)


_pages = cache(pdfs.extract)


def _occasion(paper: Paper) -> str:
    if not paper.year:
        return "You are sitting an examination on patent law and practice."
    when = f"Today is early in {paper.year}."
    if paper.date:
        day = datetime.date.fromisoformat(paper.date)
        when = f"Today is {day:%A}, {day.day} {day:%B %Y}, unless a question says otherwise."
    return (
        f"You are sitting the pre-examination of the European Qualifying Examination {paper.year}. "
        f"{when} Apply the law as it stood then, and disregard later changes."
    )


def _questions(paper: Paper, questions: list[Question]) -> list[str]:
    """Each question, after whatever it needs that no earlier one in this prompt has brought."""
    blocks: list[str] = []
    shown: set[int] = set()
    for question in questions:
        new = [paper.materials[i].text for i in question.needs if i not in shown]
        blocks += [text for text in new if not _is_borrowed(text, questions)]
        shown.update(question.needs)
        lines = [f"Question {question.number}", question.preamble]
        for statement in question.statements:
            lines.append(f"{statement.id} {statement.text}")
            lines += [f"{letter}) {choice}" for letter, choice in statement.choices.items()]
        blocks.append("\n".join(filter(None, lines)))
    if any("[deleted: " in block or "[underlined: " in block for block in blocks):
        blocks.insert(
            0,
            "[deleted: ...] is text that is printed struck through, and "
            "[underlined: ...] is text that is printed underlined.",
        )
    return blocks


def _is_borrowed(material: str, questions: list[Question]) -> bool:
    """Whether, below its heading, it only repeats the preamble of one of these questions."""
    body = material.partition("\n")[2]
    return bool(body) and any(question.preamble.startswith(body) for question in questions)


def _task(questions: list[Question], justify: bool) -> str:
    statements = [statement for question in questions for statement in question.statements]
    kinds = {"the letter of your choice" if s.choices else "TRUE or FALSE" for s in statements}
    neighbours = groupby(enumerate(questions), key=lambda pair: pair[1].number - pair[0])
    spans = [[s.id for _, question in run for s in question.statements] for _, run in neighbours]
    which = ", ".join(" to ".join(dict.fromkeys([ids[0], ids[-1]])) for ids in spans)
    which = f"each of {which}" if len(statements) > 1 else which
    task = (
        f"Answer {which}. Start each answer on a new line with its number, followed by "
        f"{', or by '.join(sorted(kinds))}."
    )
    return (
        task + " Then justify it, citing the legal basis or the passage that you rely on." * justify
    )
