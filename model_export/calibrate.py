"""Fits the temperature and the routing threshold on logits that the model did not train on."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.metrics import log_loss

from patentriage.stats.ranking import Array
from patentriage.triage.routing import is_adverse, is_confident

CONFIDENT_ACCURACY = 0.70  # what the TriageRAG study's confident cases reached
MIN_CONFIDENT_ROWS = 50


def fit_temperature(logits: Array, adverse: Array, weights: Array) -> float:
    def loss(log_temperature: float) -> float:
        risks = expit(logits / np.exp(log_temperature))
        return float(log_loss(adverse, risks, sample_weight=weights))

    return float(np.exp(minimize_scalar(loss, bounds=(-4, 6), method="bounded").x))


def fit_threshold(risks: Array, adverse: Array, weights: Array) -> float | None:
    """The lowest threshold at which enough cases are confident, and right often enough."""
    right = is_adverse(risks) == adverse
    for threshold in np.arange(50, 100) / 100:
        kept = is_confident(risks, threshold)
        if weights[kept].sum() < MIN_CONFIDENT_ROWS:
            break
        if np.average(right[kept], weights=weights[kept]) >= CONFIDENT_ACCURACY:
            return float(threshold)
    return None
