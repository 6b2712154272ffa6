"""Calibrates an exported model on the validation rows, and measures it on the test rows."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from model_export.corpus.table import Corpus
from model_export.release.calibrate import Calibration, calibrate
from model_export.release.figures import UNMEASURED, held_out_figures
from model_export.training.head import ON_TFIDF, train_head
from model_export.training.labels import Labels
from model_export.training.rows import texts_of
from patentriage.intake.inputs import CHUNK
from patentriage.render.console import notice, progress
from patentriage.runtime.encoder import Encoder
from patentriage.stats.ranking import Array
from patentriage.triage.routing import is_confident, risk_of


@dataclass(frozen=True)
class Measured:
    calibration: Calibration = field(default_factory=Calibration)
    held_out: dict[str, Any] = field(default_factory=lambda: UNMEASURED)


def encode(encoder: Encoder, corpus: Corpus, task: str) -> Array:
    """A chunk at a time, which is what the journal keeps of a run that is killed."""
    texts, outputs = texts_of(corpus), []
    with progress(task, len(texts)) as advance:
        for start in range(0, len(texts), CHUNK):
            outputs.append(encoder.encode(texts[start : start + CHUNK]).vectors)
            for _ in outputs[-1]:
                advance()
    return np.concatenate(outputs).astype(float)


def measure(encoder: Encoder, corpus: Corpus) -> Measured:
    validation, test = corpus.split("validation"), corpus.split("test")
    fitted = Calibration()
    if (labels := Labels.of(validation.rows)).enough:
        notice(f"Calibrating on {len(validation.rows):,} validation rows.")
        fitted = calibrate(encode(encoder, validation, "Calibrating")[:, 0], labels)
    if not (labels := Labels.of(test.rows)).enough:
        return Measured(fitted)
    notice(f"Measuring on {len(test.rows):,} test rows.")
    risks = risk_of(encode(encoder, test, "Measuring")[:, 0], fitted.temperature)
    confident = is_confident(risks, fitted.threshold)
    teacher = test.rows["teacher"].to_numpy() if "teacher" in test.rows else None
    baseline = _baseline(corpus.split("train"), test)
    figures = held_out_figures(labels, risks, confident, baseline, teacher)
    return Measured(fitted, figures | {"method": "test split"})


def _baseline(train: Corpus, test: Corpus) -> Array | None:
    if not (labels := Labels.of(train.rows)).enough:
        return None
    head = train_head(ON_TFIDF, np.array(texts_of(train), object), labels)
    scores: Array = head.pipeline.decision_function(texts_of(test))
    return scores
