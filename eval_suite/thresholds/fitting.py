"""Chooses thresholds for a need, stores them if they meet it, and gives the figures behind them."""

from pathlib import Path

from eval_suite.analysis import leakage
from eval_suite.analysis.methods import Figures
from eval_suite.cases.selection import Cases
from eval_suite.thresholds import choosing
from eval_suite.thresholds.storing import store
from patentriage.render.console import notice


def fit(
    cases: Cases,
    target: float | None,
    budget: float | None,
    by_centre: bool,
    destination: Path | None,
) -> Figures:
    """With neither a target nor a budget, there is only the menu of what could be met."""
    if cases.model.goal != cases.corpus.target:
        notice(
            f"The model measures {cases.model.goal.measures}, but here a high risk counts as right "
            f"for {cases.corpus.target.adverse_group} applications."
        )
    sample, locator = choosing.sample_of(cases)
    figures: Figures = {
        "chosen": None,
        "stored_in": None,
        "menu": choosing.menu(sample),
        "n": len(sample.risk),
        "adverse_share": float(sample.adverse.mean()),
        "left_out": cases.left_out,
        "leaks": leakage.check(cases)["findings"],
    }
    if target is not None:
        plan = choosing.for_accuracy(sample, target, by_centre)
        if not plan.by_centre and (by_centre or locator):
            notice(f"All centres share one threshold: {_why_shared(sample)}.")
    elif budget is not None:
        plan = choosing.for_budget(sample, budget)
    else:
        return figures
    figures["chosen"] = plan.figures(sample)
    if destination and figures["chosen"]["met"]:
        store(cases, sample, locator, plan, destination)
        figures["stored_in"] = str(destination)
    return figures


def _why_shared(sample: choosing.Sample) -> str:
    if sample.large_centres:
        return "their own (--by-centre) would keep too few cases confident"
    return f"by the column art_unit, none has {choosing.CENTRE_ROWS} cases"
