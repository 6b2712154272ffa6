"""Errors that are shown as one message, and the exit statuses that scripts rely on."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    SOME_FAILED = 1
    UNUSABLE = 2
    MATCHED = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class UserError(Exception):
    """Something the user can put right. The message names the cause and the fix."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency, so that its absence gives the install line."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UserError(
            f"This needs {error.name}, which is not installed. "
            f'In the patentriage checkout, run: pip install ".[{extra}]"'
        ) from error
