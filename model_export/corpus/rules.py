"""The label rules, and what else decides which applications a corpus takes.

A rule is SQL over an application's filing and rejections. It gives a status, or the reason why
there is none.
"""

from dataclasses import dataclass
from pathlib import Path

from patentriage.errors import UserError
from patentriage.triage.targets import TARGETS, Target

LICENCES = (
    "Copies of HUPD state different licences: CC BY 4.0, CC BY-SA 4.0 and CC BY-NC-SA 4.0. The "
    "last forbids commercial use, so settle which applies before you rely on the result in paid "
    "work or pass it on. Office actions are public USPTO records."
)

# The rejections on record end on 11 July 2017. A case still open at the end of that year had
# time to draw one that is not on record, so it cannot be called free of them.
_UNSEEN = "WHEN closed > DATE '2017-12-31' THEN 'decided after the rejections on record end'"
_UNDECIDED = """
    WHEN decision = 'PENDING' THEN 'pending'
    WHEN coalesce(decision, '') NOT IN ('ACCEPTED', 'REJECTED') THEN 'no outcome on record'"""


@dataclass(frozen=True)
class Rule:
    target: Target
    sql: str
    meaning: str
    share: float  # of a year's filings that a balanced corpus keeps, roughly

    @property
    def needs_oard(self) -> bool:
        return "under_103" in self.sql


RULES = {
    "study": Rule(
        TARGETS["rejected_103"],
        f"""CASE {_UNDECIDED}
            WHEN decision = 'REJECTED' THEN CASE
                WHEN NOT under_103 THEN 'abandoned with no §103 rejection on record'
                WHEN under_102 THEN 'abandoned with a §102 rejection too'
                ELSE 'REJECTED_103' END
            WHEN under_103 THEN 'granted after a §103 rejection'
            {_UNSEEN}
            ELSE 'GRANTED' END""",
        "granted without a §103 rejection, against abandoned after a §103 rejection and no §102",
        0.12,
    ),
    "any-103": Rule(
        TARGETS["any_103"],
        f"""CASE WHEN under_103 THEN 'REJECTED_103' {_UNDECIDED}
            WHEN decision = 'REJECTED' AND actions = 0 THEN 'abandoned with no action on record'
            {_UNSEEN}
            ELSE 'NO_103' END""",
        "examined without a §103 rejection, against rejected under §103, whatever came of it",
        0.3,
    ),
    "not-granted": Rule(
        TARGETS["not_granted"],
        f"CASE {_UNDECIDED} WHEN decision = 'ACCEPTED' THEN 'GRANTED' ELSE 'NOT_GRANTED' END",
        "granted, against abandoned on any ground",
        0.5,
    ),
}


@dataclass(frozen=True)
class Order:
    """What `corpus build` is asked for."""

    labels: str
    years: tuple[int, ...]
    size: int | None
    split: str
    seed: int
    oa_text: bool
    oard: Path | None

    def __post_init__(self) -> None:
        first, last = (2008, 2016) if self.rule.needs_oard else (2004, 2018)
        if not first <= self.years[0] <= self.years[-1] <= last:
            raise UserError(f"With these labels, the filing years run from {first} to {last}.")
        if self.split == "time" and len(self.years) == 1:
            raise UserError("A split by time needs two filing years. Or add --split random.")
        if self.oa_text and not self.rule.needs_oard:
            raise UserError("--oa-text needs §103 labels, to know which applications to ask for.")

    @property
    def rule(self) -> Rule:
        return RULES[self.labels]

    def pairs_from(self, year: int) -> int | None:
        """How many rows of each outcome that year should give. None is as many as it has."""
        if self.size is None:
            return None
        share = 1 / len(self.years)
        if self.split == "time":
            share = 0.2 if year == self.years[-1] else 0.8 / (len(self.years) - 1)
        return max(round(self.size * share / 2), 1)

    @property
    def about(self) -> str:
        sources = "the Harvard USPTO Patent Dataset (HUPD; Suzgun and others, 2022)"
        if self.rule.needs_oard:
            sources += " and the USPTO's Office Action Research Dataset (OARD)"
        split = f"The {self.years[-1]} filings are the test" if self.split == "time" else ""
        return (
            f"US applications filed in {', '.join(map(str, self.years))}, from {sources}: "
            f"{self.rule.meaning}. {split or 'Families are split at random'}. {LICENCES}"
        )
