"""Results go to stdout; progress and notices go to stderr."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from patentriage.render.escape import plain, to_json

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table

LOG_EVERY_SECONDS = 10


def console(file: TextIO | None = None) -> "Console":
    """A console that never reads text as markup. Pass outside text through `plain` as well."""
    from rich.console import Console

    return Console(file=file, markup=False, emoji=False, highlight=False)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> "Table":
    from rich.table import Table

    grid = Table(box=None, pad_edge=False, show_header=any(headings))
    for heading in headings:
        grid.add_column(plain(heading), overflow="fold")
    for row in rows:
        grid.add_row(*("" if cell is None else plain(str(cell)) for cell in row))
    return grid


def labelled(rows: Iterable[tuple[str, "RenderableType"]]) -> "Table":
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def print_json(value: Any) -> None:
    print(to_json(value, indent=2))


def notice(message: str) -> None:
    print(plain(message), file=sys.stderr)


@contextmanager
def progress(task: str, total: int | None = None, bar: bool = True) -> Iterator[Callable[[], None]]:
    """Give a function that counts one step: on a bar in a terminal, else in a rare log line."""
    if bar and sys.stderr.isatty():
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(
            *columns, console=console(sys.stderr), transient=True, redirect_stdout=False
        ) as display:
            step = display.add_task(task, total=total)
            yield lambda: display.advance(step)
        return

    done, logged = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, logged
        done += 1
        if time.monotonic() - logged >= LOG_EVERY_SECONDS:
            notice(f"{task}: {done:,}" + (f" of {total:,}" if total else ""))
            logged = time.monotonic()

    yield advance
