"""Finds the records nearest to an idea, by meaning and by keywords."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

from patentriage.errors import UserError
from patentriage.evidence.keywords import Keywords
from patentriage.evidence.record import ADVERSE, FAVOURABLE, Match, Record
from patentriage.evidence.sketch import SHORTLIST
from patentriage.evidence.store import COLUMNS, Snapshot, read_passages, to_record
from patentriage.intake.idea import Passage
from patentriage.runtime.encoder import Floats

# Both measured: see docs/evidence.md.
WEAK_BELOW = 0.5
KEYWORD_WEIGHT = 1.5

CANDIDATES = 200  # from each kind of search

Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Index:
    """Searches take unit vectors. Given the queries' `texts` too, they weigh keywords as well."""

    def __init__(self, folder: Path) -> None:
        self._snapshot = Snapshot(folder)
        self.manifest = self._snapshot.manifest
        self._keywords = Keywords(self._snapshot.records, self.manifest.records)

    def natural(self, queries: Floats, k: int, texts: Sequence[str] = ()) -> list[list[Match]]:
        return self._search(queries, texts, k, None)

    def balanced(self, queries: Floats, k: int, texts: Sequence[str] = ()) -> list[list[Match]]:
        """Half from each outcome. An odd place, or one that an outcome cannot fill, goes to the
        nearest of the rest."""
        half, results = k // 2, []
        sides = [self._search(queries, texts, k, outcome) for outcome in self._outcomes]
        for good, bad in zip(*sides, strict=True):
            chosen = good[:half] + bad[:half] + _best_first(good[half:] + bad[half:])
            results.append(_best_first(chosen[:k]))
        return results

    def passages(self, record_id: str) -> tuple[Passage, ...]:
        """The claims and description, which a search leaves on disk."""
        with self._snapshot.reading():
            return read_passages(self._snapshot.records, record_id)

    def vector(self, match: Match) -> Floats:
        vector: Floats = self._snapshot.vectors.reconstruct(match.row)
        return vector

    def seen_from(self, query: Floats, match: Match) -> Match:
        """A record that one query found, with its similarity to another."""
        cosine = round(float(self.vector(match) @ query), 4)
        return replace(match, similarity=cosine, weak=cosine < WEAK_BELOW)

    def require_both_outcomes(self) -> None:
        for statuses in (FAVOURABLE, ADVERSE):
            if not self.manifest.statuses.keys() & set(statuses):
                raise UserError(
                    "Balanced evidence needs both outcomes, and this index has no record with the "
                    f"status {' or '.join(statuses[:2])}. Use --evidence natural."
                )

    @cached_property
    def _outcomes(self) -> list[Mask]:
        self.require_both_outcomes()
        query = "SELECT row FROM records WHERE status IN (?, ?, ?)"
        masks = np.zeros((2, self.manifest.records), bool)
        with self._snapshot.reading():
            for mask, statuses in zip(masks, (FAVOURABLE, ADVERSE), strict=True):
                mask[[row for (row,) in self._snapshot.records.execute(query, statuses)]] = True
        return list(masks)

    def _search(
        self, queries: Floats, texts: Sequence[str], k: int, among: Mask | None, depth: int = 0
    ) -> list[list[Match]]:
        depth = depth or max(CANDIDATES, 4 * k)  # relatives are folded, so look further than k
        found = self._nearest(queries, among, depth)
        results = []
        for query, text, rows in zip(queries, texts or [""] * len(queries), found, strict=True):
            with self._snapshot.reading():
                words = KEYWORD_WEIGHT * self._keywords.scores(text)
            candidates = np.union1d(rows[rows >= 0], _highest(words, among, depth))
            matches = self._rank(query, candidates, words, k)
            if len(matches) < k and rows[-1] >= 0:
                [matches] = self._search(query[None], [text], k, among, 4 * depth)
            results.append(matches)
        return results

    def _nearest(self, queries: Floats, among: Mask | None, depth: int) -> Rows:
        """Rows that include each query's nearest `depth`. -1 fills spare places."""
        options = None
        if among is not None:
            bits = np.packbits(among, bitorder="little")
            options = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))
        scanned = self._snapshot.vectors
        if self._snapshot.sketch:
            scanned, depth = self._snapshot.sketch, depth * SHORTLIST // CANDIDATES
        rows: Rows = scanned.search(queries, depth, params=options)[1]
        return rows

    def _rank(self, query: Floats, rows: Rows, words: Floats, k: int) -> list[Match]:
        """The best k, one for each patent family, naming the relatives that it stands for."""
        similarities = self._snapshot.vectors.reconstruct_batch(rows) @ query
        relevances = np.round(similarities + words[rows], 5)
        matches: list[Match] = []
        seen: dict[str, Match] = {}
        # Among equals the earliest record leads, in any batch.
        spare = 4 * k  # how many strangers to pass, after the last match, in search of relatives
        for place in np.argsort(-relevances, kind="stable"):
            row = int(rows[place])
            record = self._record(row)
            keys = record.kinship()
            if match := next((seen[key] for key in keys if key in seen), None):
                match.duplicates.append(record.id)
            elif len(matches) < k:
                cosine = round(float(similarities[place]), 4)
                relevance = float(relevances[place])
                match = Match(record, cosine, cosine < WEAK_BELOW, [], relevance, row)
                matches.append(match)
            elif spare := spare - 1:
                continue
            else:
                break
            seen |= dict.fromkeys(keys, match)
        return matches

    def _record(self, row: int) -> Record:
        query = f"SELECT {COLUMNS} FROM records WHERE row = ?"
        with self._snapshot.reading():
            return to_record(self._snapshot.records.execute(query, [row]).fetchone())


def _highest(scores: Floats, among: Mask | None, count: int) -> Rows:
    rows = np.flatnonzero(scores > 0 if among is None else (scores > 0) & among)
    return rows if len(rows) <= count else rows[np.argpartition(-scores[rows], count)[:count]]


def _best_first(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.relevance)
