"""Joins the analyses into one report."""

from collections.abc import Mapping
from pathlib import Path

from eval_suite.analysis import calibration, fields, leakage, methods, routing
from eval_suite.analysis.baselines import Lessons, baseline_risks
from eval_suite.analysis.escalation import Escalations
from eval_suite.analysis.landscape import landscape
from eval_suite.analysis.methods import Figures
from eval_suite.cases.library import NEIGHBOURS, Library
from eval_suite.cases.scores import score
from eval_suite.cases.selection import Cases, load_cases
from eval_suite.llm.asking import Answers
from eval_suite.report import published
from eval_suite.report.verdict import verdict
from eval_suite.thresholds import choosing
from patentriage import __version__, storage
from patentriage.render.escape import to_json
from patentriage.triage.routing import is_adverse

FORMAT_VERSION = 1
CLASSIFIER = "Classifier"


def evaluate_to_folder(
    corpus: Path, model: Path, index: Path | None, folder: Path, device: str = "auto"
) -> Figures:
    from eval_suite.report.page import render

    report = build_report(load_cases(corpus, model, index, device), corpus.name)
    folder.mkdir(parents=True, exist_ok=True)
    storage.write_text(folder / "report.json", to_json(report, indent=2) + "\n")
    storage.write_text(folder / "report.html", render(report))
    return report


def build_report(
    cases: Cases,
    name: str,
    rivals: Mapping[str, Path] | None = None,
    answers: Answers | None = None,
    with_map: bool = True,
) -> Figures:
    """All that the page and the terminal show is drawn from this, the JSON report."""
    adverse, lessons = cases.adverse, Lessons.for_baselines(cases)
    library, neighbours_from = _library(cases, lessons)
    risks = {CLASSIFIER: cases.risk}
    for rival, folder in (rivals or {}).items():
        risks[f"Model {rival}"] = score(cases.test, folder, cases.device)
    risks |= baseline_risks(cases, lessons, library)
    compared = {
        key: methods.of_scores(risk, adverse, cases.confident) for key, risk in risks.items()
    }
    calibrated = calibration.before_and_after(cases.risk, adverse, cases.model.temperature)
    report = {
        **{key: compared[CLASSIFIER][key] for key in ("n", "auroc", "accuracy", "aurc")},
        "ece": calibrated["scaled"]["ece"],
        "leakage": leakage.check(cases),
        "corpus": _corpus(cases, name),
        "model": _model(cases),
        "methods": compared,
        "baselines": {
            "training_rows": lessons.held_apart,
            "neighbours": NEIGHBOURS,
            "neighbours_from": neighbours_from,
        },
        "pairs": methods.pairs({key: is_adverse(risk) == adverse for key, risk in risks.items()}),
        "calibration": calibrated,
        "sweep": routing.sweep(cases.right, cases.confidence),
        "confident_half": routing.confident_half(cases.right, cases.confidence),
        "fields": fields.by_field(cases),
        "thresholds": choosing.menu(choosing.sample_of(cases)[0]),
        "llm": Escalations(cases, answers).figures(risks) if answers else None,
        "published": published.DATASET_B,
        "map": landscape(cases) if with_map else None,
    }
    versions = {"format_version": FORMAT_VERSION, "patentriage": __version__}
    return {**versions, "verdict": verdict(report), **report}


def _library(cases: Cases, lessons: Lessons) -> tuple[Library, str]:
    """Court decisions and undecided ideas have no outcome rate, so the corpus may stand in."""
    if cases.index and cases.index.has_both_outcomes:
        return cases.index, "the index"
    if lessons.held_apart:
        return Library.of_rows(lessons.rows[lessons.tested :], cases.device), "those rows"
    return Library.of_rows(cases.test, cases.device), "the other test rows"


def _corpus(cases: Cases, name: str) -> Figures:
    rows = cases.corpus.rows
    parts = {split or "all decided": part for split, part in rows.groupby("split")}
    return {
        "name": name,
        "target": cases.corpus.target.name,
        "parts": {
            part: {"n": len(rows), "n_adverse": int(rows["adverse"].sum())}
            for part, rows in (parts | {"tested": cases.test}).items()
        },
        "left_out": cases.left_out,
    }


def _model(cases: Cases) -> Figures:
    model = cases.model
    return {
        "name": model.name,
        "target": model.target,
        "threshold": model.threshold,
        "by_centre": model.tuned.by_centre if model.tuned else {},
        "validation_losses": model.training.get("validation_losses", []),
    }
