"""The report as one HTML page, which loads nothing and runs nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from eval_suite.analysis.methods import Figures
from eval_suite.report import llm_tables, plots, published, tables
from eval_suite.report.plots import Plot
from eval_suite.report.tables import Table
from eval_suite.report.terminal import beside_the_study, subject
from patentriage.render.pages import as_ascii, templates_in

NO_LLM = (
    "No language model was asked, and nothing left this machine. With --llm and --escalate, a "
    "sample shows what escalation gains and costs."
)


@dataclass(frozen=True)
class Section:
    title: str
    lead: str
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)


def render(report: Figures) -> str:
    templates = templates_in(Path(__file__).parent)
    page = templates.get_template("page.html").render(
        report=report,
        subject=subject(report),
        summary=beside_the_study(report),
        sections=list(_sections(report)),
        study=published,
    )
    return as_ascii(page)


def _sections(report: Figures) -> Iterator[Section]:
    yield Section(
        "Leakage",
        "A test flatters a model that has met its rows, or that can guess an outcome from where "
        "and when a record was made.",
        [tables.rows_used(report), tables.overlaps(report), tables.confounds(report)],
    )
    yield Section(
        "Against simple methods",
        "AUROC is how often an adverse application scores above a favourable one; 0.50 is chance. "
        "AURC is the mean height of the curve, and lower is better. Selective AUROC is how often a "
        "right answer is more confident than a wrong one.",
        [
            tables.comparison(report),
            tables.by_class(report["methods"], report["corpus"]["target"]),
            tables.pairs(report["pairs"]),
            tables.epochs(report),
        ],
        [plots.aurocs(report), plots.risk_coverage(report)],
    )
    yield Section(
        "Calibration",
        "Is a confidence of 0.8 right 8 times in 10? Both outcomes weigh equally here, as the risk "
        "assumes.",
        [tables.calibration(report), tables.bands(report)],
        [plots.reliability(report)],
    )
    yield Section(
        "Thresholds",
        "A higher threshold leaves fewer cases confident, and should make them right more often.",
        [
            tables.thresholds(report["thresholds"]),
            tables.sweep(report),
            tables.confident_half(report),
        ],
    )
    maps = [plots.map_of_outcomes, plots.map_of_confidence] if report["map"] else []
    yield Section(
        "Technology",
        "Where the model does well, and where it does not.",
        [tables.fields(report)],
        [draw(report) for draw in maps],
    )
    yield _language_model(report)


def _language_model(report: Figures) -> Section:
    if not (llm := report["llm"]):
        return Section("Language model", NO_LLM)
    lead = (
        f"{llm['llm']} replied for a sample of {llm['n']:,} rows, {llm['n_adverse']:,} of them "
        f"adverse. It may have met them in its own training. {' '.join(llm['notes'])}"
    )
    if not llm["n"]:
        return Section("Language model", lead)
    parts = [
        llm_tables.comparison(llm),
        llm_tables.escalated(llm, report["published"]),
        llm_tables.ablations(llm, report["published"]),
        llm_tables.sweep(llm),
        llm_tables.routing(llm),
        llm_tables.fields(llm, report["fields"]["kind"]),
        tables.by_class(llm["methods"], report["corpus"]["target"]),
        tables.pairs(llm["pairs"]),
    ]
    return Section("Language model", lead, parts, [plots.accuracy_by_calls(report)])
