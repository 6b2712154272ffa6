"""The whole report: in the terminal, as a record, or as a page."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from patentriage.eqe.comparison import study
from patentriage.eqe.comparison.report import Report
from patentriage.render.console import console, notice
from patentriage.render.eqe import heat, leaderboard, page, ratings, sweeps, wording
from patentriage.render.escape import to_json
from patentriage.render.output import open_output


def record(report: Report) -> dict[str, Any]:
    return {
        "boards": list(map(leaderboard.record, report.boards)),
        "experiments": list(map(sweeps.record, report.contrasts)),
        "ratings": report.ratings and asdict(report.ratings),
        "terms": list(map(asdict, report.terms)),
        "published_in": study.TITLE,
        "note": wording.SEEN_BEFORE,
    }


def print_report(report: Report) -> None:
    screen = console()
    for board in report.boards:
        leaderboard.print_board(board)
    if report.boards:
        entrants = (entrant for board in report.boards for entrant in board.entrants)
        unchecked = any(e.citations and e.citations.cited and not e.law.editions for e in entrants)
        screen.print(leaderboard.LEGEND + f" {wording.NO_LAW}" * unchecked, end="\n\n")
    sweeps.print_contrasts(report.contrasts)
    if report.ratings:
        ratings.print_ratings(report.ratings)
    heat.print_terms(report.terms)
    if report.is_public:
        screen.print(wording.SEEN_BEFORE)


def write(
    report: Report, as_record: Callable[[], object], output_format: str, output: Path | None
) -> None:
    """The page or the record. Beside tables, only if there is a file for it."""
    if output_format == "table" and not output:
        return
    is_json = output_format == "json" or (
        output_format == "table" and output and output.suffix.lower() == ".json"
    )
    with open_output(output, output_format) as file:
        print(to_json(as_record(), 2) if is_json else page.render(report), file=file)
    if output:
        notice(f"Wrote {output}")
