"""A result in words. The terminal, the memo and the workbook all say the same."""

from patentriage.evidence.chart.model import Chart, Column, Cover
from patentriage.evidence.record import Match
from patentriage.evidence.search_terms import search_terms
from patentriage.render.verdict import group_of
from patentriage.triage.result import Basis, Result
from patentriage.triage.routing import Band

HEADLINES = {Band.HIGHER: "Higher risk", Band.UNCLEAR: "No clear signal", Band.LOWER: "Lower risk"}
NEXT_STEPS = {
    Band.LOWER: "Search and draft as usual: a low score is no clearance.",
    Band.UNCLEAR: "Do not let this score steer you. Judge the idea on a prior-art search.",
    Band.HIGHER: "Search the prior art early, and draft around what sets the idea apart: "
    "unexpected results, teaching away, fallback claims.",
}
SCALE = "0.50 means that the text tells nothing; the score is not the chance of a rejection."
NOT_ASSESSED = "Not assessed: §101 eligibility, §102 novelty, §112 support, public disclosure."


def meaning(basis: Basis, band: Band) -> str:
    goal = basis.model.goal
    if band is Band.UNCLEAR:
        return f"It resembles {goal.favourable_group} and {goal.adverse_group} applications alike."
    return f"It {goal.high if band is Band.HIGHER else goal.low}."


def meaning_of(result: Result, band: Band) -> str:
    if result.standing and result.standing.too_short:
        return "It is too short to judge: this model scores a few words high, whatever they say."
    return meaning(result.basis, band)


def held_out(basis: Basis, band: Band) -> str:
    """Empty if the bands' limits differ from one technology centre to the next."""
    model, goal = basis.model, basis.model.goal
    counts = model.held_out_counts(basis.threshold)
    favourable, adverse = counts[band]
    each = sum(count for _, count in counts.values())
    if not each or (model.tuned and model.tuned.by_centre):
        return ""
    return (
        f"Of {each:,.0f} applications of each kind, {adverse:,.0f} {goal.adverse_group} and "
        f"{favourable:,.0f} {goal.favourable_group} ones scored in this band."
    )


def standing_facts(result: Result) -> list[tuple[str, str]]:
    """How far to trust the score."""
    if not (result.band and (standing := result.standing)) or standing.too_short:
        return []
    centre, leaning = standing.centre_name, group_of(result, result.label)
    if centre and standing.threshold != result.basis.threshold:
        own = "no idea is confident" if standing.threshold is None else f"{standing.threshold:.2f}"
        centre += f", which has a threshold of its own: {own}"
    facts = {
        "Held out": "" if result.basis.model.tuned else held_out(result.basis, result.band),
        "Track record": f'It leans to "{leaning}". {standing.record}' if standing.record else "",
        "Likely centre": centre or "",
    }
    return [(label, text) for label, text in facts.items() if text]


def scored(result: Result) -> str:
    idea = result.idea
    return f"{len(idea.abstract.split()):,} words" + f' under "{idea.section}"' * bool(idea.section)


def searched(basis: Basis) -> str:
    kind = "decision" if basis.index_kind == "precedents" else "record"
    size = f"{basis.index_records:,} {kind}{'s' * (basis.index_records != 1)}"
    return f"{basis.index} ({', '.join(filter(None, [size, basis.index_dates]))})"


def nothing_close(basis: Basis) -> str:
    return f"Nothing in {searched(basis)} is close to this idea. That is no sign of novelty."


def close_matches(result: Result) -> list[Match]:
    return [match for match in result.evidence if not match.weak]


def weak_left_out(result: Result) -> str:
    weak = len(result.evidence) - len(close_matches(result))
    return f"{weak} weak match{'es' * (weak > 1)} left out." if weak else ""


def telling_columns(chart: Chart) -> list[Column]:
    """Less the references that are weak and match nothing, which only fill up a chart."""
    return [c for c in chart.columns if not c.reference.weak or any(x.match for x in c.cells)]


def chart_facts(chart: Chart) -> list[tuple[str, str]]:
    def covers(cover: Cover) -> str:
        count = f"{len(cover.features)} of {len(chart.features)} features"
        return f"{' with '.join(cover.ids)}: {count} ({_numbers(cover.features)})."

    best, pair, missing = chart.best, chart.pair, chart.not_found
    facts = [("Covers most", covers(best) if best else "No reference matches any feature.")]
    if best and len(best.features) < len(chart.features):
        facts.append(("Best pair", covers(pair) if pair else "No second reference adds a feature."))
    if not missing:
        return [*facts, ("Not found", "None: each feature has a match.")]
    which = f"Feature{'s' * (len(missing) > 1)} {_numbers(missing)}"
    among = "this record" if chart.records == 1 else f"these {chart.records:,} records"
    return [*facts, ("Not found", f"{which}, in {among}.")]


def next_searches(chart: Chart) -> list[tuple[str, str]]:
    """For each feature that was not found, what to look for."""
    queries = ((n, search_terms("", chart.features[n]).query) for n in chart.not_found)
    return [(f"Feature {n + 1}", query) for n, query in queries if query]


def _numbers(features: tuple[int, ...] | list[int]) -> str:
    return ", ".join(str(feature + 1) for feature in features)


def charted(chart: Chart) -> str:
    return chart.subject if chart.subject.startswith("claim") else f"the {chart.subject}"
