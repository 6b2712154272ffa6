"""A paper, to read or as a record."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from patentriage.eqe.papers.model import Paper, Question
from patentriage.render.console import console, table
from patentriage.render.eqe import wording
from patentriage.render.escape import plain

if TYPE_CHECKING:
    from rich.table import Table

_KEY = ("answer", "both_accepted", "reasoning")


def identity(paper: Paper) -> int | str:
    return paper.year or paper.name


def summary(paper: Paper) -> dict[str, Any]:
    return {
        "year": identity(paper),
        "date": paper.date,
        "questions": len(paper.questions),
        "statements": len(paper.statements),
        "pass_mark": paper.pass_mark,
        "both_accepted": [s.id for s in paper.statements if s.both_accepted],
        "full_marks_questions": [q.number for q in paper.questions if q.full_marks],
    }


def listing(summaries: list[dict[str, Any]]) -> "Table":
    rows = (
        [
            *(row[key] for key in ("year", "date", "questions", "pass_mark")),
            *(" ".join(map(str, row[key])) for key in ("both_accepted", "full_marks_questions")),
        ]
        for row in summaries
    )
    return table(["Exam", "Date", "Questions", "Pass", "Either answer", "Full marks"], rows)


def record(paper: Paper, questions: list[Question], answers: bool) -> dict[str, Any]:
    return {
        "year": identity(paper),
        "date": paper.date,
        "pass_mark": paper.pass_mark,
        "closed_days": list(map(asdict, paper.closed_days)),
        "questions": [
            {
                "number": question.number,
                "part": question.part,
                "context": paper.context(question),
                "figures": paper.figures([question]),
                "full_marks": question.full_marks,
                "statements": [
                    {key: value for key, value in asdict(s).items() if answers or key not in _KEY}
                    for s in question.statements
                ],
            }
            for question in questions
        ],
    }


def print_paper(paper: Paper, questions: list[Question], answers: bool) -> None:
    from rich.padding import Padding

    screen = console()
    shown: set[int] = set()
    for question in questions:
        for position in sorted(set(question.needs) - shown):
            screen.print(plain(paper.materials[position].text), end="\n\n")
        shown.update(question.needs)
        screen.print(f"Question {question.number}", style="bold")
        if question.preamble:
            screen.print(plain(question.preamble))
        reasons = [statement.reasoning for statement in question.statements]
        for statement, following in zip(question.statements, [*reasons[1:], None], strict=True):
            lines = [statement.text, *(f"{k}) {text}" for k, text in statement.choices.items())]
            if answers:
                lines.append(f"Answer: {wording.key(statement, question)}")
            screen.print(table(["", ""], [[statement.id, "\n".join(lines)]]))
            if answers and statement.reasoning not in ("", following):  # a shared one comes last
                screen.print(Padding.indent(plain(statement.reasoning), 6), style="dim")
        screen.print()
