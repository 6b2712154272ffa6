from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import click

from patentriage.cli.options import table_or_json
from patentriage.eqe.papers.importing import Outcome, Status, import_paths
from patentriage.errors import Exit, UserError
from patentriage.render.console import notice, print_json
from patentriage.render.escape import plain


@click.command("import")
@click.argument(
    "paths", metavar="FILE|DIR...", nargs=-1, required=True, type=click.Path(True, path_type=Path)
)
@click.option("--name", help="For a table of your own questions.  [default: the file's name]")
@table_or_json
def import_(paths: tuple[Path, ...], name: str | None, output_format: str) -> None:
    """Import the EPO's papers and examiners' reports, or a table of your own questions.

    Year and kind are read from the content, so the files can have any names. A CSV or workbook has
    the columns statement and answer, and may add question, context, reasoning, part, and choices
    in A, B, C...

    \b
    patentriage eqe import ~/Downloads/pre-examination/
    patentriage eqe import examples/questions.csv --name quiz
    """
    if name and (len(paths) > 1 or paths[0].is_dir()):
        raise UserError("--name goes with one table.")
    announce(import_paths(paths, name), output_format)


def announce(outcomes: Iterable[Outcome], output_format: str) -> None:
    """Prints each outcome as it comes, and exits with the status of them all."""
    seen = []
    for outcome in outcomes:
        seen.append(outcome)
        line = f"{outcome.name}: {outcome.status}: {outcome.detail}"
        if outcome.status in (Status.REFUSED, Status.SKIPPED):
            notice(line)
        elif output_format == "table":
            print(plain(line), flush=True)
    if output_format == "json":
        print_json(list(map(asdict, seen)))
    statuses = {outcome.status for outcome in seen}
    if not statuses - {Status.REFUSED, Status.SKIPPED}:
        raise UserError("Nothing was imported.")
    if Status.REFUSED in statuses:
        click.get_current_context().exit(Exit.SOME_FAILED)
