"""The report as one HTML page, which loads nothing and runs nothing."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from patentriage.eqe.comparison import study
from patentriage.eqe.comparison.entrants import Entrant
from patentriage.eqe.comparison.experiments import FACTORS
from patentriage.eqe.comparison.report import Report
from patentriage.eqe.papers.model import Paper, Question
from patentriage.eqe.ratings.ledger import CRITERIA
from patentriage.eqe.runs.folder import Run
from patentriage.eqe.scoring.overlap import METRICS
from patentriage.eqe.scoring.sitting import Sitting
from patentriage.render.eqe import leaderboard, ratings, wording
from patentriage.render.pages import as_ascii, templates_in

RATES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}

Attempts = dict[str, Sitting]  # by the entrant's label


def render(report: Report) -> str:
    templates = templates_in(Path(__file__).with_name("templates"))
    templates.globals.update(
        w=wording,
        leaderboard=leaderboard,
        on_question=_on_question,
        study=study.TITLE,
        rates=RATES,
        overlaps=METRICS,
        factors=FACTORS,
        criteria=CRITERIA,
        measures=ratings.MEASURES,
    )
    exams = _attempts(report.runs)
    page = templates.get_template("report.html").render(report=report, exams=exams)
    return as_ascii(page)


def _on_question(entrant: Entrant, paper: Paper, question: Question) -> float | None:
    keys = ((paper.name, statement.id) for statement in question.statements)
    shares = [entrant.right[key] for key in keys if key in entrant.right]
    return fmean(shares) if shares else None


def _attempts(runs: Sequence[Run]) -> list[tuple[Paper, list[tuple[Question, Attempts]]]]:
    """Every question that was put, with each setup's latest answers to it."""
    papers = {run.paper.name: run.paper for run in runs}
    found: defaultdict[tuple[str, int], Attempts] = defaultdict(dict)
    for run in runs:
        for count, sitting in enumerate(run.finished, 1):
            for number in sitting.numbers:
                label = run.setup.label + f", repeat {count}" * (count > 1)
                found[run.paper.name, number][label] = sitting
    return [
        (paper, [(q, found[name, q.number]) for q in paper.questions if (name, q.number) in found])
        for name, paper in sorted(papers.items())
    ]
