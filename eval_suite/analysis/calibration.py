"""Whether a confidence of 0.8 is right 8 times in 10, with the classes weighted equally."""

import numpy as np
from scipy.special import logit
from sklearn.metrics import brier_score_loss
from sklearn.utils.class_weight import compute_sample_weight

from eval_suite.analysis.methods import Figures
from patentriage.stats.ranking import Array
from patentriage.triage.routing import DECIMALS, confidence_band, confidence_of, is_adverse, risk_of


def before_and_after(risk: Array, adverse: Array, temperature: float) -> Figures:
    edge = 10**-DECIMALS / 2  # a risk is rounded, and may be 0 or 1
    raw = risk_of(logit(risk.clip(edge, 1 - edge)) * temperature, 1)
    return {
        "temperature": temperature,
        "raw": reliability(raw, adverse),
        "scaled": reliability(risk, adverse),
    }


def reliability(risk: Array, adverse: Array) -> Figures:
    weights = compute_sample_weight("balanced", adverse) / len(risk)
    right, confidence, band = (
        is_adverse(risk) == adverse,
        confidence_of(risk),
        confidence_band(risk),
    )
    bands = []
    for number in np.unique(band).tolist():
        rows = band == number
        said, met = (float(np.average(v[rows], weights=weights[rows])) for v in (confidence, right))
        bands.append(
            {
                "from": (5 + number) / 10,
                "n": int(rows.sum()),
                "share": float(weights[rows].sum()),
                "confidence": said,
                "accuracy": met,
                "gap": said - met,
            }
        )
    return {
        "ece": sum(band["share"] * abs(band["gap"]) for band in bands),
        "brier": float(brier_score_loss(adverse, risk, sample_weight=weights)),
        "bands": bands,
    }
