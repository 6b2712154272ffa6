"""Options that `setup` shares with the commands for its stages."""

import re
from collections.abc import Callable
from pathlib import Path

import click

from model_export.corpus.rules import RULES
from model_export.training.recipe import PRESETS
from patentriage.cli.options import Command
from patentriage.settings import Between, one_of

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
COUNT = click.IntRange(1)


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def output(metavar: str, text: str) -> Callable[[Command], Command]:
    kind = click.Path(path_type=Path)
    return click.option("-o", "--output", required=True, type=kind, metavar=metavar, help=text)


def recipe(command: Command) -> Command:
    return together(
        click.option("--base", metavar="HUB_ID|DIR", help='A ModernBERT, or "base" or "large".'),
        click.option("--layers", type=COUNT, metavar="N", help="Keep the first N layers."),
        click.option(
            "--epochs", type=COUNT, metavar="N", help="At most this many passes.  [default: 3]"
        ),
        click.option(
            "--preset",
            type=one_of(*PRESETS),
            default="study",
            show_default=True,
            help="Batches of 16, or of 64, which keep a GPU busy.",
        ),
        click.option("--batch-size", type=COUNT, metavar="N", help="In place of the preset's."),
        click.option(
            "--learning-rate", type=Between(0, 1, min_open=True), metavar="R", help="Likewise."
        ),
    )(command)


seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=42,
    metavar="N",
    help="For every random choice.  [default: 42]",
)


def _years(ctx: click.Context, param: click.Parameter, text: str) -> tuple[int, ...]:
    if not (found := re.fullmatch(r"(\d{4})(?:-(\d{4}))?", text)) or found[1] > text[-4:]:
        raise click.BadParameter("Give a year, or a range such as 2014-2015.")
    return tuple(range(int(found[1]), int(text[-4:]) + 1))


def order(command: Command) -> Command:
    return together(
        click.option(
            "--labels",
            type=one_of(*RULES),
            default="study",
            show_default=True,
            help=" ".join(f"{name}: {rule.meaning}." for name, rule in RULES.items()),
        ),
        click.option("--oard", type=FILE, help="office_actions.csv.zip, as saved in a browser."),
        click.option(
            "--years",
            default="2014-2015",
            show_default=True,
            metavar="Y-Y",
            callback=_years,
            help="Filing years.",
        ),
        click.option(
            "--size",
            type=click.IntRange(10),
            metavar="N",
            help="Rows to keep. Only as much is downloaded as they need.",
        ),
        click.option(
            "--split",
            type=one_of("time", "random"),
            default="time",
            show_default=True,
            help="Test on the last year, or on random families.",
        ),
        click.option("--oa-text", is_flag=True, help="Add examiners' §103 text. Needs a key."),
        seed,
    )(command)
