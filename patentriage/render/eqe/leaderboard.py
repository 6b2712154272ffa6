"""Leaderboards in the terminal, and as records."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any

from patentriage.eqe.comparison import study
from patentriage.eqe.comparison.boards import Board, Entrant
from patentriage.eqe.scoring.overlap import METRICS
from patentriage.render.console import console, table
from patentriage.render.eqe import results, wording
from patentriage.render.eqe.wording import share, span
from patentriage.render.escape import plain


def record(boards: Sequence[Board]) -> dict[str, Any]:
    return {
        "boards": [
            {
                "title": board.title,
                "part": board.part,
                "leaderboard": list(map(results.record, board.entrants)),
                "paired": list(map(asdict, board.duels)),
                "published": list(map(asdict, board.published)),
            }
            for board in boards
        ],
        "published_in": study.TITLE,
        "note": wording.SEEN_BEFORE,
    }


def against_next(board: Board) -> dict[str, str]:
    """For each entrant, the p-value of its lead over the one below."""
    p = {(duel.first, duel.second): wording.p_value(duel.p) for duel in board.duels}
    labels = [*(entrant.label for entrant in board.entrants), ""]
    return {pair[0]: p.get(pair, wording.NOTHING) for pair in pairwise(labels)}


def print_boards(boards: Sequence[Board]) -> None:
    screen = console()
    for board in boards:
        screen.print(plain(f"{board.title} ({', '.join(board.papers)})"), style="bold")
        p, ranked = against_next(board), list(enumerate(board.entrants, 1))
        screen.print(
            table(
                ["#", "Model", "Accuracy", "95% interval", "Guessing", "p"],
                (
                    [
                        rank,
                        e.label,
                        share(e.total.accuracy),
                        span(e.total.interval),
                        span(e.total.guessing_band),
                        p[e.label],
                    ]
                    for rank, e in ranked
                ),
            )
        )
        screen.print(
            table(
                [
                    "#",
                    "Marks",
                    "Free",
                    "Passed",
                    "Unanswered",
                    "Prec.",
                    "Recall",
                    "F1",
                    "TRUE",
                    "Cost",
                ],
                (
                    [
                        rank,
                        wording.marks(m),
                        m.free_marks,
                        passes(board.entrants[rank - 1]),
                        m.unanswered,
                        *map(share, (m.precision, m.recall, m.f1, m.true_share)),
                        wording.cost(m.cost),
                    ]
                    for rank, m in ((rank, e.total) for rank, e in ranked)
                ),
            )
        )
        if metrics := [key for key in METRICS if any(key in e.overlap for e in board.entrants)]:
            rows = (
                [rank, *(share(e.overlap[key]) for key in metrics)]
                for rank, e in ranked
                if e.overlap
            )
            screen.print(table(["#", *(METRICS[key] for key in metrics)], rows))
        notes = [f"#{rank} {note}" for rank, e in ranked for note in wording.caveats(e.total)]
        notes += [wording.UNEVEN] * board.is_uneven + _published(board)
        screen.print("".join(f"{note}\n" for note in notes))
    screen.print("p: paired test against the next row. TRUE: share of the verdicts given.")
    if any(board.is_public for board in boards):
        screen.print(wording.SEEN_BEFORE)


def passes(entrant: Entrant) -> str:
    verdicts = [s.passed for s in entrant.sittings if s.passed is not None]
    return f"{sum(verdicts)} of {len(verdicts)}" if verdicts else wording.NOTHING


def _published(board: Board) -> list[str]:
    by_model: dict[str, list[str]] = {}
    for row in board.published:
        by_model.setdefault(row.model, []).append(f"{share(row.figures['accuracy'])} ({row.years})")
    lines = [f"  {model}: {', '.join(figures)}" for model, figures in by_model.items()]
    return ["Accuracy published in the study, not measured here:", *lines] if lines else []
