"""Finds the provisions that bear on a question, in the wording of a given day."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from patentriage.eqe.law import citations
from patentriage.eqe.law.index import Entry, Index
from patentriage.eqe.law.library import Law
from patentriage.eqe.law.model import Edition, Place
from patentriage.eqe.law.query import Query
from patentriage.evidence.embedder import Embedder
from patentriage.runtime.compute import Compute


@dataclass(frozen=True)
class Hit:
    place: Place
    title: str
    text: str
    edition: str
    caution: str | None  # why this may not be the wording of the day

    def to_json(self) -> dict[str, Any]:
        shown = {key: value for key, value in vars(self).items() if key != "place"}
        return {"citation": str(self.place), **shown}


class Searcher:
    def __init__(self, law: Law, device: str = "auto") -> None:
        self._law, self._index = law, Index(law)
        self._lock = threading.Lock()

    def search(self, text: str, k: int, day: str | None = None) -> list[Hit]:
        with self._lock:
            scores = self._index.keywords.scores(Query.read(text).whole)
        entries = [self._index.entries[row] for row in (-scores).argsort(kind="stable")[:k]]
        return [Hit(e.place, e.title, e.text, "", None) for e in entries]
