"""The ways of asking that are compared, and the evidence that each shows."""

from dataclasses import dataclass

import numpy as np

from eval_suite.cases.scores import search_texts
from eval_suite.cases.selection import Cases
from patentriage.evidence.index import Index
from patentriage.evidence.record import ADVERSE, FAVOURABLE, Match
from patentriage.stats.ranking import Array
from patentriage.triage.verifier import Variant

TRIAGE, BLANK_SLATE = "Full triage", "Blank slate"
ZERO_SHOT, NO_CLASSIFIER = "Zero-shot", "Retrieval, no classifier"
EVIDENCE = {
    "natural": "Natural top 3",
    "wide": "Natural top 6",
    "balanced": "Balanced 3 + 3",
    "adverse": "Rejected only, top 3",
}


@dataclass(frozen=True)
class Design:
    variant: Variant
    evidence: str  # a key of EVIDENCE, or "none"
    runs: int = 1


def designs(main: str, available: list[str], runs: int) -> dict[str, Design]:
    """The baselines are asked in every run, and the ablations once."""
    chosen = {TRIAGE: Design(Variant.VERIFY, main, runs)}
    chosen[ZERO_SHOT] = Design(Variant.ZERO_SHOT, main, runs)
    if main != "none":
        chosen[NO_CLASSIFIER] = Design(Variant.NO_CLASSIFIER, main, runs)
    chosen[BLANK_SLATE] = Design(Variant.BLANK_SLATE, main)
    others = (kind for kind in available if kind != main)
    return chosen | {EVIDENCE[kind]: Design(Variant.VERIFY, kind) for kind in others}


def sample_rows(cases: Cases, size: int) -> Array:
    """Each outcome in turn, while it lasts. A larger sample holds every smaller one."""
    test = cases.test.sort_values(["lot", "text"]).drop_duplicates("kin")
    turn = test.groupby("adverse").cumcount()
    return np.asarray(turn.sort_values(kind="stable").index[:size])


def evidence_for(cases: Cases, row: int, index: Index, search: str) -> dict[str, list[Match]]:
    """Each kind of evidence that the index can give, without the row itself or its kin."""
    assert cases.index
    records = cases.index.records
    kin = set(records["id"][records["kin"] == cases.test["kin"][row]])
    query = cases.vectors[[row]]
    texts = search_texts(cases.test.iloc[[row]]) if search == "hybrid" else []

    def strangers(found: list[list[Match]]) -> list[Match]:
        return [match for match in found[0] if match.record.id not in kin]

    nearest = strangers(index.natural(query, 6 + len(kin), texts))
    evidence = {"natural": nearest[:3], "wide": nearest[:6]}
    if all(index.manifest.statuses.keys() & set(side) for side in (FAVOURABLE, ADVERSE)):
        both = strangers(index.balanced(query, 2 * (3 + len(kin)), texts))
        good, bad = ([m for m in both if m.record.status in s][:3] for s in (FAVOURABLE, ADVERSE))
        evidence |= {"balanced": [m for m in both if m in good + bad], "adverse": bad}
    return evidence
