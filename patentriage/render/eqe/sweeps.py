"""Experiments in the terminal, and as records."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from patentriage.eqe.comparison.entrants import Entrant
from patentriage.eqe.comparison.experiments import FACTORS, Contrast
from patentriage.render.console import console, print_json, table
from patentriage.render.eqe import results, wording
from patentriage.render.eqe.wording import share, span
from patentriage.render.escape import plain

LEGEND = (
    "Change and p are against the first row, statement by statement. Reliability: how often a "
    "repeat gives the commonest verdict."
)


def record(contrast: Contrast) -> dict[str, Any]:
    levels = []
    for level, entrant in contrast.levels.items():
        figures, duel = results.figures(entrant), contrast.against_reference.get(entrant.label)
        named = {"level": figures.pop("llm"), "value": level.value}
        levels.append(named | figures | {"paired": duel and asdict(duel)})
    return {
        "factor": contrast.factor,
        "llm": contrast.subject,
        "exams": list(contrast.reference.repeats),
        "levels": levels,
        "by_kind": {kind: asdict(duel) for kind, duel in contrast.by_kind.items()},
    }


def print_sweep(
    entrants: Sequence[Entrant], contrasts: Sequence[Contrast], output_format: str
) -> None:
    if output_format == "json":
        runs = list(map(results.figures, entrants))
        print_json({"runs": runs, "experiments": list(map(record, contrasts))})
        return
    rows = (
        [e.label, e.total.statements, share(e.total.accuracy), span(e.total.interval)]
        for e in entrants
    )
    console().print(table(["Setup", "Statements", "Accuracy", "95% interval"], rows), "")
    print_contrasts(contrasts)


def print_contrasts(contrasts: Sequence[Contrast]) -> None:
    screen = console()
    for contrast in contrasts:
        screen.print(plain(f"{FACTORS[contrast.factor]}: {contrast.subject}"), style="bold")
        screen.print(plain(wording.scope(contrast.reference)))
        rows = [_row(contrast, entrant) for entrant in contrast.levels.values()]
        filled = [key for key in rows[0] if any(row[key] != wording.NOTHING for row in rows)]
        screen.print(table(filled, ([row[key] for key in filled] for row in rows)))
        if contrast.by_kind:
            kinds = (
                [
                    f"{kind} ({duel.statements})",
                    share(duel.second_accuracy),
                    share(duel.first_accuracy),
                    f"+{duel.wins} -{duel.losses}",
                    wording.p_value(duel.p),
                    wording.finding(duel),
                ]
                for kind, duel in contrast.by_kind.items()
            )
            screen.print(table(["Kind", "Plain", "Grounded", "Pairs", "p", "Effect"], kinds))
        notes = wording.footnotes(contrast.levels.values())
        screen.print(plain("".join(f"{note}\n" for note in notes)))
    if contrasts:
        screen.print(LEGEND, end="\n\n")


def _row(contrast: Contrast, entrant: Entrant) -> dict[str, object]:
    m, duel = entrant.total, contrast.against_reference.get(entrant.label)
    return {
        "": entrant.label,
        "Accuracy": f"{share(m.accuracy)} ({span(m.interval)})",
        "Unanswered": m.unanswered,
        "Change": wording.lead(duel) if duel else wording.NOTHING,
        "p": wording.p_value(duel.p) if duel else wording.NOTHING,
        "Reliability": wording.steadiness(entrant),
        "Invented": wording.invented(entrant) if contrast.by_kind else wording.NOTHING,
    }
