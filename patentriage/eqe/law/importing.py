"""Stores editions, and keeps one evidence index of all their passages."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from patentriage import home
from patentriage.eqe.law import library, passages, sources
from patentriage.eqe.law.model import Edition
from patentriage.errors import UserError
from patentriage.evidence.embedder import Embedder
from patentriage.evidence.record import Record
from patentriage.evidence.writer import creating, extending
from patentriage.render.console import notice, progress
from patentriage.runtime.compute import compute_for

SUFFIXES = (".pdf", ".csv", ".tsv", ".gz")
BATCH = 64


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


def update_index(device: str) -> None:
    """Embeds what is not yet there. A passage that editions share is embedded once."""
    editions = library.load().editions
    records = [*{r.id: r for e in editions for r in map(_record, passages.of_edition(e))}.values()]
    folder = library.index_folder()
    exists = (folder / home.MANIFEST).exists()
    writing = extending(folder, private=False) if exists else creating(folder, False, "law")
    with compute_for(device, len(records), folder) as compute, writing as writer:
        embedder = Embedder(compute)
        with progress("Indexing", len(records)) as advance:
            for start in range(0, len(records), BATCH):
                for _ in writer.add(records[start : start + BATCH], embedder):
                    advance()


def _record(passage: passages.Passage) -> Record:
    place = passage.place
    letters = re.sub(r"\W", "", f"{place}{passage.text}".lower())
    details = {
        "instrument": place.instrument.name,
        "number": place.number,
        "labels": " ".join(place.labels),
    }
    name = hashlib.sha256(letters.encode()).hexdigest()[:16]
    return Record(name, passage.title, passage.text, None, details)
