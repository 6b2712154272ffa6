"""Finds the provisions that bear on a question, in the wording of a given day."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from patentriage.eqe.law import citations
from patentriage.eqe.law.index import Entry, Index
from patentriage.eqe.law.library import Law
from patentriage.eqe.law.model import Place
from patentriage.eqe.law.outline import outline
from patentriage.eqe.law.query import Query
from patentriage.eqe.law.ranking import KEYWORDS, POINT, Ranker
from patentriage.evidence.embedder import Embedder
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import Floats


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
    """Until all of the index is embedded, it goes by keywords and cross-references alone."""

    def __init__(self, law: Law, index: Index, device: str = "auto") -> None:
        self._law, self._index = law, index
        self._vectors = index.vectors()
        self._embedder = None if self._vectors is None else Embedder(Compute(device))
        self._rankers: dict[str | None, Ranker] = {}
        self._one_at_a_time = threading.Lock()

    @property
    def by_meaning(self) -> bool:
        return self._embedder is not None

    def search(self, text: str, k: int, day: str | None = None) -> list[Hit]:
        """What the text cites comes first. Of any other provision, its best paragraph is given."""
        query = Query.read(text)
        with self._one_at_a_time:
            ranked = self._ranked(query, k, day)
        cited = list(dict.fromkeys(self.cited(text, day)))
        covered = {hit.place.provision for hit in cited}
        found = (
            self._hit(e.place, e.text, day) for e in ranked if e.place.provision not in covered
        )
        return list(chain(cited, found))[:k]

    def cited(self, text: str, day: str | None) -> Iterator[Hit]:
        for citation in citations.find(text):
            hits = (self._look_up(place, day) for place in citation.readings)
            if hit := next(filter(None, hits), None):
                yield hit

    def widen(self, hit: Hit, day: str | None, longest: int) -> Hit:
        """The whole provision in place of a paragraph, unless that would be too long."""
        whole = self._look_up(hit.place.provision, day)
        return whole if whole and len(whole.text) <= longest else hit

    def similarities(self, text: str) -> Floats | float:
        if self._embedder is None:
            return 0
        similarities: Floats = self._vectors @ self._embedder.embed([text]).vectors[0]
        return similarities

    def ranker(self, day: str | None) -> Ranker:
        if day not in self._rankers:
            entries = self._index.entries
            rows = [
                row
                for row, entry in enumerate(entries)
                if self._law.versions(entry.place, day)[0][0].digest in entry.editions
            ]
            self._rankers[day] = Ranker(entries, rows)
        return self._rankers[day]

    def _ranked(self, query: Query, k: int, day: str | None) -> list[Entry]:
        words = {text: self._index.keywords.scores(text) for text in {query.point, query.whole}}
        if not words[query.whole].any():  # the embedder would find something for any gibberish
            return []
        scores = {text: KEYWORDS * words[text] + self.similarities(text) for text in words}
        mixed = POINT * scores[query.point] + (1 - POINT) * scores[query.whole]
        return self.ranker(day).rank(mixed, k, query.about_pct)

    def _look_up(self, place: Place, day: str | None) -> Hit | None:
        """An item comes with its paragraph, since it is not a sentence by itself."""
        if not (versions := self._law.versions(place, day)):
            return None
        whole, text = replace(place, labels=()), versions[0][1].text
        parts = {part.labels: part.text for part in outline(whole, text)}
        if paragraph := parts.get(place.paragraph.labels):
            return self._hit(place.paragraph, paragraph, day)
        return self._hit(whole, text, day)

    def _hit(self, place: Place, text: str, day: str | None) -> Hit:
        edition, provision = self._law.versions(place, day)[0]
        caution = self._law.misfit(place, edition, day)
        return Hit(place, provision.title, text, str(edition), caution)
