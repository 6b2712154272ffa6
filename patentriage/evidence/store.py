"""An index on disk: a manifest, a FAISS file of vectors, a SQLite file of records and, if it is
large, a FAISS file with a sketch of the vectors.

The data files are never changed. A write makes new ones and then replaces the manifest that
names them, so a reader or a crash meets either the old index or the new one.
"""

import json
import mmap
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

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
    undated: int = 0
    sketched: bool = False

    @property
    def dates(self) -> str:
        """As people read them: "dated 2006 to 2011 (3 undated)"."""
        if not self.years:
            return "dates unknown"
        span = " to ".join(map(str, dict.fromkeys(self.years)))
        return f"dated {span}" + f" ({self.undated:,} undated)" * bool(self.undated)

    @classmethod
    def read(cls, folder: Path) -> "IndexManifest":
        remedy = "It does not describe an index."
        with storage.reading(folder / home.MANIFEST, FORMAT_VERSION, remedy) as stored:
            manifest = cls(**stored)
        if manifest.embedder != IDENTITY:
            raise UserError(
                f"The index in {folder} was built with another embedder ({manifest.embedder}), "
                "so its similarities would be wrong. Build it again: patentriage index build"
            )
        return manifest

    def write(self, folder: Path) -> None:
        storage.write_document(folder / home.MANIFEST, asdict(self), FORMAT_VERSION)


class DataFiles(NamedTuple):
    vectors: Path
    sketch: Path
    records: Path

    @classmethod
    def of(cls, folder: Path, generation: int | str) -> "DataFiles":
        names = ("vectors-{}.faiss", "sketch-{}.faiss", "records-{}.sqlite")
        return cls(*(folder / name.format(generation) for name in names))


def to_record(row: tuple[str, str, str, str | None, str]) -> Record:
    return Record(*row[:4], json.loads(row[4]))


def read_passages(database: sqlite3.Connection, record_id: str) -> tuple[Passage, ...]:
    found = database.execute("SELECT passages FROM passages WHERE id = ?", [record_id]).fetchone()
    return tuple(Passage(*pair) for pair in json.loads(found[0])) if found else ()


class Snapshot:
    """One generation, opened for reading. No file is read into memory."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        while True:
            self.manifest = IndexManifest.read(folder)
            try:
                with self.reading():
                    return self._open(DataFiles.of(folder, self.manifest.generation))
            except UserError:
                if IndexManifest.read(folder) == self.manifest:  # no writer has just replaced it
                    raise

    def _open(self, files: DataFiles) -> None:
        self._mapped: list[object] = []  # FAISS points into these, and does not keep them alive
        self.vectors = self._map(files.vectors)
        self.sketch = self._map(files.sketch) if self.manifest.sketched else None
        address = f"{files.records.resolve().as_uri()}?mode=ro&immutable=1"
        self.records = sqlite3.connect(address, uri=True, check_same_thread=False)
        (last,) = self.records.execute("SELECT coalesce(max(row), -1) FROM records").fetchone()
        sizes = {self.vectors.ntotal, (self.sketch or self.vectors).ntotal, last + 1}
        if sizes != {self.manifest.records}:
            raise ValueError("its files do not belong together")

    def _map(self, path: Path) -> Any:
        # FAISS opens files by narrow names, which fail on Windows for non-ASCII paths.
        with path.open("rb") as file:
            content = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), "u1")
        self._mapped.append(content)
        reader = faiss.ZeroCopyIOReader(faiss.swig_ptr(content), len(content))
        return faiss.read_index(reader, faiss.IO_FLAG_MMAP_IFC)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, RuntimeError, ValueError, sqlite3.Error) as error:
            cause = str(error).rpartition("failed: ")[2]
            raise UserError(
                f"The index in {self.folder} is damaged ({cause}). Copy or build it again."
            ) from error
