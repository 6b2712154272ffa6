from pathlib import Path

import click

from patentriage.cli.eqe import options
from patentriage.cli.options import table_or_json
from patentriage.eqe.ratings import items, returns, summary
from patentriage.eqe.ratings.ledger import Ledger
from patentriage.eqe.runs import folder
from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.render.eqe import ratings, scripts


@click.group()
def rate() -> None:
    """Have people rate the justifications, without knowing which model wrote them.

    \b
    patentriage eqe rate export --year 2015 --questions 5 -o ratings.xlsx
    patentriage eqe rate import anna.xlsx bruno.xlsx
    """


@rate.command()
@options.run_folders
@options.years("Only these exams.")
@click.option(
    "--questions",
    "sample",
    type=click.IntRange(1),
    metavar="N",
    help="Draw N questions at random.  [default: all]",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="ratings.xlsx",
    show_default=True,
    help="The workbook.",
)
def export(folders: tuple[Path, ...], exams: list[str], sample: int | None, output: Path) -> None:
    """Write a workbook of answers under codes, beside the examiners' reasoning.

    Give each rater a copy. Which model wrote what stays in the tool's home.

    \b
    patentriage eqe rate export --year 2012,2014 --questions 10 -o ratings.xlsx
    """
    if output.suffix.lower() != ".xlsx":
        raise UserError("The workbook's name must end in .xlsx.")
    if output.exists():
        raise UserError(f"{output} exists, and may hold someone's scores. Name another with -o.")
    chosen = items.export(folder.find(folders, exams), sample)
    scripts.write(output, chosen)
    notice(f"Wrote {output}, with {len(chosen):,} answers to rate.")
    notice("When the copies come back: patentriage eqe rate import FILE...")


@rate.command("import")
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--rater", metavar="NAME", help="Who filled it in.  [default: the file's name]")
@click.option("--replace", is_flag=True, help="Overwrite the scores that this rater gave before.")
@table_or_json
def import_(files: tuple[Path, ...], rater: str | None, replace: bool, output_format: str) -> None:
    """Read filled-in workbooks, one a rater, and sum up all scores so far.

    \b
    patentriage eqe rate import anna.xlsx bruno.xlsx
    """
    ledger = Ledger.load()
    lines = []
    for file in files:
        scores = returns.read(file, ledger)
        ledger.record(rater or file.stem, scores, replace)
        lines.append(f"{rater or file.stem}: {len(scores):,} answers rated.")
    ledger.save()
    notice("\n".join(lines))
    if found := summary.summarise():
        ratings.print_ratings(found, output_format)
