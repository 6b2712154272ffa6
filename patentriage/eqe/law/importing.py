"""Reads files and folders into the library."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from patentriage.eqe.law import library, sources
from patentriage.eqe.law.model import Edition
from patentriage.errors import UserError
from patentriage.render.console import notice

SUFFIXES = (".pdf", ".csv", ".tsv", ".gz")


@dataclass
class Imported:
    editions: list[Edition] = field(default_factory=list)
    failed: int = 0


def import_files(paths: Sequence[Path], day: str | None = None) -> Imported:
    """A folder may hold other files too, so only a file that was named can fail."""
    imported = Imported()
    for path, named in _files(paths):
        try:
            editions = [
                replace(edition, date=day or edition.date) for edition in sources.read(path)
            ]
        except UserError as error:
            notice(str(error) if named else f"Passed over: {error}")
            imported.failed += named
            continue
        for edition in editions:
            library.save(edition)
        imported.editions += editions
    if not imported.editions:
        raise UserError("No legal text could be read, so nothing was imported.")
    return imported


def _files(paths: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    for path in paths:
        if path.is_dir():
            inside = sorted(path.rglob("[!.]*"))
            yield from ((p, False) for p in inside if p.suffix.lower() in SUFFIXES and p.is_file())
        else:
            yield path, True
