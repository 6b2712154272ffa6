"""From a need, an accuracy or a budget, to thresholds that meet it with 95% confidence."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from eval_suite.cases.scores import Scored
from eval_suite.cases.selection import Cases
from patentriage.stats.classification import share
from patentriage.stats.guarantee import ERROR, threshold_for_accuracy, threshold_for_budget
from patentriage.stats.ranking import Array
from patentriage.triage.centres import Locator
from patentriage.triage.routing import is_adverse

CENTRE_ROWS = 500  # the fewest from which a centre may get its own threshold
CENTRE_COVERAGE = 0.75  # of one common threshold's, which separate thresholds must keep
LOCATOR_ROWS = 5_000
TARGET_MENU = (0.6, 0.7, 0.8, 0.9, 0.95)
BUDGET_MENU = (0.1, 0.25, 0.5)


@dataclass(frozen=True)
class Sample(Scored):
    """Independent cases. `centres` are the likely ones, as `screen` will see them, or ""."""

    centres: Array

    @property
    def large_centres(self) -> list[str]:
        names, counts = np.unique(self.centres, return_counts=True)
        return list(map(str, names[(counts >= CENTRE_ROWS) & (names != "")]))


@dataclass(frozen=True)
class Plan:
    need: dict[str, float]
    threshold: float | None  # None: no case is confident
    by_centre: dict[str, float | None]

    def confident(self, sample: Sample) -> Array:
        limits = np.full(len(sample.risk), self.threshold or np.inf)
        for centre, threshold in self.by_centre.items():
            limits[sample.centres == centre] = threshold or np.inf
        return sample.confidence >= limits

    def figures(self, sample: Sample) -> dict[str, Any]:
        kept = self.confident(sample)
        centres = {
            centre: {"threshold": threshold, **_kept(sample, kept, sample.centres == centre)}
            for centre, threshold in self.by_centre.items()
        }
        if centres:
            rest = ~np.isin(sample.centres, list(centres))
            centres["others"] = {"threshold": self.threshold, **_kept(sample, kept, rest)}
        met = "escalation_budget" in self.need or bool(kept.any())
        everyone = _kept(sample, kept, np.ones(len(kept), bool))
        return {
            **self.need,
            "met": met,
            "threshold": self.threshold,
            **everyone,
            "centres": centres,
            # Where one outcome is rare, a fine accuracy overall can hide that it is called badly.
            "higher_risk": _kept(sample, kept, is_adverse(sample.risk)),
            "lower_risk": _kept(sample, kept, ~is_adverse(sample.risk)),
        }


def _kept(sample: Sample, kept: Array, among: Array) -> dict[str, Any]:
    return {
        "n": int(among.sum()),
        "confident": int(kept[among].sum()),
        "coverage": share(kept[among]),
        "accuracy": share(sample.right[kept & among]),
    }


def sample_of(cases: Cases) -> tuple[Sample, Locator | None]:
    """One case of each family, since relatives are no independent evidence."""
    test = cases.test.sort_values(["lot", "text"]).drop_duplicates("kin")
    rows = test.index.to_numpy()
    known = rows[cases.centres[rows] != ""][:LOCATOR_ROWS]
    locator, centres = None, np.full(len(rows), "")
    if len(set(cases.centres[known])) > 1:
        locator = Locator(cases.vectors[known], cases.centres[known])
        centres = locator.locate(cases.vectors[rows], kin=(rows, known))
    return Sample(cases.risk[rows], cases.adverse[rows], centres), locator


def for_budget(sample: Sample, budget: float) -> Plan:
    """One threshold for all centres spends the budget on the least confident cases anywhere."""
    return Plan({"escalation_budget": budget}, threshold_for_budget(sample.confidence, budget), {})


def for_accuracy(sample: Sample, target: float, by_centre: bool = False) -> Plan:
    """Large centres get their own thresholds where that leaves enough cases confident, or always
    with `by_centre`. Every threshold tried, in either plan, takes its part of one allowed error.
    """

    def fit(rows: Array, error: float) -> float | None:
        return threshold_for_accuracy(sample.confidence[rows], sample.right[rows], target, error)

    need, everyone = {"target_accuracy": target}, np.ones(len(sample.risk), bool)
    if not (large := sample.large_centres):
        return Plan(need, fit(everyone, ERROR), {})

    error = ERROR if by_centre else ERROR / 2
    each = error / (len(large) + 1)
    own = {centre: fit(sample.centres == centre, each) for centre in large}
    separate = Plan(need, fit(~np.isin(sample.centres, large), each), own)
    if by_centre:
        return separate
    common = Plan(need, fit(everyone, error), {})
    # Thin centres prove little, so separate thresholds can leave few cases confident.
    enough = separate.confident(sample).sum() > CENTRE_COVERAGE * common.confident(sample).sum()
    return separate if enough else common


def menu(sample: Sample) -> list[dict[str, Any]]:
    plans = [for_accuracy(sample, target) for target in TARGET_MENU]
    plans += [for_budget(sample, budget) for budget in BUDGET_MENU]
    return [plan.figures(sample) for plan in plans]
