"""Draws up a chart: chooses the references, and finds their closest passage to each feature.

Embedding a whole patent takes seconds. So shared words, which are cheap to count, choose the
references and shortlist their passages, and the embedder judges only the shortlist.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

import numpy as np

from patentriage.evidence.chart import clauses
from patentriage.evidence.chart.features import features_of
from patentriage.evidence.chart.model import Cell, Chart, Column, Cover
from patentriage.evidence.embedder import Embedder, search_text
from patentriage.evidence.index import Index
from patentriage.evidence.record import Match, Record
from patentriage.evidence.words import NUMERALS, specific_terms
from patentriage.intake.idea import Idea, Passage
from patentriage.runtime.encoder import Floats

# Both measured: see docs/chart.md.
MATCH_FROM = 0.5
WORDS_SHARE = 0.35  # of a score; the rest is the cosine

MAX_FEATURES = 30
COLUMNS = 6
ALWAYS_SHOWN = 3  # the nearest to the whole idea
NEAREST_IDEA, NEAREST_FEATURE = 10, 2  # the records that the columns are chosen from
READ_QUOTES = 6000  # about 14 whole patents; past this, no more of those records are read
EMBEDDED_WORDS = 1500  # past this, second choices for a cell are not embedded


@dataclass(frozen=True)
class Reading:
    """A reference as passages to quote, and the share of each feature's words that each has."""

    reference: Match
    quotes: Sequence[Passage]
    shared: Floats  # features by quotes
    nearness: Floats  # of each feature to the title and abstract

    @property
    def promise(self) -> Floats:
        return blend(self.shared.max(axis=1), self.nearness)

    def shortlist(self, choice: int) -> list[str]:
        """Each feature's first, second or later choice. Among equals the abstract leads."""
        order = np.argsort(-self.shared, axis=1, kind="stable")
        return [self.quotes[n].text for n in order[:, choice : choice + 1].ravel().tolist()]


def blend(shared: Floats, cosine: Floats) -> Floats:
    scores: Floats = WORDS_SHARE * shared + (1 - WORDS_SHARE) * cosine.clip(0)
    return scores


class Charter:
    def __init__(self, index: Index, embedder: Embedder, keywords: bool = True) -> None:
        self._index = index
        self._embedder = embedder
        self._keywords = keywords
        # A portfolio meets the same references again and again.
        self._quotes = lru_cache(64)(self._split)

    def chart(self, idea: Idea, claim: int | None = None) -> Chart:
        subject, features = features_of(idea, claim)
        notes = []
        if len(features) > MAX_FEATURES:
            notes.append(f"Only the first {MAX_FEATURES} features are charted.")
            features = features[:MAX_FEATURES]
        whole = idea.abstract if subject == "abstract" else " ".join(features)
        texts = [search_text(idea.title, whole), *features]
        vectors = self._embed(texts)
        found = self._candidates(texts, vectors)
        if own := [match for match in found if _is_own(match, idea)]:
            notes.append(f"The idea's own record, {own[0].record.id}, is left out.")
            found = [match for match in found if match not in own]
        readings = (self.read(match, features, vectors[1:]) for match in found)
        columns = self.compare(_choose(readings), vectors[1:])
        shown = [c for n, c in enumerate(columns) if n < ALWAYS_SHOWN or Cover.of(c).features]
        shown.sort(key=lambda column: Cover.of(column).merit, reverse=True)
        manifest = self._index.manifest
        if partial := manifest.records - manifest.whole:
            which = f"{partial:,} of the records" if manifest.whole else "these records"
            notes.append(f"For {which} there is only a title and any abstract to compare.")
        scope = manifest.records, manifest.dates, len(columns)
        return Chart(subject, tuple(features), tuple(shown), *scope, tuple(notes))

    def _candidates(self, texts: list[str], vectors: Floats) -> list[Match]:
        """A second reference may be far from the idea, and near just one of its features."""
        words = texts if self._keywords else []
        [nearest] = self._index.natural(vectors[:1], NEAREST_IDEA, words[:1])
        by_feature = self._index.natural(vectors[1:], NEAREST_FEATURE, words[1:])
        others = [
            self._index.seen_from(vectors[0], match)
            for firsts_then_seconds in zip(*by_feature, strict=False)
            for match in firsts_then_seconds
        ]
        candidates, seen = [], set[str]()
        for match in [*nearest[:COLUMNS], *others, *nearest[COLUMNS:]]:
            if seen.isdisjoint(keys := match.record.kinship()):
                candidates.append(match)
            seen.update(keys)
        return candidates

    def read(self, reference: Match, features: Sequence[str], vectors: Floats) -> Reading:
        record = reference.record
        quotes, places = self._quotes(record.id, record.title, record.abstract)
        shared = np.zeros((len(features), len(quotes)), np.float32)
        for row, wanted in zip(shared, map(specific_terms, features), strict=True):
            for term in wanted & places.keys():
                row[places[term]] += 1
            row /= max(len(wanted), 1)
        return Reading(reference, quotes, shared, vectors @ self._index.vector(reference))

    def _split(
        self, record_id: str, title: str, abstract: str
    ) -> tuple[list[Passage], dict[str, list[int]]]:
        """The quotes, and for each term the quotes that have it."""
        passages = [("abstract", abstract), *self._index.passages(record_id), ("title", title)]
        quotes = [
            Passage(place, quote) for place, text in passages for quote in clauses.quotes(text)
        ]
        places: dict[str, list[int]] = {}
        for n, quote in enumerate(quotes):
            for term in specific_terms(quote.text):
                places.setdefault(term, []).append(n)
        return quotes, places

    def compare(self, readings: Sequence[Reading], features: Floats) -> list[Column]:
        texts = _shortlist(readings)
        cosines = dict(zip(texts, self._embed(texts) @ features.T, strict=True)) if texts else {}
        return [_column(reading, cosines) for reading in readings]

    def _embed(self, texts: Sequence[str]) -> Floats:
        return self._embedder.embed([NUMERALS.sub("", text) for text in texts]).vectors


def _is_own(match: Match, idea: Idea) -> bool:
    """The same text under another name is a reference like any other."""
    own = Record.from_idea(idea, unnamed=PurePath(idea.id).name)
    named = own.id in (match.record.id, *match.duplicates)
    return named and not {*own.kinship()}.isdisjoint(match.record.kinship())


def _choose(candidates: Iterable[Reading]) -> list[Reading]:
    """The nearest, and then each time the one that promises most for what they lack."""
    readings: list[Reading] = []
    for reading in candidates:
        readings.append(reading)
        if len(readings) >= COLUMNS and sum(len(r.quotes) for r in readings) > READ_QUOTES:
            break
    chosen, rest = readings[:ALWAYS_SHOWN], readings[ALWAYS_SHOWN:]
    while rest and len(chosen) < COLUMNS:
        have = np.max([reading.promise for reading in chosen], axis=0)
        gains = [np.maximum(reading.promise, have).sum() for reading in rest]
        chosen.append(rest.pop(int(np.argmax(gains))))
    return chosen


def _shortlist(readings: Sequence[Reading]) -> list[str]:
    """Every first choice. Then, as far as time allows, later ones and the abstracts, which may
    say the same in other words."""
    texts = dict.fromkeys(text for reading in readings for text in reading.shortlist(0))
    abstracts = [q.text for reading in readings for q in reading.quotes if q.place == "abstract"]
    second, third = ([text for r in readings for text in r.shortlist(n)] for n in (1, 2))
    words = sum(len(text.split()) for text in texts)
    for text in [*second, *abstracts, *third]:
        if words < EMBEDDED_WORDS and text not in texts:
            texts[text] = None
            words += len(text.split())
    return list(texts)


def _column(reading: Reading, cosines: dict[str, Floats]) -> Column:
    judged = [n for n, quote in enumerate(reading.quotes) if quote.text in cosines]
    near = np.stack([cosines[reading.quotes[n].text] for n in judged], axis=1)
    cells = []
    for scores in blend(reading.shared[:, judged], near):
        score = round(float(scores.max()), 2)
        place, quote = reading.quotes[judged[int(scores.argmax())]]
        cells.append(Cell(place, quote, score, score >= MATCH_FROM))
    whole = any(quote.place not in ("title", "abstract") for quote in reading.quotes)
    return Column(reading.reference, tuple(cells), whole)
