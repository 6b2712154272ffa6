"""The files, folders and standard input named on a command line."""

import io
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from patentriage.errors import UserError
from patentriage.intake.columns import Reading
from patentriage.intake.formats import ONE_IDEA_SUFFIXES, SUFFIXES, USUAL, read_file
from patentriage.intake.idea import Idea
from patentriage.intake.limits import MAX_BYTES, MAX_ROWS, check_size
from patentriage.render.console import notice

CHUNK = 64


@dataclass(frozen=True)
class _Source:
    name: str
    piped: bytes | None = None  # a pipe can be read only once

    def open(self) -> BinaryIO:
        check_size(Path(self.name).stat().st_size if self.piped is None else len(self.piped))
        return Path(self.name).open("rb") if self.piped is None else io.BytesIO(self.piped)

    def ideas(self, reading: Reading) -> Iterator[Idea]:
        """A file that cannot be read is one faulty idea, so that the other files go on."""
        try:
            with self.open() as file:
                found = False
                for idea in read_file(self.name, file, reading):
                    found = True
                    yield idea
            if not found:
                raise UserError("The file has no rows.")
        except UserError as error:
            yield Idea(self.name, fault=str(error))
        except OSError as error:
            yield Idea(self.name, fault=f"The file cannot be read: {error.strerror}.")

    def count(self, reading: Reading) -> int:
        if Path(self.name).suffix.lower() in ONE_IDEA_SUFFIXES:
            return 1
        rows = sum(1 for _ in islice(self.ideas(reading), MAX_ROWS + 1))
        if rows > MAX_ROWS:
            raise UserError(f"{self.name} is over the limit of {MAX_ROWS:,} rows. Split it.")
        return rows


class Inputs:
    """Ideas in input order. Each pass reads the files anew, so a portfolio is never in memory."""

    def __init__(self, arguments: Iterable[str], reading: Reading = USUAL) -> None:
        self._reading = reading
        self._sources = [source for argument in arguments for source in _sources(argument)]

    def __iter__(self) -> Iterator[Idea]:
        return (idea for source in self._sources for idea in source.ideas(self._reading))

    def count(self) -> int:
        return sum(source.count(self._reading) for source in self._sources)

    def without(self, others: "Inputs") -> Iterator[Idea]:
        """The ideas of those files that `others` does not read."""
        theirs = {Path(source.name).resolve() for source in others._sources}
        for source in self._sources:
            if Path(source.name).resolve() not in theirs:
                yield from source.ideas(self._reading)

    def includes(self, path: Path) -> bool:
        files = (Path(source.name) for source in self._sources if source.piped is None)
        return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def chunks(ideas: Iterable[Idea]) -> Iterator[list[Idea]]:
    """Enough ideas at a time to keep every core busy, and few enough for output to flow."""
    remaining = iter(ideas)
    while chunk := list(islice(remaining, CHUNK)):
        yield chunk


def _sources(argument: str) -> list[_Source]:
    path = Path(argument)
    if argument == "-":
        return [_Source("stdin", sys.stdin.buffer.read(MAX_BYTES + 1))]
    if path.is_dir():
        return _in_folder(path)
    if path.exists() and not path.is_file():
        with path.open("rb") as pipe:
            return [_Source(argument, pipe.read(MAX_BYTES + 1))]
    return [_Source(argument)]


def _in_folder(folder: Path) -> list[_Source]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(p.startswith((".", "~$")) for p in path.relative_to(folder).parts)
    ]
    others = [path for path in files if path.suffix.lower() not in SUFFIXES]
    if len(others) == len(files):
        raise UserError(f"{folder} holds no {', '.join(sorted(SUFFIXES))} file.")
    if others:
        notice(
            f"Skipped {len(others)} file(s) of other types in {folder}, such as {others[0].name}."
        )
    return [_Source(str(path)) for path in files if path.suffix.lower() in SUFFIXES]
