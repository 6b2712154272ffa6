"""What the figures come to, for a reader who is no statistician."""

from collections.abc import Iterator

from eval_suite.analysis.methods import Figures
from eval_suite.cases.selection import OVERLAPS
from model_export.corpus.table import left_out
from patentriage.triage.targets import TARGETS

FEWEST_OF_EACH = 30
GRADES = {
    0.80: "The model tells the two outcomes apart well. It still does not replace a search.",
    0.65: "The model has a modest signal: let it choose what to read first, not what to file.",
    0.00: "The model has only a weak signal: take its score as a hint, and no more.",
}


def verdict(report: Figures) -> Figures:
    points = [*_skill(report), *_routing(report), *_language_model(report), *_cautions(report)]
    return {"headline": _headline(report), "leaks": list(_leaks(report)), "points": points}


def _headline(report: Figures) -> str:
    tested, leaky = report["corpus"]["parts"]["tested"], report["leakage"]["leaky"]
    rarer = min(tested["n_adverse"], tested["n"] - tested["n_adverse"])
    no_signal = report["methods"]["Classifier"]["auroc_interval"][0] <= 0.5
    if leaky:
        return "This evaluation is leaky: do not rely on its figures."
    if rarer < FEWEST_OF_EACH:
        return f"There are too few cases to tell: one outcome has only {rarer}."
    if no_signal:
        return "The model is not shown to beat a coin toss here. Do not let it steer decisions."
    return next(words for least, words in GRADES.items() if report["auroc"] >= least)


def _leaks(report: Figures) -> Iterator[str]:
    yield from report["leakage"]["findings"]
    if (within := report["leakage"]["auroc_within_confounds"]) and within["auroc"] is not None:
        same = " and ".join(", ".join(within["same"]).rsplit(", ", 1))
        yield (
            f"Among the {within['n']:,} rows that can be compared within the same {same}, the "
            f"model's AUROC is {within['auroc']:.2f}."
        )


def _skill(report: Figures) -> Iterator[str]:
    goal, model = TARGETS[report["corpus"]["target"]], report["methods"]["Classifier"]
    adverse, (low, high) = report["corpus"]["parts"]["tested"]["n_adverse"], model["auroc_interval"]
    yield (
        f"Given one {goal.adverse_group} and one {goal.favourable_group} application, it scored "
        f"the {goal.adverse_group} one higher {100 * model['auroc']:.0f} times in 100 (plausibly "
        f"{100 * low:.0f} to {100 * high:.0f}). A coin toss gets 50."
    )
    simple = {name: m["auroc"] for name, m in report["methods"].items() if name != "Classifier"}
    best = max(simple, key=simple.__getitem__)
    yield f"The best other method ({best}) gets {100 * simple[best]:.0f} such pairs in 100 right."
    commoner = goal.adverse_group if 2 * adverse > model["n"] else goal.favourable_group
    yield (
        f"It labelled {model['accuracy']:.0%} of {model['n']:,} applications rightly: "
        f"{model['adverse']['recall']:.0%} of the {adverse:,} {goal.adverse_group} ones and "
        f"{model['favourable']['recall']:.0%} of the others. Always answering “{commoner}” gets "
        f"{max(adverse, model['n'] - adverse) / model['n']:.0%}."
    )
    if model["adverse"]["recall"]:
        yield (
            f"Of those that it labelled {goal.adverse_group}, {model['adverse']['precision']:.0%} "
            f"were, against {adverse / model['n']:.0%} of all."
        )


def _routing(report: Figures) -> Iterator[str]:
    sure, unsure = (report["methods"]["Classifier"][part] for part in ("confident", "uncertain"))
    if not sure["n"]:
        yield "It was confident about none of them."
        return
    rest = f", against {unsure['accuracy']:.0%} of the rest" if unsure["n"] else ""
    yield (
        f"It was confident about {sure['n']:,} ({sure['n'] / report['n']:.0%}), and right about "
        f"{sure['accuracy']:.0%} of those{rest}."
    )


def _language_model(report: Figures) -> Iterator[str]:
    if not (llm := report["llm"]):
        return
    if llm["incomplete"]:
        yield f"{llm['incomplete']:,} sampled rows lack replies, and are left out."
    if llm["n"] and (sent := llm["escalated"])["n"]:
        unread = llm["methods"]["Full triage"]["no_verdict"]
        yield (
            f"On {sent['n']:,} uncertain cases, {llm['llm']} put {sent['wins']:,} right and spoilt "
            f"{sent['losses']:,}, a difference that chance "
            f"{'is unlikely to' if sent['p'] < 0.05 else 'could'} explain."
            + (f" {unread:.0%} of its replies gave no verdict." if unread else "")
        )


def _cautions(report: Figures) -> Iterator[str]:
    leakage, model, corpus = report["leakage"], report["model"], report["corpus"]
    if not leakage["training_rows_tested"] and (seen := sum(leakage["training"].values())):
        yield f"{seen:,} rows were left out: the model was trained on them or their relatives."
    if unused := {why: n for why, n in corpus["left_out"].items() if why not in OVERLAPS.values()}:
        yield left_out(unused)
    if shared := sum(leakage["splits"].values()):
        yield f"The splits overlap: {shared:,} test rows have a copy or relative in another split."
    if indexed := sum((leakage["index"] or {}).values()):
        yield f"{indexed:,} test rows have a copy or relative in the index, and never retrieve it."
    if not leakage["training_rows_known"]:
        yield "The model does not record what it was trained on, so it may have seen these rows."
    if used := leakage["threshold_rows"]:
        yield (
            f"Its thresholds were chosen on {used:,} of these rows, so the accuracy of confident "
            "cases is a little flattering."
        )
    if model["target"] != corpus["target"]:
        yield (
            f"The model measures {TARGETS[model['target']].measures}, while this corpus marks "
            f"{TARGETS[corpus['target']].adverse_group} applications."
        )
