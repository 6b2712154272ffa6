"""What is gained by acting only on the cases of highest confidence."""

from typing import Any

import numpy as np

from patentriage.stats.proportions import CONFIDENCE
from patentriage.stats.ranking import Array

TRIALS = 20_000


def most_confident_first(values: Array, confidence: Array) -> Array:
    """Rows of equal confidence share their mean, so that the order of a table decides nothing."""
    _, tie, counts = np.unique(-confidence, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(tie, values) / counts, counts)


def error_by_coverage(right: Array, confidence: Array) -> Array:
    """The risk-coverage curve: the error rate of the first 1, 2, ... n rows. Its mean is AURC."""
    errors: Array = most_confident_first(~right, confidence).cumsum() / (np.arange(len(right)) + 1)
    return errors


def at_coverage(curve: Array, coverage: float) -> float:
    return float(curve[max(round(coverage * len(curve)), 1) - 1])


def random_totals(values: Array, size: int, trials: int = TRIALS) -> Array:
    """The sum of the values of `size` rows picked at random, in each trial.

    Only the number picked of each distinct value matters, so no row is shuffled.
    """
    kinds, counts = np.unique(values.astype(int), return_counts=True)
    picked = np.random.default_rng(0).multivariate_hypergeometric(counts, size, trials)
    totals: Array = picked @ kinds
    return totals


def against_random(values: Array, chosen: Array) -> dict[str, Any]:
    """The randomisation test: would as many rows, picked blindly, have as high a total?"""
    totals = random_totals(values, int(chosen.sum()))
    reached = int((totals >= values[chosen].sum()).sum())
    return {"trials": TRIALS, "reached": reached, "p": (reached + 1) / (TRIALS + 1)}


def resampled(*columns: Array) -> tuple[Array, Array]:
    """The bootstrap for discrete rows: their kinds, and how often each trial draws each kind."""
    kinds, counts = np.unique(np.column_stack(columns).astype(int), axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), TRIALS)
    return kinds.T, draws


def percentile_interval(trials: Array) -> tuple[float, float]:
    low, high = np.nanquantile(trials, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)
