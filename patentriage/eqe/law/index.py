"""The passages of all editions, with the evidence index's keyword weights and vectors.

Keywords take seconds and are written anew with each import. Vectors are kept by text, so an
interrupted import resumes, and a further edition costs only what has changed in it.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from patentriage import storage
from patentriage.eqe.law import citations, library, passages
from patentriage.eqe.law.library import Law
from patentriage.eqe.law.model import Instrument, Place
from patentriage.errors import UserError
from patentriage.evidence.embedder import DIMENSIONS, IDENTITY, Embedder, search_text
from patentriage.evidence.keywords import Keywords, write_keywords
from patentriage.render.console import progress
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import Floats

FORMAT_VERSION = 1
BATCH = 64


@dataclass(frozen=True)
class Entry:
    place: Place
    title: str
    text: str
    editions: list[str]  # the digests of those that have this wording
    cites: list[Place]

    @property
    def embedded(self) -> str:
        """The Guidelines are most of the text, and their titles serve as well: see docs/law.md."""
        if self.place.instrument is Instrument.GUIDELINES and self.title:
            return self.title
        return search_text(self.title, self.text)


class Index:
    """Opening it writes the keywords, if these editions have none yet."""

    def __init__(self, law: Law) -> None:
        self._folder = library.index_folder()
        path = self._folder / f"passages-{law.identity}.v{FORMAT_VERSION}.sqlite"
        with self._using(), FileLock(self._folder / ".lock"):
            if not path.exists():
                _write(path, _entries(law))
            database = sqlite3.connect(":memory:", check_same_thread=False)
            database.deserialize(path.read_bytes())
            rows = database.execute("SELECT entry FROM passages ORDER BY row")
            self.entries = [_read(json.loads(entry)) for (entry,) in rows]
        self.keywords = Keywords(database, len(self.entries))

    def vectors(self) -> Floats | None:
        """A row for each entry, or None while any is missing."""
        known = self._known()
        if any(entry.embedded not in known for entry in self.entries):
            return None
        stacked = b"".join(known[entry.embedded] for entry in self.entries)
        return np.frombuffer(stacked, "<f4").reshape(-1, DIMENSIONS)

    def embed(self, device: str) -> None:
        if not (due := sorted({entry.embedded for entry in self.entries} - self._known().keys())):
            return
        embedder = Embedder(Compute(device, bulk=True))
        with self._vector_store() as store, progress("Embedding", len(due)) as advance:
            for start in range(0, len(due), BATCH):
                batch = due[start : start + BATCH]
                vectors = embedder.embed(batch).vectors.astype("<f4")
                with store:
                    for text, vector in zip(batch, vectors, strict=True):
                        store.execute("REPLACE INTO vectors VALUES (?, ?)", (text, vector.data))
                        advance()

    def _known(self) -> dict[str, bytes]:
        with self._vector_store() as store:
            return dict(store.execute("SELECT text, vector FROM vectors"))

    @contextmanager
    def _vector_store(self) -> Iterator[sqlite3.Connection]:
        embedder = hashlib.sha256(repr(IDENTITY).encode()).hexdigest()[:12]
        path = self._folder / f"vectors-{embedder}.v{FORMAT_VERSION}.sqlite"
        with self._using(), closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
            yield store

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise UserError(
                f"The index of the law cannot be used ({error}). Delete {self._folder}, and "
                "import any of the texts again."
            ) from error


def _entries(law: Law) -> list[Entry]:
    """Editions share an entry where they differ only in spacing and punctuation."""
    entries: dict[str, Entry] = {}
    for edition in reversed(law.editions):
        for passage in passages.of_edition(edition):
            key = re.sub(r"\W", "", f"{passage.place}{passage.text}".lower())
            if key not in entries:
                cites = _cited(passage)
                entries[key] = Entry(passage.place, passage.title, passage.text, [], cites)
            entries[key].editions.append(edition.digest)
    return list(entries.values())


def _cited(passage: passages.Passage) -> list[Place]:
    """The paragraphs of other Articles and Rules. Within the PCT, a bare "Article 8" is its own."""
    own, cited = passage.place, []
    for citation in citations.find(passage.text):
        readings = [p for p in citation.readings if p.instrument is not Instrument.GUIDELINES]
        if own.instrument.is_pct:
            readings.sort(key=lambda place: not place.instrument.is_pct)
        cited += [place.paragraph for place in readings[:1] if place.provision != own.provision]
    return list(dict.fromkeys(cited))


def _write(path: Path, entries: Sequence[Entry]) -> None:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE passages (row INTEGER PRIMARY KEY, entry TEXT)")
        rows = enumerate(json.dumps(entry, default=vars) for entry in entries)
        database.executemany("INSERT INTO passages VALUES (?, ?)", rows)
        write_keywords(database, (search_text(entry.title, entry.text) for entry in entries))
        database.commit()
        for stale in path.parent.glob("passages-*.sqlite"):
            stale.unlink()
        with storage.atomic_file(path) as file:
            file.write(database.serialize())


def _read(stored: dict[str, Any]) -> Entry:
    def place(fields: dict[str, Any]) -> Place:
        return Place(Instrument(fields["instrument"]), fields["number"], tuple(fields["labels"]))

    cites = list(map(place, stored["cites"]))
    return Entry(place(stored["place"]), stored["title"], stored["text"], stored["editions"], cites)
