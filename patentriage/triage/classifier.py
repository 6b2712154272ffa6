"""Scores ideas with a model folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from patentriage.intake.idea import Idea
from patentriage.runtime.compute import Compute
from patentriage.runtime.forms import open_fastest
from patentriage.runtime.session import CUDA
from patentriage.triage.model import DELIMITERS, Manifest
from patentriage.triage.routing import risk_of


def model_input(idea: Idea, delimiters: Sequence[str] = DELIMITERS) -> str:
    """The one text format, for training and screening alike. It ends with the abstract."""
    title, abstract = delimiters
    # Offices and vendors print the same title in any case, so case must not sway the score.
    return " ".join(filter(None, [title, idea.title.lower(), abstract, idea.abstract]))


@dataclass(frozen=True)
class Score:
    risk: float
    abstract: str  # as much of it as the model read


class Classifier:
    def __init__(self, folder: Path, compute: Compute) -> None:
        self.manifest = Manifest.read(folder)
        fp16 = self.manifest.training.get("parity_fp16", {}).get("provider") == CUDA
        self._encoder = open_fastest(folder, self.manifest.max_tokens, compute, fp16)
        self.provider = self._encoder.provider

    def score(self, ideas: Sequence[Idea]) -> list[Score]:
        texts = [model_input(idea, self.manifest.delimiters) for idea in ideas]
        encoded = self._encoder.encode(texts)
        risks = risk_of(encoded.vectors[:, 0], self.manifest.temperature)
        return [
            Score(float(risk), text[len(text) - len(idea.abstract) : read])
            for idea, text, risk, read in zip(ideas, texts, risks, encoded.read, strict=True)
        ]
