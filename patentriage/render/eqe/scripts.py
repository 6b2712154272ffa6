"""The workbook that raters fill in. Nothing in it names a model."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from patentriage import storage
from patentriage.eqe.ratings.items import HIDDEN, Script
from patentriage.eqe.ratings.ledger import CRITERIA, HIGHEST, LOWEST
from patentriage.render.eqe import wording
from patentriage.render.workbook import Sheet, write_workbook

GUIDE = {
    "What to do": "The sheet Answers holds answers to exam questions, each in a few rows under one "
    f"code. In the last row of each, give five scores, from {LOWEST} (worst) to {HIGHEST} (best). "
    "Leave an answer empty to skip it. Work alone, and save the file under your own name.",
    **{criterion.title(): meaning for criterion, meaning in CRITERIA.items()},
    "Authors": "The authors come in another order at each question. "
    f"{HIDDEN} stands where one named itself.",
    "Documents": "Descriptions, claims and prior art that several questions share are on the sheet "
    "Documents. For drawings, see the paper.",
}


def write(path: Path, scripts: Sequence[Script]) -> None:
    scales = {criterion.title(): range(LOWEST, HIGHEST + 1) for criterion in CRITERIA}
    headings = ["Code", "Question", "Answer", "Examiners", *scales]
    answers = [row for script in scripts for row in _rows(script)]
    sheets = {
        "Guide": Sheet(["Topic", "Guide"], list(GUIDE.items()), wrap=True),
        "Answers": Sheet(headings, answers, wrap=True, scales=scales),
        "Documents": Sheet(["Exam", "For questions", "Text"], _documents(scripts), wrap=True),
    }
    with storage.atomic_file(path) as file:
        write_workbook(file, sheets)


def _rows(script: Script) -> Iterator[list[str]]:
    """A row for each statement, since a spreadsheet cannot show a very tall row."""
    question = script.question
    title = f"{script.paper.name}, question {question.number}"
    see = " (see also the sheet Documents)" * bool(question.needs)
    yield [script.code, f"{title}{see}\n{question.preamble}"]
    shown: set[str] = set()
    for statement, given in zip(question.statements, script.given, strict=True):
        choices = [f"{letter}) {text}" for letter, text in statement.choices.items()]
        reasons = [text for text in statement.reasoning.splitlines() if text not in shown]
        shown.update(reasons)
        yield [
            script.code,
            "\n".join([f"{statement.id} {statement.text}", *choices]),
            f"{wording.answer(given.answer)}\n{given.justification}".strip(),
            "\n".join([wording.key(statement, question), *reasons]),
        ]
    yield [script.code, "", "", "Your scores for the answer above, to the right:"]
    yield []


def _documents(scripts: Sequence[Script]) -> list[list[str]]:
    readers: dict[tuple[str, str], dict[str, None]] = {}
    for script in scripts:
        for material in script.paper.materials_for([script.question]):
            numbers = readers.setdefault((script.paper.name, material.text), {})
            numbers[str(script.question.number)] = None
    return [
        [exam, ", ".join(numbers), paragraph]
        for (exam, text), numbers in readers.items()
        for paragraph in text.splitlines()
    ]
