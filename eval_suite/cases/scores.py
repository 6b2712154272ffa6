"""Risks and embeddings for rows of a corpus: the same figures that `screen` gives."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from eval_suite.cases.cache import cached
from patentriage.evidence.embedder import IDENTITY, Embedder, search_text
from patentriage.intake.idea import Idea
from patentriage.runtime.built_in import digest
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import GRAPH, TOKENIZER
from patentriage.runtime.weights import WEIGHTS
from patentriage.stats.ranking import Array
from patentriage.triage.classifier import Classifier, model_input
from patentriage.triage.model import Manifest
from patentriage.triage.routing import DECIMALS, confidence_of, is_adverse


@dataclass(frozen=True)
class Scored:
    """Rows' risks and outcomes, and what follows from them."""

    risk: Array
    adverse: Array

    @cached_property
    def confidence(self) -> Array:
        return confidence_of(self.risk)

    @cached_property
    def right(self) -> Array:
        return np.asarray(is_adverse(self.risk) == self.adverse)


def ideas_of(rows: pd.DataFrame) -> list[Idea]:
    return [Idea(*row) for row in rows[["id", "title", "abstract"]].to_numpy()]


def search_texts(rows: pd.DataFrame) -> list[str]:
    return [search_text(*row) for row in rows[["title", "abstract"]].to_numpy()]


def score(rows: pd.DataFrame, folder: Path, device: str) -> Array:
    model, ideas = Manifest.read(folder), ideas_of(rows)
    files = [
        digest(path) for name in (GRAPH, WEIGHTS, TOKENIZER) if (path := folder / name).exists()
    ]
    classifier = cache(lambda: Classifier(folder, Compute(device, bulk=True)))

    def run(due: list[int]) -> Array:
        return np.array([[s.risk] for s in classifier().score([ideas[at] for at in due])])

    texts = [model_input(idea, model.delimiters) for idea in ideas]
    maker = f"{files} {model.temperature} {model.max_tokens}"
    return cached("Scoring", maker, texts, run)[:, 0].astype(float).round(DECIMALS)


def embed(rows: pd.DataFrame, device: str) -> Array:
    texts = search_texts(rows)
    embedder = cache(lambda: Embedder(Compute(device, bulk=True)))

    def run(due: list[int]) -> Array:
        return embedder().embed([texts[at] for at in due]).vectors

    return cached("Embedding", str(IDENTITY), texts, run)
