from pathlib import Path

import click

from patentriage import home
from patentriage.cli.eqe import options
from patentriage.eqe.comparison.report import compile_report
from patentriage.eqe.runs import folder
from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.render.eqe import reports


@click.command()
@options.run_folders
@options.years("Only these exams.")
@options.bertscore
@options.page_or_json
def report(
    folders: tuple[Path, ...],
    exams: list[str],
    encoder: str | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Compare runs: those given, or all in the tool's home. No model is called.

    Beside the tables, it writes one HTML page with the plots, the heat maps and every answer.

    \b
    patentriage eqe report -o report.html
    patentriage eqe report --year 2012-2016 --bertscore --format json
    """
    runs = folder.find(folders, exams)
    for run in runs:
        if run.is_unfinished:
            notice(f"Left out until it is finished: {run.path}")
    found = compile_report(runs, encoder)
    if not (found.runs or found.terms):
        raise UserError(
            "There is no finished run. Try: patentriage eqe run --year sample --llm random"
        )
    if found.runs and not found.boards:
        notice("There is no leaderboard, since no run covers a whole part of its exam.")
    if output_format == "table":
        reports.print_report(found)
        output = output or home.folder("eqe") / "report.html"
    reports.write(found, lambda: reports.record(found), output_format, output)
