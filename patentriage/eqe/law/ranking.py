"""Orders provisions by how well they answer a query.

Questions tell a story in everyday words, which the Guidelines share and the treaties do not. So
the passages that match best also vote for the provisions that they cite.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patentriage.eqe.law.index import Entry
from patentriage.eqe.law.model import Place

# Chosen on four years' papers: see docs/law.md. The unit is cosine similarity.
KEYWORDS = 1.5
POINT = 0.25  # the share of the last sentence, beside the whole text
VOTERS, VOTE = 20, 0.4
HALF_VOTE_BELOW = 0.15  # a passage that is this far behind the best has half its say
RENOWN = 0.04  # for each e-fold of the provisions that cite one
UNASKED_PCT = 0.15  # the two treaties share their words, and the EPC is the default

Numbers = NDArray[np.floating[Any]]


class Ranker:
    """For one set of passages: one wording of each provision."""

    def __init__(self, entries: Sequence[Entry], rows: Sequence[int]) -> None:
        self._rows = np.array(rows, np.int64)
        self._entries = [entries[row] for row in rows]
        self._positions: dict[Place, list[int]] = defaultdict(list)
        for position, entry in enumerate(self._entries):
            for place in {entry.place, entry.place.provision}:
                self._positions[place].append(position)
        self._is_pct = np.array([entry.place.instrument.is_pct for entry in self._entries], bool)
        self._renown = RENOWN * np.log1p(self._citing())

    def rank(self, scores: Numbers, k: int, about_pct: bool) -> list[Entry]:
        """The best passage of each of the best k provisions. `scores` has one for every entry."""
        own = scores[self._rows] - (0 if about_pct else UNASKED_PCT) * self._is_pct
        votes = self._votes(own)
        totals = np.where(scores[self._rows] + votes[0] > 0, own + votes + self._renown, -np.inf)
        return self._best(totals[0], totals[1], k)

    def rank_plainly(self, scores: Numbers, k: int) -> list[Entry]:
        """By the scores alone, as a baseline."""
        return self._best(scores[self._rows], scores[self._rows], k)

    def _best(self, as_provision: Numbers, as_paragraph: Numbers, k: int) -> list[Entry]:
        best: dict[Place, Entry] = {}
        for position in np.argsort(-as_provision, kind="stable"):
            if len(best) == k or as_provision[position] == -np.inf:
                break
            provision = self._entries[position].place.provision
            among = self._positions[provision]
            best[provision] = self._entries[among[np.argmax(as_paragraph[among])]]
        return list(best.values())

    def _spread(self, says: Iterable[tuple[Collection[Place], float]]) -> Numbers:
        """What each passage gets from citations: of its provision, and of its very paragraph."""
        sums = np.zeros((2, len(self._entries)))
        for cites, say in says:
            for provision in {place.provision for place in cites}:
                sums[0, self._positions.get(provision, [])] += say
            for paragraph in cites:
                sums[1, self._positions.get(paragraph, [])] += say
        return sums

    def _citing(self) -> Numbers:
        cites: dict[Place, set[Place]] = defaultdict(set)
        for entry in self._entries:
            cites[entry.place.provision].update(entry.cites)
        return self._spread((cited, 1) for cited in cites.values())

    def _votes(self, scores: Numbers) -> Numbers:
        voters = [v for v in np.argsort(-scores, kind="stable")[:VOTERS] if scores[v] > 0]
        says = 0.5 ** ((scores.max(initial=0) - scores[voters]) / HALF_VOTE_BELOW)
        cites = (self._entries[voter].cites for voter in voters)
        return VOTE * np.sqrt(self._spread(zip(cites, says / says.sum(), strict=True)))
