from pathlib import Path

import click

from patentriage import home
from patentriage.cli.eqe.options import bertscore, years
from patentriage.eqe.comparison import boards
from patentriage.eqe.runs import folder
from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.render.eqe import leaderboard, page
from patentriage.render.escape import to_json
from patentriage.render.output import open_output
from patentriage.settings import one_of


@click.command()
@click.argument(
    "folders",
    metavar="[RUN|DIR]...",
    nargs=-1,
    type=click.Path(True, file_okay=False, path_type=Path),
)
@years("Only these exams.")
@bertscore
@click.option(
    "--format",
    "output_format",
    type=one_of("table", "json", "html"),
    default="table",
    help="With table, the HTML page is written too.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="File for the page, or for the JSON.",
)
def report(
    folders: tuple[Path, ...],
    exams: list[str],
    encoder: str | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Compare runs: those given, or all in the tool's home. No model is called."""
    runs = folder.find(list(folders) or [folder.default_root()])
    found, unfinished = boards.build(
        [r for r in runs if r.paper.name in exams or not exams], encoder
    )
    for run in unfinished:
        notice(f"Left out until it is finished: {run.path}")
    if not found:
        raise UserError(
            "There is no finished run. Try: patentriage eqe run --year sample --llm random"
        )

    if output_format == "table":
        leaderboard.print_boards(found)
        output = output or home.folder("eqe") / "report.html"
    with open_output(output, output_format) as file:
        is_json = output_format == "json"
        print(to_json(leaderboard.record(found), 2) if is_json else page.render(found), file=file)
    if output:
        notice(f"Wrote {output}")
