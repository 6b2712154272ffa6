"""Figures for each technology centre or, in a corpus without art units, each CPC section."""

import numpy as np

from eval_suite.analysis.baselines import cpc_levels
from eval_suite.analysis.methods import Figures
from eval_suite.cases.selection import Cases
from patentriage.stats.classification import accuracy, auroc, share
from patentriage.stats.ranking import Array
from patentriage.triage.centres import CENTRES

FEWEST_ROWS = 30
FEWEST_OF_EACH = 10  # outcome, for a field's AUROC
SMALL = "Unknown, or too small"
SECTIONS = {
    "A": "human necessities",
    "B": "operations and transport",
    "C": "chemistry and metallurgy",
    "D": "textiles and paper",
    "E": "fixed constructions",
    "F": "mechanical engineering",
    "G": "physics",
    "H": "electricity",
    "Y": "cross-cutting technologies",
}


def fields_of(cases: Cases) -> tuple[str, Array]:
    """What the rows are grouped by, and each row's group."""
    kind, names, codes = "technology centre", CENTRES, cases.centres.tolist()
    if not any(codes):
        kind, names, codes = "CPC section", SECTIONS, cpc_levels(cases.test)[0].str[0].tolist()
    return kind, np.array([f"{code} {names[code]}" if code in names else SMALL for code in codes])


def groups(fields: Array) -> dict[str, Array]:
    """The rows of each field that has enough of them, then the rest."""
    names, counts = np.unique(fields, return_counts=True)
    large = names[(counts >= FEWEST_ROWS) & (names != SMALL)].tolist()
    rest = ~np.isin(fields, large)
    return {name: fields == name for name in large} | (
        {SMALL: rest} if large and rest.any() else {}
    )


def _auroc(adverse: Array, risk: Array) -> float | None:
    enough = min(adverse.sum(), (~adverse).sum()) >= FEWEST_OF_EACH
    return auroc(adverse, risk) if enough else None


def by_field(cases: Cases) -> Figures:
    kind, fields = fields_of(cases)
    rows = [
        {
            "name": name,
            **accuracy(cases.right[among]),
            "n_adverse": int(cases.adverse[among].sum()),
            "auroc": _auroc(cases.adverse[among], cases.risk[among]),
            "adverse_recall": share(cases.right[among & cases.adverse]),
            "coverage": share(cases.confident[among]),
            "confident_accuracy": share(cases.right[among & cases.confident]),
        }
        for name, among in groups(fields).items()
    ]
    return {"kind": kind, "rows": rows}
