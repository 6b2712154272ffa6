"""Turns a search export or a folder of references into an index, in one step.

The files may hold unfiled ideas, so the index is private and lies in the confidential folder.
The last few are kept, since people screen several drafts against the same references.
"""

import hashlib
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from filelock import FileLock

from patentriage import home
from patentriage.errors import UserError
from patentriage.evidence.embedder import IDENTITY, Embedder
from patentriage.evidence.record import Record
from patentriage.evidence.store import FORMAT_VERSION, Snapshot
from patentriage.evidence.writer import creating
from patentriage.intake.idea import Idea, why_unsearchable
from patentriage.render.console import notice
from patentriage.runtime.compute import compute_for

KEPT = 5
MAX_REFERENCES = 50_000


@dataclass(frozen=True)
class References:
    folder: Path
    unread: int  # files or rows that are not in it


def index_of(documents: Iterable[Idea], device: str) -> References:
    records, unread = _read(documents)
    digest = hashlib.sha256(f"{FORMAT_VERSION} {IDENTITY}".encode())
    for record in records:
        digest.update(ascii(record).encode())
    kept = home.confidential("against")
    folder = kept / digest.hexdigest()[:16]
    with FileLock(kept / ".lock"):
        if not _is_sound(folder):
            shutil.rmtree(folder, ignore_errors=True)
            _build(records, folder, device)
        folder.touch()
        _forget_oldest(kept)
    return References(folder, unread)


def _read(documents: Iterable[Idea]) -> tuple[list[Record], int]:
    records: dict[str, Record] = {}
    unread = 0
    for document in documents:
        if fault := why_unsearchable(document):
            notice(f"{document.id}: {fault} It is left out of the references.")
            unread += 1
            continue
        record = Record.from_idea(document, unnamed=PurePath(document.id).name)
        _place(record, records)
        if len(records) > MAX_REFERENCES:
            raise UserError(
                f"--against takes up to {MAX_REFERENCES:,} references. "
                "Index more with: patentriage index build"
            )
    if not records:
        raise UserError("No reference could be read from what --against names.")
    return list(records.values()), unread


def _place(record: Record, records: dict[str, Record]) -> None:
    """One publication, as an export's row and as a PDF, is one record. Nothing else is merged."""
    name, copy = record.id, 1
    while old := records.get(key := _key(record)):
        if record.publication or old.fingerprint == record.fingerprint:
            less, more = sorted([old, record], key=lambda r: (len(r.passages), len(r.abstract)))
            details = {**less.details, **more.details}
            if less.publication and less.publication.kind:  # a file's name often lacks it
                details["publication_number"] = str(less.publication)
            records[key] = replace(more, status=more.status or less.status, details=details)
            return
        copy += 1
        record = replace(record, id=f"{name} ({copy})")
    records[key] = record


def _key(record: Record) -> str:
    """A US number is one document, with or without its kind code. An EP A1 is not its B1."""
    number = record.publication
    if number and number.country == "US" and not number.kind.startswith("C"):  # a re-examination
        number = number._replace(kind="")
    return str(number or record.id)


def _is_sound(folder: Path) -> bool:
    try:
        Snapshot(folder)
    except (UserError, FileNotFoundError):
        return False
    return True


def _build(records: list[Record], folder: Path, device: str) -> None:
    with compute_for(device, len(records), folder) as compute, creating(folder, True) as writer:
        writer.add_all(records, Embedder(compute), "Indexing the references")


def _forget_oldest(kept: Path) -> None:
    """Drafts of killed runs go too: the lock shows that none is being written."""
    folders = sorted(filter(Path.is_dir, kept.iterdir()), key=lambda path: -path.stat().st_mtime)
    for place, folder in enumerate(folders):
        if place >= KEPT or folder.name.startswith("."):
            shutil.rmtree(folder, ignore_errors=True)
