"""The short summaries that the commands print."""

from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.table import Table as Grid

from eval_suite.analysis.methods import Figures
from eval_suite.report import tables
from eval_suite.report.numbers import count, percent, score, span
from model_export.corpus.table import left_out
from patentriage.render.console import console, table
from patentriage.render.escape import plain

MAX_WIDTH = 100


def subject(report: Figures) -> str:
    return f"Model {report['model']['name']} on {report['corpus']['name']}"


def beside_the_study(report: Figures) -> tables.Table:
    ours, study = report["methods"]["Classifier"], report["published"]["temporal"]
    theirs = study["methods"]["Classifier"]

    def accuracy(name: str, part: Figures, published: float) -> list[str]:
        return [
            name,
            percent(part["accuracy"]),
            span(part["accuracy_interval"]),
            percent(published),
        ]

    rows = [
        ["Rows", count(report["n"]), "", count(study["n"])],
        [
            "AUROC",
            score(ours["auroc"]),
            span(ours["auroc_interval"], score),
            score(theirs["auroc"]),
        ],
        accuracy("Accuracy", ours, theirs["accuracy"]),
        accuracy("Accuracy when confident", ours["confident"], theirs["confident"]),
        accuracy("Accuracy when uncertain", ours["uncertain"], theirs["uncertain"]),
        [
            "Accuracy, outcomes even",
            percent(ours["balanced_accuracy"]),
            "",
            percent(theirs["accuracy"]),
        ],
        ["Calibration error (ECE)", score(report["ece"]), "", score(study["ece"])],
        ["Mean error (AURC)", score(report["aurc"]), "", score(theirs["aurc"])],
    ]
    note = "The study's figures are for its Dataset B, temporal split, and were not measured here."
    return tables.Table("At a glance", ["", "Here", "95% interval", "Study, published"], rows, note)


def print_summary(report: Figures, out: TextIO) -> None:
    screen, verdict, summary = _screen(out), report["verdict"], beside_the_study(report)
    screen.print(plain(subject(report)), style="dim")
    screen.print(verdict["headline"], style="bold red" if verdict["leaks"] else "bold")
    if verdict["leaks"]:
        screen.print(_bullets("!", verdict["leaks"]))
    screen.print("", _bullets("-", verdict["points"]), "")
    screen.print(table(summary.headings, summary.rows))


def print_plans(figures: Figures, out: TextIO) -> None:
    """The thresholds for the user's need or, if there are none, what else can be asked for."""
    screen, plan = _screen(out), figures["chosen"]
    if plan and plan["met"]:
        screen.print(f"{tables.need(plan)}: met, with 95% confidence.\n", style="bold")
        shown = tables.plan_by_centre(plan)
    else:
        if plan:
            screen.print(f"{tables.need(plan)}: cannot be met.", style="bold red")
            screen.print("No threshold shows that with 95% confidence. Other needs:\n")
        shown = tables.thresholds(figures["menu"])
    screen.print(table(shown.headings, shown.rows), "")
    screen.print(
        f"This rests on {figures['n']:,} unrelated cases that the model never saw, "
        f"{figures['adverse_share']:.0%} of them adverse, and holds for ideas like them."
    )
    if figures["left_out"]:
        screen.print(plain(left_out(figures["left_out"])))
    if figures["leaks"]:
        screen.print("These cases are leaky, so it may not hold for new ideas:", style="bold red")
        screen.print(_bullets("!", figures["leaks"]))


def _screen(out: TextIO) -> Console:
    screen = console(out)
    screen.width = min(screen.width, MAX_WIDTH)
    return screen


def _bullets(mark: str, lines: Iterable[str]) -> Grid:
    grid = Grid.grid(padding=(0, 1))
    for line in lines:
        grid.add_row(mark, plain(line))
    return grid
