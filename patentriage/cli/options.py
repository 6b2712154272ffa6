"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import click

from patentriage.settings import SETTINGS, one_of

Command = TypeVar("Command", bound=Callable[..., Any])


def setting(name: str, metavar: str | None = None) -> Callable[[Command], Command]:
    """The flag of a setting. Left out, it falls back on the variable, the file and the default."""
    entry = SETTINGS[name]
    return click.option(
        f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}",
        type=entry.type,
        metavar=metavar,
        callback=lambda ctx, param, value: entry.lookup()[0] if value is None else value,
        help=entry.help + ("" if entry.default is None else f"  [default: {entry.default}]"),
    )


table_or_json = click.option(
    "--format",
    "output_format",
    type=one_of("table", "json"),
    default="table",
    help="Output format.",
)

idea_files = click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE|DIR|-...",
    type=click.Path(exists=True, readable=False, allow_dash=True),
)


def reading(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the command one argument, `reading: Reading`."""

    @click.option("--title-column", metavar="NAME", help="The column of titles, if it is unusual.")
    @click.option("--abstract-column", metavar="NAME", help="The column of abstracts, likewise.")
    @click.option(
        "--section",
        metavar="HEADING",
        help="The part of a document to use.  [default: its abstract, else its summary]",
    )
    @wraps(command)
    def gathered(*args: Any, **given: Any) -> Any:
        from patentriage.intake.columns import Reading

        chosen = [given.pop(name) for name in ("title_column", "abstract_column", "section")]
        return command(*args, reading=Reading(*chosen), **given)

    return gathered
