"""Thresholds whose promise holds on new cases, with a stated confidence at any sample size.

The method is Learn then Test (Angelopoulos et al., arXiv:2110.01052): each candidate is an exact
binomial test, and the chance of passing any candidate that deserves to fail is bounded.
"""

import numpy as np
from scipy.stats import binom

from patentriage.stats.proportions import CONFIDENCE
from patentriage.stats.ranking import Array

ERROR = 1 - CONFIDENCE
# Fixed before any data is seen, strictest first. An over-confident model needs the first three.
CANDIDATES = np.array([0.999, 0.998, 0.995, *(np.arange(99, 49, -1) / 100)])


def threshold_for_accuracy(
    confidence: Array, right: Array, target: float, error: float = ERROR
) -> float | None:
    """The lowest threshold from which cases are shown to be right at least `target` of the time.

    Each candidate has an equal part of the allowed error, and one that passes hands what it had
    on to the next: Wiens's fallback procedure. Accuracy need not rise with confidence.
    """
    kept = confidence >= CANDIDATES[:, None]
    p_values = binom.sf((kept & right).sum(axis=1) - 1, kept.sum(axis=1), target)
    lowest, allowed = None, 0.0
    for candidate, p in zip(CANDIDATES, p_values, strict=True):
        allowed += error / len(CANDIDATES)
        if p <= allowed:
            lowest = float(candidate)
        else:
            allowed = 0.0
    return lowest


def threshold_for_budget(confidence: Array, budget: float) -> float:
    """The highest threshold below which no more than `budget` of new cases fall.

    That share only grows with the threshold, so one order statistic bounds it. At 0.5 it is nil.
    """
    rank = int(binom.ppf(ERROR, len(confidence), budget))
    return float(np.sort(confidence)[rank - 1]) if rank else 0.5
