"""Leaderboards: one for each part of the EPO's papers, and one for each other exam."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from patentriage.eqe.comparison import study
from patentriage.eqe.papers.model import Paper
from patentriage.eqe.runs.folder import Run
from patentriage.eqe.runs.setup import Setup
from patentriage.eqe.scoring.measures import Measures, by_paper, measure, rightness
from patentriage.eqe.scoring.overlap import overlap
from patentriage.eqe.scoring.sitting import Sitting
from patentriage.stats.proportions import holm, sign_test

TITLES = {"all": "Whole paper", "legal": "Legal part", "claims": "Claims part"}


@dataclass(frozen=True)
class Entrant:
    """One setup, or one answer sheet, with all its sittings."""

    label: str
    sittings: list[Sitting]
    overlap: dict[str, float]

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
    def right(self) -> dict[tuple[str, str], float]:
        return rightness(self.sittings)


@dataclass(frozen=True)
class Duel:
    """Two entrants, on the statements that both were given."""

    first: str
    second: str
    statements: int
    wins: int  # statements on which the first did better
    losses: int
    p: float  # adjusted for the number of pairs on the board


@dataclass(frozen=True)
class Board:
    title: str
    part: str
    entrants: list[Entrant]  # best first

    @cached_property
    def papers(self) -> dict[str, Paper]:
        return dict(
            sorted({s.paper.name: s.paper for e in self.entrants for s in e.sittings}.items())
        )

    @property
    def is_public(self) -> bool:
        return any(paper.year for paper in self.papers.values())

    @property
    def is_uneven(self) -> bool:
        return any(entrant.papers.keys() != self.papers.keys() for entrant in self.entrants)

    @cached_property
    def published(self) -> list[study.Published]:
        return study.beside(self.part, list(self.papers)) if self.is_public else []

    @cached_property
    def duels(self) -> list[Duel]:
        tallies = []
        for one, other in combinations(self.entrants, 2):
            gaps = [one.right[key] - other.right[key] for key in one.right.keys() & other.right]
            if gaps:
                wins, losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
                tallies.append((one.label, other.label, len(gaps), wins, losses))
        p_values = holm([sign_test(wins, losses) for *_, wins, losses in tallies])
        return [Duel(*tally, p) for tally, p in zip(tallies, p_values, strict=True)]


def build(runs: Sequence[Run], encoder: str | None) -> tuple[list[Board], list[Run]]:
    """The boards, and the runs that are unfinished. Those sittings would rank too low."""
    finished, unfinished = [], []
    for run in runs:
        sittings = run.sittings()
        finished.append((run, [sitting for sitting in sittings if not sitting.missing_replies]))
        unfinished += [run] if any(sitting.missing_replies for sitting in sittings) else []

    boards = []
    own = sorted({run.paper.name for run in runs if not run.paper.year})
    for title, part, exam in _wanted(own):
        latest: defaultdict[Setup, dict[str, list[Sitting]]] = defaultdict(dict)
        for run, sittings in finished:
            covering = list(filter(None, (sitting.only(part) for sitting in sittings)))
            if (
                covering
                and not _is_whole(run.paper, part)
                and exam == (None if run.paper.year else run.paper.name)
            ):
                latest[run.setup][run.paper.name] = covering
        entrants = []
        for setup, papers in latest.items():
            sittings = [sitting for repeats in papers.values() for sitting in repeats]
            entrants.append(Entrant(setup.label, sittings, overlap(sittings, encoder)))
        entrants.sort(key=lambda entrant: (-(entrant.total.accuracy or 0), entrant.label))
        boards += [Board(title, part, entrants)] if entrants else []
    return boards, unfinished


def _wanted(own: list[str]) -> Iterator[tuple[str, str, str | None]]:
    for exam in [None, *own]:
        for part, title in TITLES.items():
            yield (f"{exam}: {title.lower()}" if exam else title), part, exam


def _is_whole(paper: Paper, part: str) -> bool:
    """An exam that has only this part is on the board for whole papers already."""
    return part != "all" and len(paper.part(part)) == len(paper.questions)
