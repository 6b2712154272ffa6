"""patentriage eqe deadline"""

import click

from patentriage.cli import options
from patentriage.eqe.deadlines import typed
from patentriage.eqe.deadlines.case import Kind
from patentriage.eqe.deadlines.notation import spell
from patentriage.render.console import console, print_json, table
from patentriage.settings import one_of


@click.command(context_settings={"token_normalize_func": lambda word: word.replace("-", "_")})
@click.option(
    "--from", "start", required=True, metavar="DATE", help="The event, or the document's date."
)
@click.option("--period", metavar="LENGTH", help="Such as 2m, 1y, 10d or P4M.")
@click.option("--notified", is_flag=True, help="It runs from notification of that document.")
@click.option("--received", metavar="DATE", help="When the document really arrived.")
@click.option("--closed", multiple=True, metavar="DATE", help="A further closed day. Repeatable.")
@click.option(
    "--regime", type=one_of("epc", "pct"), default="epc", help="Whose Rules apply.  [default: epc]"
)
@click.option(
    "--kind", type=one_of(*map(str, Kind)), default="period", metavar="KIND", help="See above."
)
@click.option("--office", type=one_of("epo", "other"), help="Where a PCT act is due.")
@click.option("--year", metavar="Y", help="Use the calendar and the date of this exam paper.")
@options.table_or_json
def deadline(
    start: str,
    period: str | None,
    notified: bool,
    received: str | None,
    closed: tuple[str, ...],
    regime: str,
    kind: str,
    office: str | None,
    year: str | None,
    output_format: str,
) -> None:
    """Work out an EPC or PCT time limit, with each step and its rule.

    \b
    patentriage eqe deadline --from "15 January 2015" --period 4m --notified
    patentriage eqe deadline --from 2023-05-10 --period 2y --kind renewal_due

    \b
    KIND              --from                   --period
    period            the event (the default)  its length
    deemed_delivery   the document's date      none
    renewal_due       the date of filing       2y for the third-year fee
    renewal_earliest  the fee's due date       6m for the third year, else 3m
    renewal_grace     the fee's due date       none
    resumption        the day a stay ends      the time left, such as 4m11d
    """
    from patentriage.eqe.papers import library

    paper = library.load(year) if year else None
    found = typed.deadline(start, period, kind, regime, notified, received, closed, office, paper)
    if output_format == "json":
        print_json(found.to_json())
        return
    out = console()
    steps = table(["", "", ""], [(f"{s.date:%a %d %b %Y}", s.text, s.rule) for s in found.steps])
    steps.columns[0].no_wrap = steps.columns[2].no_wrap = True
    out.print(spell(found.date) + ("" if found.certain else ": NOT CERTAIN"), style="bold")
    for doubt in found.doubts:
        out.print(doubt, style="yellow")
    out.print()
    out.print(steps)
