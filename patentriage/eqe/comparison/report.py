"""All that `eqe report` shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from patentriage.eqe.comparison import boards, experiments
from patentriage.eqe.comparison.boards import Board
from patentriage.eqe.comparison.experiments import Contrast
from patentriage.eqe.law import library
from patentriage.eqe.ratings import summary
from patentriage.eqe.ratings.summary import Ratings
from patentriage.eqe.runs.folder import Run
from patentriage.eqe.terms import similarity
from patentriage.eqe.terms.similarity import Similarities


@dataclass(frozen=True)
class Report:
    boards: Sequence[Board] = ()
    contrasts: Sequence[Contrast] = ()
    ratings: Ratings | None = None
    terms: Sequence[Similarities] = ()

    @property
    def is_public(self) -> bool:
        """Whether it holds results on the EPO's papers."""
        entrants = [
            *(entrant for board in self.boards for entrant in board.entrants),
            *(contrast.reference for contrast in self.contrasts),
        ]
        return any(sitting.paper.year for entrant in entrants for sitting in entrant.sittings)


def compile_report(runs: Sequence[Run], encoder: str | None) -> Report:
    law = library.load(required=False)
    return Report(
        boards.build(runs, law, encoder),
        experiments.build(runs, law),
        summary.summarise({run.path.name for run in runs}, encoder),
        similarity.stored(),
    )
