"""Leaderboards: one for each part of the EPO's papers, and one for each other exam."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from patentriage.eqe.comparison import study
from patentriage.eqe.comparison.entrants import Duel, Entrant, duels, shared
from patentriage.eqe.law.library import Law
from patentriage.eqe.papers.model import Paper
from patentriage.eqe.runs.folder import Run
from patentriage.eqe.runs.setup import Setup
from patentriage.eqe.scoring.overlap import overlap
from patentriage.eqe.scoring.sitting import Sitting

TITLES = {"all": "Whole paper", "legal": "Legal part", "claims": "Claims part"}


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
        pairs = combinations(self.entrants, 2)
        return duels((one, other, shared(one, other)) for one, other in pairs)


def build(runs: Sequence[Run], law: Law, encoder: str | None) -> list[Board]:
    """Of a setup's runs on one paper, the latest that covers a board's part stands on it."""
    boards = []
    own = sorted({run.paper.name for run in runs if not run.paper.year})
    for title, part, exam in _wanted(own):
        latest: defaultdict[Setup, dict[str, list[Sitting]]] = defaultdict(dict)
        for run in runs:
            if exam == run.paper.own_name and (covering := _covering(run, part)):
                latest[run.setup][run.paper.name] = covering
        entrants = []
        for setup, papers in latest.items():
            sittings = [sitting for repeats in papers.values() for sitting in repeats]
            entrants.append(Entrant(setup.label, sittings, law, overlap(sittings, encoder)))
        entrants.sort(key=lambda entrant: (-(entrant.total.accuracy or 0), entrant.label))
        boards += [Board(title, part, entrants)] if entrants else []
    return boards


def _wanted(own: list[str]) -> Iterator[tuple[str, str, str | None]]:
    for exam in [None, *own]:
        for part, title in TITLES.items():
            yield (f"{exam}: {title.lower()}" if exam else title), part, exam


def _covering(run: Run, part: str) -> list[Sitting]:
    numbers = frozenset(question.number for question in run.paper.part(part))
    # An exam that has only this part is on the board for whole papers already.
    if not numbers or (part != "all" and len(numbers) == len(run.paper.questions)):
        return []
    return [sitting.only(numbers) for sitting in run.finished if numbers <= sitting.numbers]
