"""Adds records to an index, or starts one. Nothing shows until all of it is written."""

import json
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import date
from enum import StrEnum
from pathlib import Path

import faiss
from filelock import FileLock

from patentriage import home, storage
from patentriage.errors import UserError
from patentriage.evidence.embedder import DIMENSIONS, IDENTITY, Embedder, search_text
from patentriage.evidence.record import TEXT_ID_LENGTH, Record
from patentriage.evidence.store import (
    COLUMNS,
    SCHEMA,
    IndexManifest,
    Snapshot,
    data_files,
    to_record,
)


class Change(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    CONFLICT = "conflict"  # the id is taken by another text


class Writer:
    def __init__(self, database: sqlite3.Connection, vectors: faiss.Index) -> None:
        self._database = database
        self._vectors = vectors
        self.changes: Counter[Change] = Counter()
        self.cut = 0  # records longer than the embedder's window

    def add(
        self, records: Sequence[Record], embedder: Embedder, overwrite: bool = False
    ) -> list[Change]:
        texts: dict[int, str] = {}
        changes = [self._put(record, overwrite, texts) for record in records]
        if texts:
            encoded = embedder.embed(list(texts.values()))
            for (row, text), vector, read in zip(
                texts.items(), encoded.vectors, encoded.read, strict=True
            ):
                self.cut += read < len(text)
                if row == self._vectors.ntotal:
                    self._vectors.add(vector[None])
                else:
                    flat = faiss.rev_swig_ptr(
                        self._vectors.get_xb(), self._vectors.ntotal * DIMENSIONS
                    )
                    flat.reshape(-1, DIMENSIONS)[row] = vector
        self.changes.update(changes)
        return changes

    def _put(self, record: Record, overwrite: bool, to_embed: dict[int, str]) -> Change:
        row, old = self._find(record)
        if old and old.fingerprint == record.fingerprint:
            # A later export may bring an outcome; one with fewer columns erases nothing.
            details = {**old.details, **record.details}
            record = replace(old, status=record.status or old.status, details=details)
            if record == old:
                return Change.UNCHANGED
        elif old and not overwrite:
            return Change.CONFLICT
        else:
            to_embed[row] = search_text(record.title, record.abstract)
        values = (
            record.id,
            record.title,
            record.abstract,
            record.status,
            json.dumps(record.details),
        )
        self._database.execute(
            f"REPLACE INTO records (row, fingerprint, {COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (row, record.fingerprint, *values),
        )
        return Change.UPDATED if old else Change.ADDED

    def _find(self, record: Record) -> tuple[int, Record | None]:
        """The row that the record belongs in, and what is there. Without an id, text decides."""
        named = record.id != record.fingerprint[:TEXT_ID_LENGTH]
        key, value = ("id", record.id) if named else ("fingerprint", record.fingerprint)
        query = f"SELECT row, {COLUMNS} FROM records WHERE {key} = ?"
        if found := self._database.execute(query, [value]).fetchone():
            return found[0], to_record(found[1:])
        query = "SELECT coalesce(max(row) + 1, 0) FROM records"
        return self._database.execute(query).fetchone()[0], None


@contextmanager
def creating(folder: Path, private: bool, kind: str = "applications") -> Iterator[Writer]:
    storage.require_vacant(folder)
    empty = IndexManifest(kind, private, IDENTITY, 0, 0, {}, "")
    with storage.atomic_folder(folder) as draft, _next_generation(draft, empty) as writer:
        yield writer


@contextmanager
def extending(folder: Path, private: bool) -> Iterator[Writer]:
    """One private record makes the whole index private."""
    with FileLock(folder / ".lock"):
        manifest = Snapshot(folder).manifest  # refuses to build on a damaged index
        manifest = replace(manifest, private=manifest.private or private)
        with _next_generation(folder, manifest) as writer:
            yield writer


@contextmanager
def _next_generation(folder: Path, old: IndexManifest) -> Iterator[Writer]:
    old_vectors, old_records = data_files(folder, old.generation)
    new_vectors, new_records = data_files(folder, old.generation + 1)
    try:
        _sweep(folder)
        new_records.touch(0o600)
        if old.records:
            shutil.copyfile(old_records, new_records)
            with old_vectors.open("rb") as file:
                vectors = faiss.read_index(faiss.PyCallbackIOReader(file.read))
        else:
            vectors = faiss.IndexFlatIP(DIMENSIONS)
        with closing(sqlite3.connect(new_records)) as database, database:
            database.executescript("PRAGMA journal_mode = OFF;" + ("" if old.records else SCHEMA))
            writer = Writer(database, vectors)
            yield writer
            counts = "SELECT coalesce(status, 'UNKNOWN'), count(*) FROM records GROUP BY 1"
            statuses = dict(database.execute(counts))
        if writer.changes[Change.ADDED] or writer.changes[Change.UPDATED]:
            with storage.atomic_file(new_vectors) as file:
                file.write(faiss.serialize_index(vectors).data)
            today = date.today().isoformat()
            replace(
                old,
                generation=old.generation + 1,
                records=vectors.ntotal,
                statuses=statuses,
                updated=today,
            ).write(folder)
    except sqlite3.Error as error:
        raise UserError(f"Cannot write the index, which is unchanged: {error}.") from error
    finally:
        _sweep(folder)


def _sweep(folder: Path) -> None:
    """Remove data files that the manifest does not name: the last generation, or a killed draft."""
    exists = (folder / home.MANIFEST).exists()
    current = data_files(folder, IndexManifest.read(folder).generation) if exists else ()
    for path in {*folder.glob("*vectors-*.faiss*"), *folder.glob("records-*.sqlite")} - {*current}:
        with suppress(PermissionError):  # on Windows, a reader still has it; the next write tries
            path.unlink()
