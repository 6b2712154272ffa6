"""Records among which an idea's neighbours are sought: an index, or rows of the corpus."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import pandas as pd

from eval_suite.cases.cache import cached
from eval_suite.cases.scores import embed, search_texts
from model_export.corpus.table import STATUSES, text_key
from patentriage.evidence.embedder import DIMENSIONS, IDENTITY
from patentriage.evidence.record import ADVERSE, FAVOURABLE
from patentriage.evidence.store import COLUMNS, Snapshot, to_record
from patentriage.stats.ranking import Array

NEIGHBOURS = 20
SPARE = 12  # further places searched, which an idea's own relatives may take


def _records(snapshot: Snapshot) -> pd.DataFrame:
    """In the order of their vectors, with the columns of a corpus that evaluation needs."""
    with snapshot.reading():
        found = snapshot.records.execute(f"SELECT {COLUMNS} FROM records ORDER BY row")
        rows = [
            (r.id, r.title, r.abstract, r.status or "", r.details.get("family", ""))
            for r in map(to_record, found)
        ]
    records = pd.DataFrame(rows, columns=["id", "title", "abstract", "status", "family"])
    texts = records["abstract"].mask(records["abstract"] == "", records["title"])
    return records.assign(text=texts.map(text_key))


@dataclass(frozen=True)
class Library:
    records: pd.DataFrame  # with title, abstract, status and kin
    vectors: Callable[[], Any]  # their FAISS index, opened only if a search is not in the cache

    @classmethod
    def of_index(cls, folder: Path) -> "Library":
        """Its records have no `kin` yet, as that depends on the corpus."""
        snapshot = Snapshot(folder)  # which holds the memory that its vectors lie in
        return cls(_records(snapshot), lambda: snapshot.vectors)

    @classmethod
    def of_rows(cls, rows: pd.DataFrame, device: str) -> "Library":
        @cache
        def vectors() -> Any:
            index = faiss.IndexFlatIP(DIMENSIONS)
            index.add(embed(rows, device))
            return index

        return cls(rows, vectors)

    def neighbours(self, rows: pd.DataFrame, queries: Array) -> Array:
        """For each row, the positions of the nearest records that are no kin. -1 fills gaps."""
        kin, own = self.records["kin"].to_numpy(), rows["kin"].to_numpy()
        content = "\n".join([str(IDENTITY), *search_texts(self.records)])
        found = cached(
            "Finding neighbours",
            hashlib.sha256(content.encode()).hexdigest(),
            search_texts(rows),
            lambda due: self.vectors().search(queries[due], NEIGHBOURS + SPARE)[1],
            step=2048,  # FAISS is ten times slower for fewer than a few hundred queries at once
        ).astype(int)
        nearest = _first(found, kin[found] != own[:, None])
        relatives = np.bincount(kin, minlength=own.max() + 1)
        for family in np.intersect1d(own, np.flatnonzero(relatives > SPARE)):
            depth = NEIGHBOURS + int(relatives[family])
            found = self.vectors().search(queries[own == family], depth)[1]
            nearest[own == family] = _first(found, kin[found] != family)
        return nearest

    @property
    def outcomes(self) -> tuple[Array, Array]:
        """Which records are favourable, and which adverse. A pending one is neither."""
        status = self.records["status"]
        return status.isin(FAVOURABLE).to_numpy(), status.isin(ADVERSE).to_numpy()

    @property
    def has_both_outcomes(self) -> bool:
        """Of applications: a court's finding of obviousness is another matter."""
        decided = self.records["status"].isin(STATUSES).to_numpy()
        return all((side & decided).any() for side in self.outcomes)

    def outcome_rate(self, rows: pd.DataFrame, queries: Array) -> Array:
        """The adverse share of the neighbours, were both outcomes equally common in the library."""
        nearest = self.neighbours(rows, queries)
        good, bad = (
            (side[nearest] & (nearest >= 0)).sum(axis=1) / side.sum() for side in self.outcomes
        )
        rates: Array = np.divide(bad, good + bad, out=np.full(len(rows), 0.5), where=good + bad > 0)
        return rates


def _first(found: Array, allowed: Array) -> Array:
    order = np.argsort(~allowed, axis=1, kind="stable")[:, :NEIGHBOURS]
    return np.take_along_axis(np.where(allowed, found, -1), order, axis=1)
