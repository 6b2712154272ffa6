"""Evidence for ideas: an index, the embedder that built it, and a way of choosing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from patentriage.errors import UserError
from patentriage.evidence.casebook import find_index
from patentriage.evidence.chart.model import Chart
from patentriage.evidence.embedder import EMBEDDER, Embedder, search_text
from patentriage.evidence.record import Match
from patentriage.intake.idea import Idea
from patentriage.runtime.compute import Compute

if TYPE_CHECKING:
    from patentriage.evidence.chart.comparing import Charter

DEFAULT_K = {"natural": 3, "balanced": 6}


@dataclass(frozen=True)
class Found:
    matches: list[Match]
    note: str | None


class Retriever:
    def __init__(
        self, index: str, mode: str, k: int | None, compute: Compute, search: str = "hybrid"
    ) -> None:
        folder = find_index(index)
        EMBEDDER.ready()
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(Embedder, compute)
            from patentriage.evidence.index import Index  # FAISS loads while the embedder does

            self._index = Index(folder)
        self._embedder = loading.result()
        self.name = index
        self.manifest = self._index.manifest
        self._keywords = search == "hybrid"
        self._k = k or DEFAULT_K[mode]
        self._search = self._index.natural
        if mode == "balanced":
            self._index.require_both_outcomes()
            self._search = self._index.balanced

    def find(self, ideas: Sequence[Idea]) -> list[Found]:
        texts = [search_text(idea.title, idea.abstract) for idea in ideas]
        encoded = self._embedder.embed(texts)
        matches = self._search(encoded.vectors, self._k, texts if self._keywords else ())
        return [
            Found(found, _cut_note(text, read) if read < len(text) else None)
            for text, read, found in zip(texts, encoded.read, matches, strict=True)
        ]

    def require_chartable(self) -> None:
        if self.manifest.kind == "precedents":
            raise UserError(
                "A chart compares an idea with references, and the casebook holds court decisions. "
                "Give references with --against FILE|DIR, or an index of them with --index."
            )

    def chart(self, idea: Idea, claim: int | None = None) -> Chart:
        """Of the claim given, else of the idea's first claim, else of its abstract."""
        return self._charter.chart(idea, claim)

    @cached_property
    def _charter(self) -> "Charter":
        from patentriage.evidence.chart.comparing import Charter

        self.require_chartable()
        return Charter(self._index, self._embedder, self._keywords)


def _cut_note(text: str, read: int) -> str:
    words = f"{len(text[:read].split()):,} of {len(text.split()):,} words"
    return f"Similar records were matched on the first {words}."
