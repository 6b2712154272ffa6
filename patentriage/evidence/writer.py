"""Adds records to an index, or starts one. Nothing shows until all of it is written."""

import json
import re
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Any

import faiss
from filelock import FileLock

from patentriage import home, storage
from patentriage.errors import UserError
from patentriage.evidence import sketch
from patentriage.evidence.embedder import DIMENSIONS, IDENTITY, Embedder, search_text
from patentriage.evidence.keywords import write_keywords
from patentriage.evidence.record import TEXT_ID_LENGTH, Record
from patentriage.evidence.store import (
    COLUMNS,
    SCHEMA,
    DataFiles,
    IndexManifest,
    Snapshot,
    read_passages,
    to_record,
)
from patentriage.intake.inputs import CHUNK
from patentriage.render.console import progress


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

    def add_all(self, records: Sequence[Record], embedder: Embedder, task: str) -> None:
        with progress(task, len(records)) as advance:
            for start in range(0, len(records), CHUNK):
                for _ in self.add(records[start : start + CHUNK], embedder):
                    advance()

    def _put(self, record: Record, overwrite: bool, to_embed: dict[int, str]) -> Change:
        row, old = self._find(record)
        if old and old.fingerprint == record.fingerprint:
            # A later export may bring an outcome; one with fewer columns erases nothing.
            details = {**old.details, **record.details}
            status, passages = record.status or old.status, record.passages or old.passages
            record = replace(old, status=status, details=details, passages=passages)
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
        self._database.execute("DELETE FROM passages WHERE id = ?", [record.id])
        if record.passages:
            whole = (record.id, json.dumps(record.passages))
            self._database.execute("INSERT INTO passages VALUES (?, ?)", whole)
        return Change.UPDATED if old else Change.ADDED

    def _find(self, record: Record) -> tuple[int, Record | None]:
        """The row that the record belongs in, and what is there. Without an id, text decides."""
        named = record.id != record.fingerprint[:TEXT_ID_LENGTH]
        key, value = ("id", record.id) if named else ("fingerprint", record.fingerprint)
        query = f"SELECT row, {COLUMNS} FROM records WHERE {key} = ?"
        if found := self._database.execute(query, [value]).fetchone():
            old = to_record(found[1:])
            return found[0], replace(old, passages=read_passages(self._database, old.id))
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
    before, after = (DataFiles.of(folder, old.generation + step) for step in (0, 1))
    try:
        _sweep(folder)
        after.records.touch(0o600)
        if old.records:
            shutil.copyfile(before.records, after.records)
            with before.vectors.open("rb") as file:
                vectors = faiss.read_index(faiss.PyCallbackIOReader(file.read))
        else:
            vectors = faiss.IndexFlatIP(DIMENSIONS)
        with closing(sqlite3.connect(after.records)) as database, database:
            database.executescript("PRAGMA journal_mode = OFF;" + ("" if old.records else SCHEMA))
            writer = Writer(database, vectors)
            yield writer
            if not (writer.changes[Change.ADDED] or writer.changes[Change.UPDATED]):
                return
            write_keywords(database, _whole_texts(database))
            contents = _contents(database)
        _write(vectors, after.vectors)
        if sketched := vectors.ntotal >= sketch.FROM_RECORDS:
            _write(sketch.sketch_of(vectors), after.sketch)
        contents |= {"records": vectors.ntotal, "sketched": sketched}
        today = date.today().isoformat()
        replace(old, generation=old.generation + 1, updated=today, **contents).write(folder)
    except sqlite3.Error as error:
        raise UserError(f"Cannot write the index, which is unchanged: {error}.") from error
    finally:
        _sweep(folder)


def _write(vectors: faiss.Index, path: Path) -> None:
    with storage.atomic_file(path) as file:
        faiss.write_index(vectors, faiss.PyCallbackIOWriter(file.write))


def _whole_texts(database: sqlite3.Connection) -> Iterator[str]:
    query = (
        "SELECT title, abstract, passages FROM records LEFT JOIN passages USING (id) ORDER BY row"
    )
    for title, abstract, passages in database.execute(query):
        yield " ".join([title, abstract, *(text for _, text in json.loads(passages or "[]"))])


def _contents(database: sqlite3.Connection) -> dict[str, Any]:
    """What the manifest says of the records."""
    statuses = "SELECT coalesce(status, 'UNKNOWN'), count(*) FROM records GROUP BY 1"
    dates = """SELECT coalesce(json_extract(details, '$.publication_date'),
        json_extract(details, '$.filing_date'), ''), count(*) FROM records GROUP BY 1"""
    years, undated = [], 0
    for day, count in database.execute(dates):
        # Only years are taken, since they read the same in every spelling of a date.
        if year := re.search(r"(?<!\d)(?:18|19|20)\d\d", day):
            years.append(int(year[0]))
        else:
            undated += count
    return {
        "statuses": dict(database.execute(statuses)),
        "whole": database.execute("SELECT count(*) FROM passages").fetchone()[0],
        "years": [min(years), max(years)] if years else None,
        "undated": undated,
    }


def _sweep(folder: Path) -> None:
    """Remove data files that the manifest does not name: the last generation, or a killed draft."""
    exists = (folder / home.MANIFEST).exists()
    current = DataFiles.of(folder, IndexManifest.read(folder).generation) if exists else ()
    patterns = (f"*{path.name}*" for path in DataFiles.of(folder, "*"))
    for path in {path for pattern in patterns for path in folder.glob(pattern)} - {*current}:
        with suppress(PermissionError):  # on Windows, a reader still has it; the next write tries
            path.unlink()
