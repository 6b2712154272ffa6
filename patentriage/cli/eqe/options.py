"""Options that several eqe commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from patentriage.cli.options import Command
from patentriage.eqe.papers import library

DEFAULT_ENCODER = "FacebookAI/roberta-large"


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
