"""Orders provisions by how well they answer a query.

Questions tell a story in everyday words, which the Guidelines share and the treaties do not. So
the passages that match best also vote for the provisions that they cite.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from patentriage.eqe.law.index import Entry
from patentriage.eqe.law.model import Place
from patentriage.runtime.encoder import Floats

# Chosen on four years' papers: see docs/law.md. The unit is cosine similarity.
KEYWORDS = 2.0
POINT = 0.25  # the share of the last sentence, beside the whole text
VOTERS, VOTE = 20, 0.3
HALF_VOTE_BELOW = 0.07  # a passage that is this far behind the best has half its say
RENOWN = 0.02  # for each e-fold of the provisions that cite one


class Ranker:
    """For one set of passages: one wording of each provision."""

    def __init__(self, entries: Sequence[Entry], rows: Sequence[int]) -> None:
        self._rows = np.array(rows, np.int64)
        self._entries = [entries[row] for row in rows]
        self._positions: dict[Place, list[int]] = defaultdict(list)
        for position, entry in enumerate(self._entries):
            for place in {entry.place, entry.place.provision}:
                self._positions[place].append(position)
        links = {(e.place.provision, cited.provision) for e in self._entries for cited in e.cites}
        citing = Counter(cited for _, cited in links)
        self._renown = np.log1p([citing[entry.place.provision] for entry in self._entries])

    def rank(self, scores: Floats, k: int, by_citations: bool = True) -> list[Entry]:
        """The best passage of each of the best k provisions. `scores` has one for every entry."""
        own = total = scores[self._rows].astype(float)
        of_paragraph = np.zeros(len(own))
        if by_citations:
            of_provision, of_paragraph = self._votes(own)
            total = np.where(own + of_provision > 0, own + of_provision + RENOWN * self._renown, 0)
        best: dict[Place, Entry] = {}
        for position in _highest(total):
            if len(best) == k:
                break
            provision = self._entries[position].place.provision
            among = self._positions[provision]
            best[provision] = self._entries[among[np.argmax(own[among] + of_paragraph[among])]]
        return list(best.values())

    def _votes(self, scores: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
        """What each passage gains as a part of its provision, and as a paragraph."""
        voters = _highest(scores)[:VOTERS]
        says = 0.5 ** ((scores.max(initial=0) - scores[voters]) / HALF_VOTE_BELOW)
        votes = np.zeros((2, len(scores)))
        for voter, say in zip(voters, says / says.sum(), strict=True):
            cites = self._entries[voter].cites
            for provision in {place.provision for place in cites}:
                votes[0, self._positions.get(provision, [])] += say
            for paragraph in cites:
                votes[1, self._positions.get(paragraph, [])] += say
        return tuple(VOTE * np.sqrt(votes))


def _highest(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    order = np.argsort(-scores, kind="stable")
    return order[scores[order] > 0]
