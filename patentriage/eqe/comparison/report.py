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
    runs: Sequence[Run] = ()  # those with a finished sitting, oldest first
    boards: Sequence[Board] = ()
    contrasts: Sequence[Contrast] = ()
    ratings: Ratings | None = None
    terms: Sequence[Similarities] = ()

    @property
    def is_public(self) -> bool:
        """Whether it holds results on the EPO's papers."""
        return any(run.paper.year for run in self.runs)


def compile_report(runs: Sequence[Run], encoder: str | None) -> Report:
    law = library.load(required=False)
    return Report(
        [run for run in runs if run.finished],
        boards.build(runs, law, encoder),
        experiments.build(runs, law),
        summary.summarise({run.path.name for run in runs}, encoder),
        similarity.stored(),
    )
