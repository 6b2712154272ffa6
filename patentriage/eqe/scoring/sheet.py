"""An answer sheet: a table of answers from a candidate or from another system."""

import re
from pathlib import Path

from patentriage.eqe.papers import own
from patentriage.eqe.papers.model import Paper
from patentriage.eqe.scoring.sitting import Given, Sitting
from patentriage.errors import UserError

BLANKS = ("", "-", "\u2013", "?", "n/a", "na", "none", "null", "blank", "unanswered")


def read(path: Path, paper: Paper) -> Sitting:
    """A statement that the table leaves out is unanswered."""
    statements = {statement.id: statement for statement in paper.statements}
    statements |= {
        str(q.number): q.statements[0] for q in paper.questions if len(q.statements) == 1
    }
    given: dict[str, Given] = {}
    for row in own.table(path, ["statement", "answer"]):
        place, label, cell = (
            f"{path.name}, line {row.line}",
            row.cells["statement"],
            row.cells["answer"],
        )
        name = re.sub(r"^(?:statement|question|q|')|\s|\.$", "", label.lower()).replace(",", ".")
        # A spreadsheet may show 1.1 as 1.10 or 01.1.
        statement = statements.get(name) or statements.get(re.sub(r"^0+|(?<=\.\d)0+$", "", name))
        if statement is None:
            raise UserError(f'{place}: the {paper.name} paper has no statement "{label[:40]}".')
        answer = own.answer_to(statement.choices, cell)
        if answer is None and cell.lower() not in BLANKS:
            expected = ", ".join(statement.choices) or "true, false"
            raise UserError(f'{place}: the answer "{cell[:40]}" is not {expected} or empty.')
        if statement.id in given and given[statement.id].answer != answer:
            raise UserError(f"{place}: {statement.id} has another answer further up.")
        justification = row.cells.get("justification") or row.cells.get("reasoning", "")
        given[statement.id] = Given(answer, justification)
    if not given:
        raise UserError(f"{path.name} has no answers.")
    return Sitting(paper, paper.questions, given)
