"""The tables that need no language model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from eval_suite.analysis.fields import FEWEST_OF_EACH, FEWEST_ROWS
from eval_suite.analysis.methods import Figures
from eval_suite.report.numbers import count, p_value, percent, points, score, span, threshold
from patentriage.stats.classification import RATES
from patentriage.triage.targets import TARGETS

SPLITS = ("temporal", "random")


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: list[list[str]]
    note: str = ""
    published: list[list[str]] = field(default_factory=list)  # the study's rows


def columns(headings: str) -> list[str]:
    return headings.split("|")


def rows_used(report: Figures) -> Table:
    goal, corpus = TARGETS[report["corpus"]["target"]], report["corpus"]
    rows = [
        [name.capitalize(), *map(count, (p["n"] - p["n_adverse"], p["n_adverse"], p["n"]))]
        for name, p in corpus["parts"].items()
    ]
    left_out = "; ".join(f"{n:,} ({why})" for why, n in corpus["left_out"].items())
    headings = ["", goal.favourable, goal.adverse, "Total"]
    return Table("Rows", headings, rows, left_out and f"Left out: {left_out}.")


def overlaps(report: Figures) -> Table:
    leakage = report["leakage"]
    kept = "tested all the same" if leakage["training_rows_tested"] else "left out of the test"
    found = {
        "The model's training rows": (leakage["training"], kept),
        "The corpus's other splits": (leakage["splits"], "no baseline learns from them"),
        "The index": (leakage["index"], "never retrieved"),
    }
    rows = [[name, *map(count, n.values()), done] for name, (n, done) in found.items() if n]
    note = f"{leakage['repeats']:,} tested rows are relatives of other tested rows."
    headings = columns("Test rows found in|Same text|Same family|Near-duplicate|What was done")
    return Table("Overlap", headings, rows, note)


def confounds(report: Figures) -> Table:
    rows = [
        [
            c["name"].capitalize(),
            score(c["auroc"]),
            span(c["auroc_interval"], score),
            score(c["auroc_whole_corpus"]),
            "leaks" if c["telling"] else "no leak found",
        ]
        for c in report["leakage"]["confounds"]
    ]
    note = "Cross-validated by family. Figures at or below 0.50 mean that it tells nothing."
    if not rows:
        note = "Not checked: the tested rows do not differ in filing_date, source or text_kind."
    headings = columns("This alone|AUROC, tested rows|95% interval|AUROC, whole corpus|")
    return Table("Outcome predicted without reading the text", headings, rows, note)


def comparison(report: Figures) -> Table:
    def cells(m: Figures, confident: float, uncertain: float) -> list[str]:
        shares = (m["accuracy_at_5_percent"], confident, uncertain)
        return [
            score(m["auroc"]),
            span(m.get("auroc_interval"), score),
            percent(m["accuracy"]),
            span(m.get("accuracy_interval")),
            *map(percent, shares),
            score(m.get("aurc")),
            score(m.get("selective_auroc")),
        ]

    rows = [
        [name, *cells(m, m["confident"]["accuracy"], m["uncertain"]["accuracy"])]
        for name, m in report["methods"].items()
    ]
    published = [
        [f"{name}, {split}", *cells(m, m["confident"], m["uncertain"])]
        for split in SPLITS
        for name, m in report["published"][split]["methods"].items()
    ]
    how, model = report["baselines"], report["methods"]["Classifier"]
    taught = f"from {how['training_rows']:,} other rows of the corpus"
    note = (
        f"Confident ({model['confident']['n']:,} rows) and uncertain ({model['uncertain']['n']:,}) "
        "are the classifier's routes, for every method. Top 5% is each method's own most confident "
        f"rows. The baselines learnt {taught if how['training_rows'] else 'by cross-validation'}; "
        f"the {how['neighbours']} neighbours come from {how['neighbours_from']}."
    )
    headings = "Method|AUROC|95% interval|Accuracy|95% interval|Top 5%|Confident|Uncertain|AURC"
    return Table("On the same rows", columns(f"{headings}|Selective AUROC"), rows, note, published)


def by_class(methods: Figures, target: str) -> Table:
    goal = TARGETS[target]
    parts = {"macro": "Macro", "favourable": goal.favourable, "adverse": goal.adverse}
    rates = ("precision", "recall", "F1")
    headings = ["Method", *(f"{name} {rate}" for name in parts.values() for rate in rates)]
    rows = [
        [name, *(percent(m[part][rate]) for part in parts for rate in RATES)]
        for name, m in methods.items()
    ]
    note = "Macro recall is the accuracy with both outcomes weighted equally."
    return Table("By outcome", headings, rows, note)


def pairs(duels: list[Figures]) -> Table:
    rows = [
        [
            f"{d['first']} against {d['second']}",
            *(count(d["wins"]), count(d["losses"]), points(d["gain"])),
            *(p_value(d["p"]), p_value(d["p_holm"])),
        ]
        for d in duels
    ]
    headings = columns(
        "Pair|Only the first right|Only the second right|Accuracy gain|p|p, adjusted"
    )
    note = (
        "McNemar's exact test, with Holm's adjustment for the number of pairs. Where one outcome "
        "is rare, accuracy rewards a method for ignoring it, and AUROC is the better guide."
    )
    return Table("Are the differences real?", headings, rows, note)


def epochs(report: Figures) -> Table:
    losses = enumerate(report["model"]["validation_losses"], 1)
    rows = [[str(epoch), score(loss)] for epoch, loss in losses]
    return Table("Training, as the model records it", ["Epoch", "Validation loss"], rows)


def calibration(report: Figures) -> Table:
    ours, study = report["calibration"], report["published"]
    names = {"raw": "Before scaling", "scaled": f"After (temperature {ours['temperature']:.2f})"}
    rows = [
        [name, score(ours[key]["ece"]), score(ours[key]["brier"])] for key, name in names.items()
    ]
    published = [["Before scaling, random", f"{study['random']['raw_ece']}", "-"]]
    published += [[f"After, {split}", f"{study[split]['ece']}", "-"] for split in SPLITS]
    note = (
        "ECE is the mean gap between confidence and accuracy. Guessing has a Brier score of 0.25."
    )
    return Table("Calibration error", ["", "ECE", "Brier"], rows, note, published)


def bands(report: Figures) -> Table:
    def name(start: float) -> str:
        return f"{start:.1f} to {start + 0.1:.1f}"

    def cells(key: str, start: float) -> list[str]:
        for band in report["calibration"][key]["bands"]:
            if band["from"] == start:
                return [count(band["n"]), percent(band["accuracy"]), points(band["gap"])]
        return ["0", "-", "-"]

    starts = [tenth / 10 for tenth in range(5, 10)]
    rows = [[name(start), *cells("raw", start), *cells("scaled", start)] for start in starts]
    published = [
        [f"{name(start)}, random", "-", percent(a), points(b), "-", percent(c), points(d)]
        for start, (a, b, c, d) in zip(starts, report["published"]["random"]["bands"], strict=True)
    ]
    headings = (
        "Confidence|Rows before|Accuracy before|Gap before|Rows after|Accuracy after|Gap after"
    )
    note = "A positive gap is over-confidence."
    return Table("Reliability, before and after scaling", columns(headings), rows, note, published)


def sweep(report: Figures) -> Table:
    shares = ("coverage", "confident_accuracy", "uncertain_accuracy")
    rows = [
        [threshold(row["threshold"]), count(row["confident"]), *(percent(row[s]) for s in shares)]
        for row in report["sweep"]
    ]
    headings = columns("Threshold|Confident rows|Share|Their accuracy|Accuracy of the rest")
    return Table("At each threshold", headings, rows)


def randomisation(test: Figures) -> str:
    p = f"{'= ' * (test['p'] >= 0.001)}{p_value(test['p'])}"
    return f"{test['reached']:,} of {test['trials']:,} random routings did as well (p {p})."


def confident_half(report: Figures) -> Table:
    def cells(half: Figures) -> list[str]:
        return [
            percent(half["accuracy"]),
            points(half["gain"]),
            span(half["gain_interval"], points),
        ]

    half = report["confident_half"]
    return Table(
        "Confidence against random routing",
        columns("Rows kept|Accuracy|Gain over all rows|95% bootstrap interval"),
        [[f"The most confident {half['coverage']:.0%}", *cells(half)]],
        randomisation(half["randomisation"]),
        [
            [f"50%, {split}", *cells(report["published"][split]["confident_half"])]
            for split in SPLITS
        ],
    )


def need(plan: Figures) -> str:
    if "target_accuracy" in plan:
        return f"Confident cases at least {100 * plan['target_accuracy']:g}% right"
    return f"At most {100 * plan['escalation_budget']:g}% of cases uncertain"


def thresholds(plans: list[Figures]) -> Table:
    rows = [
        [
            need(plan),
            "by centre" if plan["centres"] else threshold(plan["threshold"]),
            *(percent(plan["coverage"]), percent(plan["accuracy"])),
        ]
        if plan["met"]
        else [need(plan), "cannot be met", "-", "-"]
        for plan in plans
    ]
    note = (
        "Each row holds, on its own, with 95% confidence for ideas like these, in this mix of "
        "outcomes. The command “patentriage thresholds” stores one with the model."
    )
    return Table("What you can ask for", columns("Need|Threshold|Confident|Right"), rows, note)


def plan_by_centre(plan: Figures) -> Table:
    def cells(part: Figures) -> list[str]:
        return [count(part["n"]), percent(part["coverage"]), percent(part["accuracy"])]

    rows = [[name, threshold(c["threshold"]), *cells(c)] for name, c in plan["centres"].items()]
    rows.append(["All", "" if rows else threshold(plan["threshold"]), *cells(plan)])
    rows += [[f"  {side} risk", "", *cells(plan[f"{side}_risk"])] for side in ("lower", "higher")]
    return Table("Thresholds", columns("Likely centre|Threshold|Cases|Confident|Right"), rows)


def fields(report: Figures) -> Table:
    adverse, kind = TARGETS[report["corpus"]["target"]].adverse, report["fields"]["kind"]
    rows = [
        [
            *(f["name"], count(f["n"]), count(f["n_adverse"]), score(f["auroc"])),
            *(percent(f["accuracy"]), span(f["accuracy_interval"])),
            *(percent(f[key]) for key in ("adverse_recall", "coverage", "confident_accuracy")),
        ]
        for f in report["fields"]["rows"]
    ]
    note = "The rows name no art units, so CPC sections stand in. " * (kind == "CPC section")
    note += f"An AUROC needs {FEWEST_OF_EACH} rows of each outcome."
    if not rows:
        note = f"No field has {FEWEST_ROWS} rows. This needs the column art_unit, or main_cpc."
    headings = (
        f"|Rows|{adverse}|AUROC|Accuracy|95% interval|{adverse} recall|Confident|Their accuracy"
    )
    return Table(f"By {kind}", columns(headings), rows, note)
