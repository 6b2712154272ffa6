"""Reads a workbook that a rater has filled in, or a CSV saved from it."""

import re
from pathlib import Path

from patentriage.eqe.papers import own
from patentriage.eqe.ratings.ledger import CRITERIA, HIGHEST, LOWEST, Ledger, Scores
from patentriage.eqe.scoring.sheet import BLANKS
from patentriage.errors import UserError


def read(path: Path, ledger: Ledger) -> Scores:
    """A score may stand in any row of its answer. What is left empty was not rated."""
    scores: Scores = {}
    for row in own.table(path, ["code", *CRITERIA]):
        place, code = f"{path.name}, row {row.line}", row.cells["code"].upper()
        for criterion in (key for key in CRITERIA if row.cells[key].lower() not in BLANKS):
            if code not in ledger.items:
                raise UserError(
                    f'{place}: "{code[:20]}" is not the code of an answer that was exported here. '
                    "Import the workbook on the machine, and in the home, that made it."
                )
            score = _score(row.cells[criterion], f"{place}, {criterion}")
            if scores.setdefault(code, {}).setdefault(criterion, score) != score:
                raise UserError(f"{place}: {code} has another score for {criterion} further up.")
    if not scores:
        raise UserError(f"{path.name} has no scores.")
    return scores


def _score(cell: str, place: str) -> float:
    number = re.fullmatch(r"(\d{1,2}(?:[.,]\d{1,2})?)(?: ?/ ?10)?", cell)
    if number and LOWEST <= (score := float(number[1].replace(",", "."))) <= HIGHEST:
        return score
    raise UserError(f'{place}: "{cell[:40]}" is not a score from {LOWEST} to {HIGHEST}.')
