"""Screening results as a workbook: the user's own columns, then ours."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from patentriage.intake.tables import column_key
from patentriage.render import wording
from patentriage.render.memo.content import for_the_file, limits
from patentriage.render.records import CSV_COLUMNS, flat
from patentriage.render.workbook import Sheet, write_workbook
from patentriage.triage.result import Result

ALWAYS = ("risk", "label", "confidence", "band", "route", "decision", "notes", "error")
OF_THE_IDEA = ("id", "title", "abstract")


def write_xlsx(results: Iterable[Result], out: TextIO) -> None:
    done = list(results)
    sheets = {"Results": _results(done)}
    if any(result.chart for result in done):
        sheets["Chart"] = _chart(done)
    basis = done[0].basis
    about = [
        *((wording.HEADLINES[band], wording.meaning(basis, band)) for band in wording.HEADLINES),
        *limits(done),
        *for_the_file(done),
    ]
    write_workbook(
        out.buffer, sheets | {"About": Sheet(["Topic", "About these results"], about, wrap=True)}
    )


def _results(results: Sequence[Result]) -> Sheet:
    rows = [flat(result) for result in results]
    theirs = [*dict.fromkeys(heading for result in results for heading in result.idea.given)]
    ours = [c for c in CSV_COLUMNS if c in ALWAYS or any(row[c] not in (None, "") for row in rows)]
    if all(result.idea.given for result in results):  # their columns already say which idea it is
        cut = any(result.cut for result in results)
        ours = [c for c in ours if c not in OF_THE_IDEA or (cut and c == "abstract")]
    taken = set(map(column_key, theirs))
    return Sheet(
        [*theirs, *(f"patentriage {column}" if column in taken else column for column in ours)],
        [
            [*map(result.idea.given.get, theirs), *(row[column] for column in ours)]
            for result, row in zip(results, rows, strict=True)
        ],
    )


def _chart(results: Sequence[Result]) -> Sheet:
    headings = ["idea", "charted", "number", "feature", "reference", "match", "place", "passage"]
    rows = [
        [
            *(result.idea.id, chart.subject, number + 1, feature, column.reference.record.id),
            *((cell := column.cells[number]).match, cell.place, cell.quote),
        ]
        for result in results
        if (chart := result.chart)
        for number, feature in enumerate(chart.features)
        for column in chart.columns
    ]
    return Sheet(headings, rows, wrap=True)
