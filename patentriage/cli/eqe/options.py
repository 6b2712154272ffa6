"""Options that several eqe commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from patentriage.cli.options import Command
from patentriage.eqe.papers import library
from patentriage.settings import one_of

DEFAULT_ENCODER = "FacebookAI/roberta-large"
ASK_ABOVE = 2.0  # US$

run_folders = click.argument(
    "folders",
    metavar="[RUN|DIR]...",
    nargs=-1,
    type=click.Path(True, file_okay=False, path_type=Path),
)
runs_dir = click.option(
    "--runs-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the run folders go.  [default: the tool's home]",
)
yes = click.option(
    "--yes", "-y", is_flag=True, help=f"Do not ask before spending over ${ASK_ABOVE:g}."
)


def years(meaning: str, required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--year",
        "exams",
        metavar="Y",
        multiple=True,
        required=required,
        callback=lambda ctx, param, wishes: library.expand(wishes) if wishes else [],
        help=meaning,
    )


def page_or_json(command: Command) -> Command:
    output_format = click.option(
        "--format",
        "output_format",
        type=one_of("table", "json", "html"),
        default="table",
        help="Output format.",
    )
    output = click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        help="File for the HTML page, or for the JSON.",
    )
    return output_format(output(command))


def bertscore(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the command `encoder`: the model to compute BERTScore with, or None."""

    @click.option("--bertscore", is_flag=True, help="Add BERTScore, which needs its extra.")
    @click.option(
        "--bertscore-model",
        metavar="HUB_ID",
        help=f"Its encoder.  [default: {DEFAULT_ENCODER}, a download of 1.4 GB]",
    )
    @wraps(command)
    def gathered(*args: Any, bertscore: bool, bertscore_model: str | None, **given: Any) -> Any:
        encoder = bertscore_model or (DEFAULT_ENCODER if bertscore else None)
        return command(*args, encoder=encoder, **given)

    return gathered
