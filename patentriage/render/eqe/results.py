"""The marks of a run or of an answer sheet."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from patentriage.eqe.comparison.entrants import Entrant
from patentriage.eqe.law import library
from patentriage.eqe.runs.examination import Examination
from patentriage.eqe.scoring.measures import Measures
from patentriage.eqe.scoring.overlap import METRICS
from patentriage.eqe.scoring.sitting import Sitting
from patentriage.render.console import console, print_json, table
from patentriage.render.eqe import wording
from patentriage.render.eqe.papers import identity
from patentriage.render.eqe.wording import share, span
from patentriage.render.escape import plain

SHOWN = 8  # invented citations; the page and the JSON have them all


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
    return {**figures(entrant), "papers": papers}


def figures(entrant: Entrant) -> dict[str, Any]:
    """Without a law to look them up in, citations cannot be called invented."""
    checked = {"checked": bool(entrant.law.editions)}
    return {
        "llm": entrant.label,
        **asdict(entrant.total),
        **entrant.overlap,
        "reliability": entrant.reliability and asdict(entrant.reliability),
        "citations": entrant.citations and entrant.citations.to_json() | checked,
    }


def print_examinations(examinations: Sequence[Examination], output_format: str) -> None:
    law = library.load(required=False)
    entrants = [Entrant(e.setup.label, e.sittings(), law) for e in examinations]
    folders = [[str(run.path) for run in examination.runs] for examination in examinations]
    print_results(entrants, output_format, folders)


def print_results(
    entrants: Sequence[Entrant], output_format: str, folders: Sequence[list[str]] = ()
) -> None:
    """In JSON, one model is an object and several are an array."""
    if output_format == "json":
        records = list(map(record, entrants))
        for result, paths in zip(records, folders, strict=False):
            result["runs"] = paths
        print_json(records[0] if len(records) == 1 else records)
        return
    for entrant in entrants:
        _print_entrant(entrant)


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
    if steady := entrant.reliability:
        lines.append(
            f"Repeats agree with their commonest verdict: {share(steady.agreement)} "
            f"({span(steady.interval)})."
        )
    lines += _citations(entrant)
    if total.free_marks:
        lines.append("Free marks went to every candidate, and are included in the marks.")
    if len(entrant.sittings) > len(entrant.papers):
        lines.append("Marks are the mean of the repeats. A pass means that every repeat passed.")
    screen.print("\n".join([*lines, *wording.caveats(total)]), end="\n\n")


def _citations(entrant: Entrant) -> list[str]:
    if not (cited := entrant.citations):
        return []
    if not cited.cited:
        return ["It cites no provision."]
    lines = [f"Citations: {cited.cited}. {wording.NO_LAW}"]
    if entrant.law.editions:
        counts = f"{cited.exist} exist, {cited.invented} invented, {cited.unknown} cannot be judged"
        lines = [f"Citations: {counts}."]
    if invented := wording.inventions(entrant):
        more = f", and {len(invented) - SHOWN} more" * (len(invented) > SHOWN)
        lines.append(plain(f"Invented: {', '.join(invented[:SHOWN])}{more}."))
    if cited.recall is not None:
        lines.append(
            f"It cites {cited.shared} of the {cited.by_examiners} provisions that the examiners "
            f"cite ({share(cited.recall)})."
        )
    return lines


def _row(name: str, m: Measures) -> list[object]:
    cells = [share(m.accuracy), span(m.interval), m.unanswered, wording.marks(m), m.free_marks]
    return [name, *cells, wording.result(m)]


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
