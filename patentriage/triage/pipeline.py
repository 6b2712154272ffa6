"""Joins the local stages: check, classify, route, retrieve."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from patentriage.evidence.retriever import Found, Retriever
from patentriage.intake.idea import Idea, why_unscorable
from patentriage.intake.inputs import chunks
from patentriage.runtime.compute import Compute
from patentriage.triage.classifier import Classifier, Score
from patentriage.triage.model import find_model
from patentriage.triage.result import Basis, Result

SHORT_ABSTRACT_WORDS = 22  # 99% of published abstracts are longer


@dataclass(frozen=True)
class Choices:
    model: str
    index: str
    evidence: str
    k: int | None
    threshold: float | None


class Pipeline:
    def __init__(self, choices: Choices, compute: Compute) -> None:
        folder = find_model(choices.model)
        self._retriever = None
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(Classifier, folder, compute)
            if choices.evidence != "none":  # an index that is never opened cannot leak
                self._retriever = Retriever(choices.index, choices.evidence, choices.k, compute)
        self._classifier = loading.result()

        model = self._classifier.manifest
        threshold = choices.threshold or model.threshold
        self.basis = Basis(model, threshold, self._classifier.provider, None)
        if self._retriever:
            index = self._retriever.manifest
            self.basis = replace(
                self.basis,
                index=choices.index,
                index_kind=index.kind,
                index_records=index.records,
                index_private=index.private,
            )

    def screen(self, ideas: Iterable[Idea]) -> Iterator[Result]:
        """One result an idea, in order, as soon as its chunk is done."""
        for chunk in chunks(ideas):
            faults = [why_unscorable(idea) for idea in chunk]
            usable = [idea for idea, fault in zip(chunk, faults, strict=True) if not fault]
            results = iter(self._screen(usable) if usable else [])
            for idea, fault in zip(chunk, faults, strict=True):
                if fault:
                    yield Result(replace(idea, abstract=""), self.basis, error=fault)
                else:
                    yield next(results)

    def _screen(self, ideas: Sequence[Idea]) -> list[Result]:
        scores = self._classifier.score(ideas)
        found = self._retriever.find(ideas) if self._retriever else [Found([], None)] * len(ideas)
        return [
            Result(
                replace(idea, abstract=score.abstract),
                self.basis,
                score.risk,
                evidence.matches,
                list(filter(None, [_length_note(idea, score), evidence.note])),
                cut=score.abstract != idea.abstract,
            )
            for idea, score, evidence in zip(ideas, scores, found, strict=True)
        ]


def _length_note(idea: Idea, score: Score) -> str | None:
    words = len(idea.abstract.split())
    if score.abstract != idea.abstract:
        read = len(score.abstract.split())
        return f"The text is too long: only the first {read:,} of {words:,} words were scored."
    if words < SHORT_ABSTRACT_WORDS:
        return f"At {words} words the text is shorter than most that the model learnt from."
    return None
