"""A feature chart in the terminal."""

from textwrap import shorten

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from patentriage.evidence.chart.model import Chart
from patentriage.render import wording
from patentriage.render.console import labelled
from patentriage.render.escape import plain


def print_chart(screen: Console, chart: Chart) -> None:
    screen.print(
        plain(f"Feature chart of {wording.charted(chart)} (+ a match; - the closest passage)"),
        style="bold",
    )
    columns = wording.telling_columns(chart)
    for number, feature in enumerate(chart.features):
        screen.print(labelled([(f"{number + 1:>2}", Text(plain(feature), "bold"))]))
        for column in sorted(columns, key=lambda column: -column.cells[number].score):
            cell = column.cells[number]
            source = f"{column.reference.record.id}, {cell.place}: "
            room = max(screen.width - len(source) - 9, 20)
            quote = cell.quote if cell.match else shorten(cell.quote, room, placeholder=" ...")
            line = Text(plain(f'{source}"{quote}"'), "" if cell.match else "dim")
            screen.print(Padding.indent(labelled([("+" if cell.match else "-", line)]), 4))
    facts = [
        *wording.chart_facts(chart),
        *(("Search next", f"{what}: {query}") for what, query in wording.next_searches(chart)),
        *(("Note", note) for note in chart.notes),
    ]
    screen.print("", labelled((label, plain(text)) for label, text in facts))
    screen.print(chart.caveat, "\n", style="dim", sep="")
