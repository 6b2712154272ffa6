"""The held-out figures that a model's manifest and card state."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from model_export.training.labels import Labels
from patentriage.stats.ranking import Array, auroc_within, interval_by_group
from patentriage.triage.routing import is_adverse

UNMEASURED: dict[str, Any] = {"n": 0, "n_adverse": 0, "auroc": None, "histogram": {}}


def held_out_figures(
    labels: Labels, risks: Array, confident: Array, baseline: Array | None, teacher: Array | None
) -> dict[str, Any]:
    """Classes weigh equally within each stratum; intervals resample whole families."""
    weights, right = labels.weights, is_adverse(risks) == labels.adverse

    def auroc(scores: Array) -> Callable[[Array], float]:
        return lambda rows: auroc_within(labels.adverse[rows], scores[rows], labels.strata[rows])

    def share(values: Array, among: Array) -> Callable[[Array], float]:
        return lambda rows: float(np.average(values[rows], weights=among[rows]))

    measures = {"auroc": auroc(risks)}
    if baseline is not None:
        measures["tfidf_auroc"] = auroc(baseline)
        measures["auroc_gain"] = lambda rows: auroc(risks)(rows) - auroc(baseline)(rows)
    if teacher is not None:
        measures["teacher_auroc"] = auroc(teacher)
        measures["teacher_gain"] = lambda rows: auroc(risks)(rows) - auroc(teacher)(rows)
    measures |= {"accuracy": share(right, weights), "confident_share": share(confident, weights)}
    if (weights * confident).any():
        measures["confident_accuracy"] = share(right, weights * confident)
    figures: dict[str, Any] = {"n": len(risks), "n_adverse": int(labels.adverse.sum())}
    for name, measure in measures.items():
        figures[name] = round(measure(np.arange(len(risks))), 3)
        # With very few rows a resample may have none to measure, and there is no interval.
        with suppress(ZeroDivisionError), warnings.catch_warnings(action="ignore"):
            interval = interval_by_group(measure, labels.families)
            figures[f"{name}_interval"] = [round(bound, 3) for bound in interval]
    return figures | {"histogram": _histogram(labels, risks)}


def _histogram(labels: Labels, risks: Array) -> dict[str, list[float]]:
    """Weighted favourable and adverse counts by risk, so that any threshold has its counts."""
    edges = np.arange(101) / 100
    counts = [
        np.histogram(risks, edges, weights=labels.weights * (labels.adverse == adverse))[0]
        for adverse in (False, True)
    ]
    return {
        f"{start:.2f}": [round(favourable, 2), round(adverse, 2)]
        for start, favourable, adverse in zip(edges[:-1], *counts, strict=True)
        if favourable or adverse
    }
