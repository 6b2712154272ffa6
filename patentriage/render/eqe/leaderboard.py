"""A leaderboard in the terminal, and as a record."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

from patentriage.eqe.comparison.boards import Board
from patentriage.eqe.comparison.entrants import Entrant
from patentriage.eqe.scoring.overlap import METRICS
from patentriage.render.console import console, table
from patentriage.render.eqe import results, wording
from patentriage.render.eqe.wording import share, span
from patentriage.render.escape import plain

LEGEND = (
    "p: paired test against the next row. TRUE: share of the verdicts given. Agreed: share of the "
    "examiners' provisions that it cites."
)


def record(board: Board) -> dict[str, Any]:
    return {
        "title": board.title,
        "part": board.part,
        "leaderboard": list(map(results.record, board.entrants)),
        "paired": list(map(asdict, board.duels)),
        "published": list(map(asdict, board.published)),
    }


def against_next(board: Board) -> dict[str, str]:
    """For each entrant, the p-value of its lead over the one below."""
    p = {(duel.first, duel.second): wording.p_value(duel.p) for duel in board.duels}
    labels = [*(entrant.label for entrant in board.entrants), ""]
    return {pair[0]: p.get(pair, wording.NOTHING) for pair in pairwise(labels)}


def passes(entrant: Entrant) -> str:
    verdicts = [s.passed for s in entrant.sittings if s.passed is not None]
    return f"{sum(verdicts)} of {len(verdicts)}" if verdicts else wording.NOTHING


def print_board(board: Board) -> None:
    screen, p = console(), against_next(board)
    screen.print(plain(f"{board.title} ({', '.join(board.papers)})"), style="bold")
    metrics = [key for key in METRICS if any(key in e.overlap for e in board.entrants)]
    ranked = list(enumerate(board.entrants, 1))
    for rows in (
        [{"#": rank} | _accuracy(e) | {"p": p[e.label]} for rank, e in ranked],
        [{"#": rank} | _marks(e) for rank, e in ranked],
        [{"#": rank} | _justifications(e, metrics) for rank, e in ranked if e.citations],
    ):
        if rows:
            screen.print(table(list(rows[0]), (list(row.values()) for row in rows)))

    lines = wording.footnotes(board.entrants, ranked=True)
    lines += [wording.UNEVEN] * board.is_uneven + _published(board)
    screen.print(plain("".join(f"{line}\n" for line in lines)))


def _accuracy(entrant: Entrant) -> dict[str, object]:
    m = entrant.total
    return {
        "Model": entrant.label,
        "Accuracy": share(m.accuracy),
        "95% interval": span(m.interval),
        "Guessing": span(m.guessing_band),
    }


def _marks(entrant: Entrant) -> dict[str, object]:
    m = entrant.total
    return {
        "Marks": wording.marks(m),
        "Free": m.free_marks,
        "Passed": passes(entrant),
        "Unanswered": m.unanswered,
        "Prec.": share(m.precision),
        "Recall": share(m.recall),
        "F1": share(m.f1),
        "TRUE": share(m.true_share),
        "Cost": wording.cost(m.cost),
    }


def _justifications(entrant: Entrant, metrics: list[str]) -> dict[str, object]:
    return {
        **{METRICS[key]: share(entrant.overlap.get(key)) for key in metrics},
        "Invented citations": wording.invented(entrant),
        "Agreed": share(entrant.citations.recall if entrant.citations else None),
    }


def _published(board: Board) -> list[str]:
    by_model: dict[str, list[str]] = {}
    for row in board.published:
        by_model.setdefault(row.model, []).append(f"{share(row.figures['accuracy'])} ({row.years})")
    lines = [f"  {model}: {', '.join(figures)}" for model, figures in by_model.items()]
    return ["Accuracy published in the study, not measured here:", *lines] if lines else []
