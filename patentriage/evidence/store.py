"""An index on disk: a manifest, a FAISS file of vectors and a SQLite file of records.

The two data files are never changed. A write makes new ones and then replaces the manifest that
names them, so a reader or a crash meets either the old index or the new one.
"""

import json
import mmap
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from patentriage import home, storage
from patentriage.errors import UserError
from patentriage.evidence.embedder import IDENTITY
from patentriage.evidence.record import Record
from patentriage.intake.idea import Passage

FORMAT_VERSION = 1

# `row` is the vector's position in the FAISS file. keywords.py adds a table of terms.
SCHEMA = """
CREATE TABLE records (
    row INTEGER PRIMARY KEY, id TEXT UNIQUE, status TEXT, fingerprint TEXT,
    title TEXT, abstract TEXT, details TEXT
);
CREATE TABLE passages (id TEXT PRIMARY KEY, passages TEXT);
CREATE INDEX by_status ON records (status);
CREATE INDEX by_fingerprint ON records (fingerprint);
"""
COLUMNS = "id, title, abstract, status, details"


@dataclass(frozen=True)
class IndexManifest:
    kind: str  # "applications", or "precedents" for court decisions
    private: bool
    embedder: dict[str, Any]
    generation: int
    records: int
    statuses: dict[str, int]
    updated: str
    whole: int = 0  # records that came with claims or a description
    years: list[int] | None = None  # the first and last, where records have dates

    @classmethod
    def read(cls, folder: Path) -> "IndexManifest":
        path = folder / home.MANIFEST
        try:
            manifest = cls(**storage.read_document(path, FORMAT_VERSION))
        except TypeError as error:
            raise UserError(f"{path} is damaged, or does not describe an index.") from error
        if manifest.embedder != IDENTITY:
            raise UserError(
                f"The index in {folder} was built with another embedder ({manifest.embedder}), "
                "so its similarities would be wrong. Build it again: patentriage index build"
            )
        return manifest

    def write(self, folder: Path) -> None:
        storage.write_document(folder / home.MANIFEST, asdict(self), FORMAT_VERSION)


def data_files(folder: Path, generation: int) -> tuple[Path, Path]:
    return folder / f"vectors-{generation}.faiss", folder / f"records-{generation}.sqlite"


def to_record(row: tuple[str, str, str, str | None, str]) -> Record:
    return Record(*row[:4], json.loads(row[4]))


def read_passages(database: sqlite3.Connection, record_id: str) -> tuple[Passage, ...]:
    found = database.execute("SELECT passages FROM passages WHERE id = ?", [record_id]).fetchone()
    return tuple(Passage(*pair) for pair in json.loads(found[0])) if found else ()


class Snapshot:
    """One generation, opened for reading. Neither file is read into memory."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        while True:
            self.manifest = IndexManifest.read(folder)
            try:
                with self.reading():
                    return self._open(*data_files(folder, self.manifest.generation))
            except UserError:
                if IndexManifest.read(folder) == self.manifest:  # no writer has just replaced it
                    raise

    def _open(self, vectors: Path, records: Path) -> None:
        # FAISS opens files by narrow names, which fail on Windows for non-ASCII paths.
        with vectors.open("rb") as file:
            self._bytes = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), "u1")
        reader = faiss.ZeroCopyIOReader(faiss.swig_ptr(self._bytes), len(self._bytes))
        self.vectors: Any = faiss.read_index(reader, faiss.IO_FLAG_MMAP_IFC)
        address = f"{records.resolve().as_uri()}?mode=ro&immutable=1"
        self.records = sqlite3.connect(address, uri=True, check_same_thread=False)
        (last,) = self.records.execute("SELECT coalesce(max(row), -1) FROM records").fetchone()
        if not self.vectors.ntotal == last + 1 == self.manifest.records:
            raise ValueError("its files do not belong together")

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, RuntimeError, ValueError, sqlite3.Error) as error:
            cause = str(error).rpartition("failed: ")[2]
            raise UserError(
                f"The index in {self.folder} is damaged ({cause}). Copy or build it again."
            ) from error
