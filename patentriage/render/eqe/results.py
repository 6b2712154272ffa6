"""The marks of a run or of an answer sheet."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from patentriage.eqe.comparison.boards import Entrant
from patentriage.eqe.scoring.measures import Measures
from patentriage.eqe.scoring.overlap import METRICS
from patentriage.eqe.scoring.sitting import Sitting
from patentriage.render.console import console, notice, print_json, table
from patentriage.render.eqe import wording
from patentriage.render.eqe.papers import identity
from patentriage.render.eqe.wording import share, span
from patentriage.render.escape import plain


def record(entrant: Entrant) -> dict[str, Any]:
    papers = [
        {
            "year": identity(repeats[0].paper),
            **asdict(entrant.papers[name]),
            "pass_mark": repeats[0].paper.pass_mark,
            "repeats": [
                {
                    "marks": sitting.marks,
                    "passed": sitting.passed,
                    "answers": {s.id: sitting.to(s).answer for s in sitting.statements},
                }
                for sitting in repeats
            ],
        }
        for name, repeats in entrant.repeats.items()
    ]
    return {"llm": entrant.label, **asdict(entrant.total), **entrant.overlap, "papers": papers}


def print_results(
    entrants: Sequence[Entrant], output_format: str, folders: Sequence[Sequence[Path]] = ()
) -> None:
    """In JSON, one model is an object and several are an array."""
    if output_format == "json":
        records = list(map(record, entrants))
        for result, paths in zip(records, folders, strict=False):
            result["runs"] = list(map(str, paths))
        print_json(records[0] if len(records) == 1 else records)
        return
    for entrant in entrants:
        _print_entrant(entrant)
    if paths := [path for some in folders for path in some]:
        notice(f"Prompts and replies: {paths[0] if len(paths) == 1 else paths[0].parent}")
        notice("To compare runs: patentriage eqe report")


def _print_entrant(entrant: Entrant) -> None:
    screen, total = console(), entrant.total
    screen.print(plain(entrant.label), style="bold")
    rows = [_row(name, measures) for name, measures in entrant.papers.items()]
    if len(rows) > 1:
        rows.append([*_row("All", total)[:-1], ""])
    headings = ["Exam", "Accuracy", "95% interval", "Unanswered", "Marks", "Free", "Result"]
    screen.print(table(headings, rows))

    lines = [f"Guessing gives {span(total.guessing_band)} on these {total.statements} statements."]
    if total.key_true_share is not None:
        lines += [
            f"Precision {share(total.precision)}, recall {share(total.recall)}, "
            f"F1 {share(total.f1)}.",
            f"Share of TRUE: {share(total.true_share)} answered, "
            f"{share(total.key_true_share)} in the key.",
        ]
    if entrant.overlap:
        scores = (f"{METRICS[metric]} {share(value)}" for metric, value in entrant.overlap.items())
        lines.append(f"Against the examiners' reasoning: {', '.join(scores)}.")
    if total.free_marks:
        lines.append("Free marks went to every candidate, and are included in the marks.")
    if len(entrant.sittings) > len(entrant.papers):
        lines.append("Marks are the mean of the repeats. A pass means that every repeat passed.")
    screen.print("\n".join([*lines, *wording.caveats(total)]), end="\n\n")


def _row(name: str, m: Measures) -> list[object]:
    figures = [share(m.accuracy), span(m.interval), m.unanswered, wording.marks(m), m.free_marks]
    return [name, *figures, wording.result(m)]


def print_mistakes(sitting: Sitting) -> None:
    missed = [
        s
        for q in sitting.questions
        if not q.full_marks
        for s in q.statements
        if not sitting.is_right(s)
    ]
    for label, blank in (("Wrong", False), ("Unanswered", True)):
        if ids := [s.id for s in missed if (sitting.to(s).answer is None) == blank]:
            console().print(f"{label}: {' '.join(ids)}")
