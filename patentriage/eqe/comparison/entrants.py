"""A model's sittings with all that is measured of them, and two models statement by statement."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from patentriage.eqe.law import figures
from patentriage.eqe.law.figures import CitationFigures
from patentriage.eqe.law.library import Law
from patentriage.eqe.scoring.measures import Measures, by_paper, measure, rightness
from patentriage.eqe.scoring.reliability import Reliability, reliability
from patentriage.eqe.scoring.sitting import Sitting
from patentriage.stats.proportions import holm, sign_test

Key = tuple[str, str]  # of a statement: its paper and its number


@dataclass(frozen=True)
class Entrant:
    """One setup, or one answer sheet, with all its sittings."""

    label: str
    sittings: list[Sitting]
    law: Law  # to check its citations against
    overlap: dict[str, float] = field(default_factory=dict)

    @cached_property
    def total(self) -> Measures:
        return measure(self.sittings)

    @cached_property
    def repeats(self) -> dict[str, list[Sitting]]:
        return dict(sorted(by_paper(self.sittings).items()))

    @cached_property
    def papers(self) -> dict[str, Measures]:
        return {name: measure(sittings) for name, sittings in self.repeats.items()}

    @cached_property
    def right(self) -> dict[Key, float]:
        return rightness(self.sittings)

    @cached_property
    def reliability(self) -> Reliability | None:
        return reliability(self.sittings)

    @cached_property
    def cited_in(self) -> dict[str, CitationFigures]:
        """By paper. Empty if nothing was justified."""
        if not any(s.to(one).justification for s in self.sittings for one in s.statements):
            return {}
        return {
            name: sum(map(self._cited, repeats), CitationFigures())
            for name, repeats in self.repeats.items()
        }

    @cached_property
    def citations(self) -> CitationFigures | None:
        return sum(self.cited_in.values(), CitationFigures()) if self.cited_in else None

    def _cited(self, sitting: Sitting) -> CitationFigures:
        said = {s.id: sitting.to(s).justification for s in sitting.statements}
        return figures.measure(sitting.paper, said, self.law)


@dataclass(frozen=True)
class Duel:
    """Two entrants, on statements that both were given."""

    first: str
    second: str
    statements: int
    first_accuracy: float
    second_accuracy: float
    wins: int  # statements on which the first did better
    losses: int
    p: float  # adjusted for the number of duels that were judged together

    @property
    def lead(self) -> float:
        return self.first_accuracy - self.second_accuracy


def shared(one: Entrant, other: Entrant) -> list[Key]:
    return [key for key in one.right if key in other.right]


def duels(bouts: Iterable[tuple[Entrant, Entrant, Sequence[Key]]]) -> list[Duel]:
    """A bout with no statements is left out."""
    tallies = []
    for one, other, keys in bouts:
        if gaps := [one.right[key] - other.right[key] for key in keys]:
            first, second = (fmean(entrant.right[key] for key in keys) for entrant in (one, other))
            wins, losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
            tallies.append((one.label, other.label, len(gaps), first, second, wins, losses))
    p_values = holm([sign_test(wins, losses) for *_, wins, losses in tallies])
    return [Duel(*tally, p) for tally, p in zip(tallies, p_values, strict=True)]
