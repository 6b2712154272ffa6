"""How well a score tells two classes apart, with confounds held fixed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def matched_weights(adverse: Array, strata: Array) -> Array:
    """Row weights that make the classes equally common within each stratum.

    They are what one expects of drawing, in each stratum, as many rows of the commoner class as
    the rarer one has. A stratum with one class weighs nothing.
    """
    _, stratum = np.unique(strata, return_inverse=True)
    label = adverse.astype(int)
    counts = np.zeros((stratum.max() + 1, 2))
    np.add.at(counts, (stratum, label), 1)
    weights: Array = counts.min(axis=1)[stratum] / counts[stratum, label]
    return weights


def auroc_within(adverse: Array, scores: Array, strata: Array) -> float:
    """AUROC over pairs from the same stratum, each stratum weighted as in `matched_weights`."""
    from scipy.stats import rankdata

    aurocs, weights = [], []
    for stratum in np.unique(strata):
        label = adverse[strata == stratum]
        high, low = label.sum(), (~label).sum()
        if high and low:
            ranks = rankdata(scores[strata == stratum])[label]
            aurocs.append((ranks.mean() - (high + 1) / 2) / low)
            weights.append(min(high, low))
    return float(np.average(aurocs, weights=weights))


def interval_by_group(measure: Callable[[Array], float], groups: Array) -> tuple[float, float]:
    """A 95% bootstrap interval for a measure of row numbers. Related rows are drawn together."""
    from scipy.stats import bootstrap

    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.unique(groups[order], return_index=True)[1][1:])
    low, high = bootstrap(
        [np.arange(len(members))],
        lambda drawn: measure(np.concatenate([members[group] for group in drawn])),
        n_resamples=1000,
        method="percentile",
        vectorized=False,
        rng=np.random.default_rng(0),
    ).confidence_interval
    return float(low), float(high)
