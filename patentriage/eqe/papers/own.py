"""The user's own questions, from a table: the only exam that a model cannot have seen."""

import re
from itertools import groupby
from pathlib import Path
from unicodedata import normalize

from patentriage.eqe.papers.model import Answer, Paper, Question, Statement
from patentriage.errors import UserError
from patentriage.intake.tables import Row, read_table

MAX_BYTES = 100_000_000
_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "wahr", "w", "vrai", "v"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "falsch", "faux"), False),
}
_CHOICE_COLUMN = re.compile(r"(?:(?:option|choice)_?)?([a-h])")


def truth(cell: str) -> bool | None:
    """Also in the words that a German or French spreadsheet puts in place of TRUE and FALSE."""
    return _TRUTH.get(cell.strip(" .").lower())


def answer_to(choices: dict[str, str], cell: str) -> Answer | None:
    """The answer that a cell gives: true or false, or a choice by its letter or its text."""
    if not choices:
        return truth(cell)
    letter = cell.strip(" .()").upper()
    by_text = {text.casefold(): letter for letter, text in choices.items()}
    return letter if letter in choices else by_text.get(cell.casefold())


def table(path: Path, required: list[str]) -> list[Row]:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB.")
    with path.open("rb") as file:
        rows = list(read_table(file, path.name, required))
    if fault := next((row for row in rows if row.fault), None):
        raise UserError(f"{path.name}, line {fault.line}: {fault.fault}.")
    return rows


def read(path: Path, name: str) -> Paper:
    rows = table(path, ["answer"])
    if not rows:
        raise UserError(f"{path.name} has no questions.")
    column = next((key for key in ("text", "statement", "question") if key in rows[0].cells), None)
    if column is None:
        raise UserError(f"{path.name} needs a column named statement or question.")

    questions = []
    for number, group in enumerate(_groups(rows, column), 1):
        try:
            questions.append(_question(number, group, column))
        except ValueError as error:
            raise UserError(f"{path.name}, {error}.") from error
    return Paper(name, questions)


def _groups(rows: list[Row], column: str) -> list[list[Row]]:
    """Neighbouring rows share a question if they name the same one. An empty cell repeats."""
    keys, last = [], ""
    for row in rows:
        last = (row.cells.get("question") or last) if column != "question" else ""
        numbered = re.fullmatch(r"(\d+)[.,]\d+", row.cells.get("id", ""))
        keys.append(normalize("NFKC", last) or (numbered[1] if numbered else f"line {row.line}"))
    pairs = zip(keys, rows, strict=True)
    return [[row for _, row in group] for _, group in groupby(pairs, key=lambda pair: pair[0])]


def _question(number: int, rows: list[Row], column: str) -> Question:
    part = (rows[0].cells.get("part") or "legal").lower()
    if part not in ("legal", "claims"):
        raise ValueError(f'line {rows[0].line}: the part is legal or claims, not "{part}"')
    facts = [row.cells.get("context", "") for row in rows]
    if column != "question" and " " in (title := rows[0].cells.get("question", "")):
        facts.append(title)  # the question's own words, not just its number
    statements = [_statement(f"{number}.{k}", row, column) for k, row in enumerate(rows, 1)]
    return Question(number, part, "\n".join(filter(None, dict.fromkeys(facts))), statements)


def _statement(name: str, row: Row, column: str) -> Statement:
    choices = {
        found[1].upper(): cell
        for key, cell in sorted(row.cells.items())
        if cell and (found := _CHOICE_COLUMN.fullmatch(key))
    }
    text, cell = row.cells[column], row.cells["answer"]
    if not text or re.fullmatch(r"[\d.,]+", text):
        raise ValueError(f"line {row.line}: the {column} has no words")
    if len(choices) == 1:
        raise ValueError(f"line {row.line}: a multiple-choice question needs two choices or more")
    if (answer := answer_to(choices, cell)) is None:
        expected = ", ".join(choices) or "true, false (or put the choices in columns A, B, C...)"
        raise ValueError(f'line {row.line}: the answer "{cell[:40]}" is not one of {expected}')
    reasoning = row.cells.get("reasoning") or row.cells.get("explanation", "")
    return Statement(name, text, answer, reasoning=reasoning, choices=choices)
