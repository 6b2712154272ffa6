"""Joins the local stages: check, classify, route, retrieve, chart."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from patentriage.errors import UserError
from patentriage.evidence.retriever import Found, Retriever
from patentriage.evidence.search_terms import search_terms
from patentriage.intake.idea import Idea, why_unscorable
from patentriage.intake.inputs import chunks
from patentriage.intake.likeness import how_unlike_an_abstract
from patentriage.runtime.compute import Compute
from patentriage.triage.classifier import Classifier, Score
from patentriage.triage.model import find_model
from patentriage.triage.result import Basis, Result
from patentriage.triage.standing import Standing, Standings


@dataclass(frozen=True)
class Choices:
    model: str
    index: str
    evidence: str
    k: int | None
    threshold: float | None
    search: str = "hybrid"
    chart: bool = False
    claim: int | None = None
    index_name: str | None = None  # what the user calls it, if `index` is a folder of ours


class Pipeline:
    def __init__(self, choices: Choices, compute: Compute) -> None:
        folder = find_model(choices.model)
        self._choices, self._retriever = choices, None
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(Classifier, folder, compute)
            if choices.evidence != "none":  # an index that is never opened cannot leak
                self._retriever = Retriever(
                    choices.index, choices.evidence, choices.k, compute, choices.search
                )
        self._classifier = loading.result()
        model = self._classifier.manifest
        self._standings = Standings(folder, model, choices.threshold, compute)

        threshold = choices.threshold or model.threshold
        self.basis = Basis(model, threshold, self._classifier.provider, None)
        if self._retriever:
            if choices.chart:
                self._retriever.require_chartable()
            index = self._retriever.manifest
            self.basis = replace(
                self.basis,
                index=choices.index_name or choices.index,
                index_kind=index.kind,
                index_records=index.records,
                index_private=index.private,
                index_dates=index.dates if index.years else "",
                index_updated=index.updated,
                search=choices.search,
            )

    def screen(self, ideas: Iterable[Idea]) -> Iterator[Result]:
        """One result an idea, in order, as soon as its chunk is done."""
        for chunk in chunks(ideas):
            faults = [why_unscorable(idea) for idea in chunk]
            usable = [idea for idea, fault in zip(chunk, faults, strict=True) if not fault]
            results = self._screen(usable) if usable else iter(())
            for idea, fault in zip(chunk, faults, strict=True):
                if fault:
                    yield Result(replace(idea, abstract="", passages=()), self.basis, error=fault)
                else:
                    yield next(results)

    def _screen(self, ideas: Sequence[Idea]) -> Iterator[Result]:
        scores = self._classifier.score(ideas)
        found = self._retriever.find(ideas) if self._retriever else [Found([], None)] * len(ideas)
        standings = self._standings.of(ideas, [s.risk for s in scores], [f.matches for f in found])
        return map(self._result, ideas, scores, found, standings)

    def _result(self, idea: Idea, score: Score, found: Found, standing: Standing) -> Result:
        cut = score.abstract != idea.abstract
        length = _cut_note(idea, score) if cut else how_unlike_an_abstract(idea.abstract)
        result = Result(
            replace(idea, abstract=score.abstract, passages=()),
            self.basis,
            score.risk,
            found.matches,
            list(filter(None, [*idea.notes, length, found.note])),
            cut,
            standing=standing,
            terms=search_terms(idea.title, score.abstract),
        )
        if not (self._retriever and self._choices.chart):
            return result
        try:
            return replace(result, chart=self._retriever.chart(idea, self._choices.claim))
        except UserError as error:
            return replace(result, error=f"Not charted. {error}")


def _cut_note(idea: Idea, score: Score) -> str:
    read, words = len(score.abstract.split()), len(idea.abstract.split())
    return f"The text is too long: only the first {read:,} of {words:,} words were scored."
