"""Fits the temperature and the routing threshold on logits that the model did not train on."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.stats import mannwhitneyu

from model_export.training.labels import Labels
from patentriage.stats.ranking import Array
from patentriage.triage.routing import is_adverse, is_confident, risk_of

CONFIDENT_ACCURACY = 0.70  # what the TriageRAG study's confident cases reached
MIN_CONFIDENT_ROWS = 50
THRESHOLDS = np.arange(55, 100) / 100  # nearer to 0.5, the text tells next to nothing


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0
    threshold: float | None = None


def calibrate(logits: Array, labels: Labels) -> Calibration:
    if not labels.enough:
        return Calibration()
    adverse, weights = labels.adverse, labels.weights
    temperature = fit_temperature(logits, adverse, weights)
    # Among many thresholds, one may look good by luck even where the model knows nothing.
    if mannwhitneyu(logits[adverse], logits[~adverse], alternative="greater").pvalue > 0.01:
        return Calibration(temperature)
    return Calibration(temperature, fit_threshold(risk_of(logits, temperature), adverse, weights))


def fit_temperature(logits: Array, adverse: Array, weights: Array) -> float:
    # Rows without one mistake would push every risk to 0 or 1. Platt's prior allows for one.
    doubt = 1 / (weights.sum() / 2 + 2) if ((logits >= 0) == adverse).all() else 0.0
    wanted = np.where(adverse, 1 - doubt, doubt)

    def loss(log_temperature: float) -> float:
        scaled = logits / np.exp(log_temperature)
        return float(np.average(np.logaddexp(0, scaled) - wanted * scaled, weights=weights))

    return float(np.exp(minimize_scalar(loss, bounds=(-4, 6), method="bounded").x))


def fit_threshold(risks: Array, adverse: Array, weights: Array) -> float | None:
    """The lowest threshold at which enough cases are confident, and right often enough."""
    right = is_adverse(risks) == adverse
    for threshold in THRESHOLDS:
        kept = is_confident(risks, threshold)
        if weights[kept].sum() < MIN_CONFIDENT_ROWS:
            break
        if np.average(right[kept], weights=weights[kept]) >= CONFIDENT_ACCURACY:
            return float(threshold)
    return None
