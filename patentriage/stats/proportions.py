"""How sure a share of right answers is, and whether two such shares differ."""

from collections.abc import Sequence

CONFIDENCE = 0.95


def wilson_interval(share: float, n: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(round(share * n), n).proportion_ci(CONFIDENCE, method="wilson")
    return float(low), float(high)


def guessing_band(chance: float, n: int) -> tuple[float, float]:
    """The shares of right answers between which n guesses stay, 19 times in 20."""
    from scipy.stats import binom

    low, high = binom.interval(CONFIDENCE, n, chance)
    return float(low) / n, float(high) / n


def sign_test(wins: int, losses: int) -> float:
    """Two-sided p for paired results. On right-or-wrong pairs this is McNemar's exact test."""
    from scipy.stats import binomtest

    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised to allow for how many comparisons were made."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, i in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[i] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[i]))
    return adjusted
