"""The tables about a language model's sample."""

from eval_suite.analysis.methods import Figures
from eval_suite.report.numbers import count, p_value, percent, points, span, threshold
from eval_suite.report.tables import SPLITS, Table, columns, randomisation
from patentriage.llm.budget import dollars

DUEL = "Classifier|With the LLM|Gain|Wins|Losses"


def _duel(row: Figures) -> list[str]:
    return [
        *(percent(row["before"]), percent(row["after"]), points(row["gain"])),
        *(count(row["wins"]), count(row["losses"])),
    ]


def comparison(llm: Figures) -> Table:
    def runs(m: Figures) -> str:
        spread = f" ± {100 * m['spread']:.1f}" if m.get("spread") is not None else ""
        return percent(m.get("mean")) + spread

    rows = [
        [
            *(name, percent(m["accuracy"]), span(m["accuracy_interval"]), runs(m)),
            *(percent(m[part]["accuracy"]) for part in ("confident", "uncertain")),
            percent(m.get("no_verdict")),
        ]
        for name, m in llm["methods"].items()
    ]
    headings = "Method|Accuracy|95% interval|Mean ± SD of runs|Confident|Uncertain|No verdict"
    note = (
        f"Accuracy is by the majority of {len(llm['methods']['Full triage']['runs'])} run(s). With "
        "no verdict, full triage keeps the classifier's label, and the others count as wrong."
    )
    return Table("On the same sample", columns(headings), rows, note)


def escalated(llm: Figures, study: Figures) -> Table:
    sent, published = llm["escalated"], []
    for split in SPLITS:
        before, after = (
            study[split]["methods"][m]["uncertain"] for m in ("Classifier", "Full triage")
        )
        cells = [percent(before), percent(after), points(after - before), *"---"]
        published.append([f"Uncertain cases, {split}", *cells])
    rows = [[f"{sent['n']:,} uncertain cases", *_duel(sent), p_value(sent["p"])]]
    return Table("Wins and losses of escalation", columns(f"|{DUEL}|p"), rows, "", published)


def ablations(llm: Figures, study: Figures) -> Table:
    rows = [
        [
            f"{a['variant'].replace('-', ' ').capitalize()}; evidence: {a['evidence'].lower()}",
            *_duel(a),
            p_value(a["p_holm"]),
            *(percent(a["overall"][part]["f1"]) for part in ("favourable", "adverse")),
            percent(a["no_verdict"]),
        ]
        for a in llm["ablations"]
    ]
    published = [
        [name, "-", "-", points(gain), *"------"]
        for name, gain in study["random"]["ablation_gains"].items()
    ]
    headings = columns(f"Design|{DUEL}|p, adjusted|F1, favourable|F1, adverse|No verdict")
    note = (
        "The first run of each, on the uncertain cases; F1 is for the whole sample. The study's "
        "gains are over all its cases with a confidence below 0.85."
    )
    return Table("Prompt and evidence", headings, rows, note, published)


def sweep(llm: Figures) -> Table:
    rows = [
        [
            threshold(row["threshold"]) if row["threshold"] else "Send all",
            *(percent(row["accuracy"]), count(row["calls"]), percent(row["call_rate"])),
            "unknown" if row["cost_per_1000"] is None else dollars(row["cost_per_1000"]),
        ]
        for row in llm["sweep"]
    ]
    headings = columns("Threshold|Accuracy|Ideas sent|Call rate|Cost of 1,000 ideas")
    note = "The cost is of one call for each idea sent; a vote of three costs three times as much."
    return Table("Accuracy against cost", headings, rows, note)


def routing(llm: Figures) -> Table:
    r = llm["routing"]
    rate = percent(r["call_rate"])
    rows = [
        ["Classifier only", percent(r["classifier"]), percent(0)],
        [
            "Random, mean ± SD",
            f"{percent(r['random_mean'])} ± {100 * r['random_spread']:.1f}",
            rate,
        ],
        ["Random, best trial", percent(r["random_best"]), rate],
        ["By confidence", percent(r["confidence"]), rate],
        ["Oracle, which knows the outcomes", percent(r["oracle"]), f"at most {rate}"],
    ]
    note = (
        f"Confidence gains {points(r['gain_over_random'])} over random routing (95% bootstrap "
        f"interval {span(r['gain_interval'], points)}). {randomisation(r['randomisation'])}"
    )
    return Table("Which cases to send", columns("Routing|Accuracy|Call rate"), rows, note)


def fields(llm: Figures, kind: str) -> Table:
    rows = [[f["name"], count(f["n"]), *_duel(f), p_value(f["p_holm"])] for f in llm["fields"]]
    note = "" if rows else "No field has enough rows in the sample."
    return Table(f"Escalation by {kind}", columns(f"|Rows|{DUEL}|p, adjusted"), rows, note)
