"""The report's plots, as SVG. Colours are from Okabe and Ito's set, for colour-blind readers."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import PercentFormatter

from eval_suite.analysis.methods import CURVE_POINTS, Figures
from patentriage.triage.routing import confidence_of
from patentriage.triage.targets import TARGETS

BLUE, RED, GREY = "#0072b2", "#d55e00", "#7a8491"
STYLE: Any = {
    "axes.prop_cycle": cycler(color=[BLUE, "#e69f00", "#009e73", "#cc79a7", RED]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "fixed",  # the same figures give the same page
    "text.parse_math": False,  # a model's name is text
}


@dataclass(frozen=True)
class Plot:
    caption: str
    source: str  # a data URL


def plot(caption: str) -> Callable[[Callable[[Any, Figures], None]], Callable[[Figures], Plot]]:
    """Turns a function that draws on axes into one that gives a Plot."""

    def decorate(draw: Callable[[Any, Figures], None]) -> Callable[[Figures], Plot]:
        @wraps(draw)
        def drawn(report: Figures) -> Plot:
            with matplotlib.rc_context(STYLE):
                figure, svg = Figure((5.4, 3.9), layout="constrained"), io.BytesIO()
                axes = figure.subplots()
                draw(axes, report)
                if axes.get_legend_handles_labels()[0]:
                    figure.legend(loc="outside upper center", ncols=3)
                figure.savefig(svg, format="svg", metadata={"Date": None})
            return Plot(
                caption, f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
            )

        return drawn

    return decorate


def _percentages(*axis: Any) -> None:
    for one in axis:
        one.set_major_formatter(PercentFormatter(1))


@plot("AUROC with its 95% interval. Grey bars never read the text, and should sit at chance.")
def aurocs(axes: Any, report: Figures) -> None:
    leaks = {f"{c['name'].capitalize()} alone": c for c in report["leakage"]["confounds"]}
    for name, method in (report["methods"] | leaks).items():
        colour = GREY if name in leaks else BLUE
        axes.plot(method["auroc_interval"], [name, name], color=colour, linewidth=2)
        axes.plot(method["auroc"], name, "o", color=colour)
    study = report["published"]["temporal"]["methods"]["Classifier"]["auroc"]
    axes.axvline(0.5, color="black", linewidth=0.8, label="Chance")
    axes.axvline(study, color=RED, linestyle=":", label="The study's classifier (published)")
    axes.set(xlabel="AUROC")
    axes.margins(y=0.15)
    axes.invert_yaxis()


@plot("Risk against coverage. A curve that rises to the right shows that confidence is useful.")
def risk_coverage(axes: Any, report: Figures) -> None:
    for name, method in report["methods"].items():
        width = 2.2 if name == "Classifier" else 1.1
        axes.plot(CURVE_POINTS, method["error_by_coverage"], label=name, linewidth=width)
    axes.axhline(
        1 - report["accuracy"], color=GREY, linestyle="--", label="Classifier, random order"
    )
    axes.set(xlabel="Share of cases kept, most confident first", ylabel="Error rate", xlim=(0, 1))
    axes.set_ylim(bottom=0)
    _percentages(axes.xaxis, axes.yaxis)


@plot("Points below the diagonal are over-confident. A larger point stands for more rows.")
def reliability(axes: Any, report: Figures) -> None:
    axes.plot([0.5, 1], [0.5, 1], color=GREY, linestyle="--", label="Perfect")
    for key, name, colour in [("raw", "Before scaling", RED), ("scaled", "After scaling", BLUE)]:
        bands = report["calibration"][key]["bands"]
        x, y, share = np.array([[b["confidence"], b["accuracy"], b["share"]] for b in bands]).T
        axes.plot(x, y, color=colour, label=name, linewidth=1.1)
        axes.scatter(x, y, 8 + 200 * share, colour, alpha=0.8, linewidths=0)
    axes.set(xlabel="Confidence", ylabel="Accuracy, outcomes weighted equally")
    _percentages(axes.yaxis)


@plot("A t-SNE map by outcome. Applications with similar text lie close together.")
def map_of_outcomes(axes: Any, report: Figures) -> None:
    x, y, adverse = (np.array(report["map"][key]) for key in ("x", "y", "adverse"))
    goal = TARGETS[report["corpus"]["target"]]
    sides = [(~adverse, goal.favourable, BLUE, "o"), (adverse, goal.adverse, RED, "^")]
    for rows, name, colour, marker in sorted(sides, key=lambda side: -side[0].sum()):
        opacity = 0.35 if rows.mean() > 0.75 else 0.75  # so that a rare outcome stands out
        axes.scatter(x[rows], y[rows], 14, colour, marker=marker, alpha=opacity, lw=0, label=name)
    axes.set_axis_off()


@plot("The same map by confidence. Its places come from the index's embedder, not the classifier.")
def map_of_confidence(axes: Any, report: Figures) -> None:
    x, y, risk = (report["map"][key] for key in ("x", "y", "risk"))
    dots = axes.scatter(x, y, 14, confidence_of(risk), cmap="viridis_r", vmin=0.5, linewidths=0)
    axes.figure.colorbar(dots, label="Confidence", shrink=0.8)
    axes.set_axis_off()


@plot("Accuracy as more cases go to the language model. Labels are thresholds.")
def accuracy_by_calls(axes: Any, report: Figures) -> None:
    sweep = report["llm"]["sweep"]
    x, y = ([row[key] for row in sweep] for key in ("call_rate", "accuracy"))
    axes.plot(x, y, "o-", label="Least confident first")
    axes.plot([0, 1], [y[0], y[-1]], color=GREY, linestyle="--", label="At random")
    labelled = -1.0
    for row in sweep[:-1]:
        if row["call_rate"] - labelled > 0.06:  # closer labels would overlap
            labelled = row["call_rate"]
            place = {"xytext": (0, 7), "textcoords": "offset points", "ha": "center"}
            axes.annotate(f"{row['threshold']:.2f}", (labelled, row["accuracy"]), **place)
    axes.set(xlabel="Share of cases sent", ylabel="Accuracy")
    axes.margins(y=0.15)
    _percentages(axes.xaxis, axes.yaxis)
