"""How good a set of two-class decisions is. These need the [train] extra."""

from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from statsmodels.stats.nonparametric import rank_compare_2indep

from patentriage.stats.proportions import CONFIDENCE
from patentriage.stats.ranking import Array

RATES = ("precision", "recall", "f1")


def share(values: Array) -> float | None:
    return float(values.mean()) if len(values) else None


def clopper_pearson(right: int, n: int) -> tuple[float, float]:
    low, high = binomtest(right, n).proportion_ci(CONFIDENCE, method="exact")
    return float(low), float(high)


def accuracy(right: Array) -> dict[str, Any]:
    interval = clopper_pearson(int(right.sum()), len(right)) if len(right) else None
    return {"n": len(right), "accuracy": share(right), "accuracy_interval": interval}


def auroc(positive: Array, scores: Array) -> float | None:
    """None unless both classes are present."""
    return float(roc_auc_score(positive, scores)) if 0 < positive.sum() < len(positive) else None


def auroc_interval(positive: Array, scores: Array) -> tuple[float, float]:
    """Brunner and Munzel's interval. Where it is undefined, nothing is ruled out."""
    if min(positive.sum(), (~positive).sum()) < 2:
        return 0.0, 1.0
    if (area := auroc(positive, scores)) in (0, 1):
        # Classes that never meet show no variance. Disjoint pairs of them are independent trials.
        pairs = int(min(positive.sum(), (~positive).sum()))
        return clopper_pearson(pairs if area else 0, pairs)
    with np.errstate(divide="ignore", invalid="ignore"):  # no variance if all scores are equal
        ranks = rank_compare_2indep(scores[positive], scores[~positive], use_t=False)
    low, high = np.clip(ranks.conf_int(alpha=1 - CONFIDENCE), 0, 1)
    return float(low), float(high)


def class_rates(adverse: Array, said_adverse: Array) -> dict[str, dict[str, float]]:
    """Precision, recall and F1. Macro recall is accuracy with the classes weighted equally."""
    *table, _ = precision_recall_fscore_support(
        adverse, said_adverse, labels=[False, True], zero_division=0
    )
    columns = {"favourable": [0], "adverse": [1], "macro": [0, 1]}
    return {
        name: {rate: float(row[which].mean()) for rate, row in zip(RATES, table, strict=True)}
        for name, which in columns.items()
    }
