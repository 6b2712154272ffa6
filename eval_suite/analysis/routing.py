"""Whether confidence picks out the cases that the classifier gets right."""

import numpy as np

from eval_suite.analysis.methods import Figures
from patentriage.stats import selective
from patentriage.stats.classification import share
from patentriage.stats.ranking import Array

THRESHOLDS = (np.arange(50, 100, 5) / 100).tolist()


def sweep(right: Array, confidence: Array) -> list[Figures]:
    return [
        {
            "threshold": threshold,
            "confident": int((kept := confidence >= threshold).sum()),
            "coverage": share(kept),
            "confident_accuracy": share(right[kept]),
            "uncertain_accuracy": share(right[~kept]),
        }
        for threshold in THRESHOLDS
    ]


def confident_half(right: Array, confidence: Array) -> Figures:
    """The more confident half, with any ties at its edge, against all rows and a random half."""
    kept = confidence >= np.median(confidence)
    (is_right, is_kept), draws = selective.resampled(right, kept)
    with np.errstate(invalid="ignore"):  # a draw from very few rows may keep none
        gaps = draws @ (is_right * is_kept) / (draws @ is_kept) - draws @ is_right / len(right)
    return {
        "coverage": share(kept),
        "accuracy": share(right[kept]),
        "gain": float(right[kept].mean() - right.mean()),
        "gain_interval": selective.percentile_interval(gaps),
        "randomisation": selective.against_random(right, kept),
    }
