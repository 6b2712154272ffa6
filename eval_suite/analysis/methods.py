"""The figures that every method gets on the same rows, and tests between pairs of methods."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from patentriage.stats import classification, selective
from patentriage.stats.proportions import holm, sign_test
from patentriage.stats.ranking import Array
from patentriage.triage.routing import confidence_of, is_adverse

Figures = dict[str, Any]

CURVE_POINTS = np.arange(1, 101) / 100


def of_decisions(said_adverse: Array, adverse: Array, confident: Array) -> Figures:
    """`confident` is the classifier's routing, so that all methods are split alike."""
    right = said_adverse == adverse
    rates = classification.class_rates(adverse, said_adverse)
    return {
        **classification.accuracy(right),
        "balanced_accuracy": rates["macro"]["recall"],
        **rates,
        "confident": classification.accuracy(right[confident]),
        "uncertain": classification.accuracy(right[~confident]),
    }


def of_scores(risk: Array, adverse: Array, confident: Array) -> Figures:
    right, confidence = is_adverse(risk) == adverse, confidence_of(risk)
    errors = selective.error_by_coverage(right, confidence)
    return {
        "auroc": classification.auroc(adverse, risk),
        "auroc_interval": classification.auroc_interval(adverse, risk),
        **of_decisions(is_adverse(risk), adverse, confident),
        "aurc": float(errors.mean()),
        "selective_auroc": classification.auroc(right, confidence),
        "accuracy_at_5_percent": 1 - selective.at_coverage(errors, 0.05),
        "error_by_coverage": [round(selective.at_coverage(errors, at), 4) for at in CURVE_POINTS],
    }


def duel(right: Array, rival_right: Array) -> Figures:
    wins, losses = int((right & ~rival_right).sum()), int((rival_right & ~right).sum())
    gain = (wins - losses) / len(right) if len(right) else None
    return {
        "n": len(right),
        "wins": wins,
        "losses": losses,
        "gain": gain,
        "p": sign_test(wins, losses),
    }


def adjusted(duels: list[Figures]) -> list[Figures]:
    p_values = holm([figures["p"] for figures in duels])
    return [figures | {"p_holm": p} for figures, p in zip(duels, p_values, strict=True)]


def pairs(right: Mapping[str, Array]) -> list[Figures]:
    """McNemar's exact test for every pair."""
    return adjusted(
        [
            {"first": first, "second": second, **duel(right[first], right[second])}
            for first, second in combinations(right, 2)
        ]
    )
