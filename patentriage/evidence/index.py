"""Finds the records nearest to an idea, by exact inner-product search."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from patentriage.errors import UserError
from patentriage.evidence.record import ADVERSE, FAVOURABLE, Match, Record
from patentriage.evidence.store import COLUMNS, Snapshot, to_record
from patentriage.runtime.encoder import Floats

WEAK_BELOW = 0.5  # measured: see docs/evidence.md


class Index:
    def __init__(self, folder: Path) -> None:
        self._snapshot = Snapshot(folder)
        self.manifest = self._snapshot.manifest

    def natural(self, queries: Floats, k: int) -> list[list[Match]]:
        return self._search(queries, k, None)

    def balanced(self, queries: Floats, k: int) -> list[list[Match]]:
        """Half from each outcome. An odd place, or one that an outcome cannot fill, goes to the
        nearest of the rest."""
        half, results = k // 2, []
        sides = [self._search(queries, k, outcome) for outcome in self._outcomes]
        for good, bad in zip(*sides, strict=True):
            chosen = good[:half] + bad[:half] + _nearest_first(good[half:] + bad[half:])
            results.append(_nearest_first(chosen[:k]))
        return results

    def require_both_outcomes(self) -> None:
        for statuses in (FAVOURABLE, ADVERSE):
            if not self.manifest.statuses.keys() & set(statuses):
                raise UserError(
                    "Balanced evidence needs both outcomes, and this index has no record with the "
                    f"status {' or '.join(statuses[:2])}. Use --evidence natural."
                )

    @cached_property
    def _outcomes(self) -> list[Any]:
        self.require_both_outcomes()
        query = "SELECT row FROM records WHERE status IN (?, ?, ?)"
        with self._snapshot.reading():
            rows = [
                self._snapshot.records.execute(query, s).fetchall() for s in (FAVOURABLE, ADVERSE)
            ]
        return [faiss.IDSelectorBatch(np.array(side, np.int64).ravel()) for side in rows]

    def _search(self, queries: Floats, k: int, among: Any, depth: int = 0) -> list[list[Match]]:
        depth = depth or 4 * k  # relatives are folded together, so look further than k
        options = among and faiss.SearchParameters(sel=among)
        results = []
        found = self._snapshot.vectors.search(queries, depth, params=options)
        for query, similarities, rows in zip(queries, *found, strict=True):
            matches = self._fold(similarities[rows >= 0], rows[rows >= 0])  # -1 fills spare places
            if len(matches) < k and rows[-1] >= 0:
                [matches] = self._search(query[None], k, among, 4 * depth)
            results.append(matches[:k])
        return results

    def _fold(self, similarities: Floats, rows: Sequence[int]) -> list[Match]:
        """One match for each text or patent family, naming the relatives that it stands for."""
        matches: list[Match] = []
        seen: dict[str, Match] = {}
        for similarity, row in sorted(zip(similarities, rows, strict=True), key=_by_rank):
            record = self._record(int(row))
            keys = [record.fingerprint, *filter(None, [record.details.get("family")])]
            if match := next((seen[key] for key in keys if key in seen), None):
                match.duplicates.append(record.id)
            else:
                rounded = round(float(similarity), 4)
                match = Match(record, rounded, weak=rounded < WEAK_BELOW)
                matches.append(match)
            seen |= dict.fromkeys(keys, match)
        return matches

    def _record(self, row: int) -> Record:
        query = f"SELECT {COLUMNS} FROM records WHERE row = ?"
        with self._snapshot.reading():
            return to_record(self._snapshot.records.execute(query, [row]).fetchone())


def _by_rank(hit: tuple[float, int]) -> tuple[float, int]:
    """Among equals the earliest record leads, in any batch."""
    return -round(float(hit[0]), 5), hit[1]


def _nearest_first(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.similarity)
