"""A feature chart in a memo: who shows what at a glance, and then every passage."""

from collections.abc import Iterator

from patentriage.evidence.chart.model import Chart, Column
from patentriage.render import wording
from patentriage.render.links import public_link
from patentriage.render.memo.parts import Cell, Facts, Grid, Part, Text
from patentriage.triage.result import Basis

SIDE_BY_SIDE = 5  # references that fit across a page


def chart_overview(chart: Chart, basis: Basis) -> Iterator[Part]:
    yield Facts([*wording.chart_facts(chart), *(("Note", note) for note in chart.notes)])
    named = [
        (f"D{number}", column) for number, column in enumerate(wording.telling_columns(chart), 1)
    ]
    if not named:
        yield Facts([(f"Feature {n}", feature) for n, feature in enumerate(chart.features, 1)])
        yield Text(chart.caveat, "quiet")
        return
    key = [
        [
            Cell.of(label),
            Cell.of(Text(record.id, "strong", public_link(record, basis))),
            Cell.of(record.title),
            Cell.of(Text("Whole text" if column.whole else "Abstract only", "quiet")),
        ]
        for label, column in named
        for record in [column.reference.record]
    ]
    yield Grid([("", 6), ("Reference", 24), ("Title", 55), ("Compared", 15)], key)
    for start in range(0, len(named), SIDE_BY_SIDE):
        group = named[start : start + SIDE_BY_SIDE]
        rows = [
            [Cell.of(f"{number + 1}. {feature}"), *(_mark(column, number) for _, column in group)]
            for number, feature in enumerate(chart.features)
        ]
        yield Grid([("Feature", 42), *((label, 11.6) for label, _ in group)], rows)
    yield Text(f"A shaded cell gives the place of a match. {chart.caveat}", "quiet")


def _mark(column: Column, feature: int) -> Cell:
    cell = column.cells[feature]
    return Cell.of(cell.place, marked=True) if cell.match else Cell.of(Text("–", "quiet"))


def chart_passages(chart: Chart) -> Iterator[Part]:
    yield Text("For each feature, each reference's closest passage. Matches are shaded.", "quiet")
    rows, columns = [], [*enumerate(wording.telling_columns(chart), 1)]
    for number, feature in enumerate(chart.features):
        rows.append([Cell.of(Text(f"{number + 1}. {feature}", "strong"))])
        for label, column in sorted(columns, key=lambda c: -c[1].cells[number].score):
            cell = column.cells[number]
            place = Text(cell.place + ("" if cell.match else ", no match"), "quiet")
            quote = Text(f"“{cell.quote}”", "plain" if cell.match else "quiet")
            source = Cell.of(f"D{label} {column.reference.record.id}", place, marked=cell.match)
            rows.append([source, Cell.of(quote, marked=cell.match)])
    yield Grid([("Reference and place", 28), ("Passage", 72)], rows)
