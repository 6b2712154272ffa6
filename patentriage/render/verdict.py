"""A language model's verdict, in words."""

from patentriage.triage.result import Result

CAVEAT = (
    "A verdict is a language model's second look, not an opinion of counsel. In the study that "
    "this tool follows, Claude's verdicts on uncertain ideas were right 56% of the time."
)


def group_of(result: Result, label: str | None) -> str:
    goal = result.basis.model.goal
    return goal.adverse_group if label == goal.adverse else goal.favourable_group


def verdict_facts(result: Result) -> list[tuple[str, str]]:
    """Labelled lines; none for an idea that was not verified."""
    if (verdict := result.verification) is None:
        return []
    group = group_of(result, verdict.label)
    stance = "upholds" if verdict.label == result.label else "overrides"
    votes = f", {verdict.votes.count(verdict.label)} of {len(verdict.votes)} votes"
    facts = {
        "Verdict": f"{verdict.label}: closer to {group} applications. {verdict.llm} {stance} the "
        f"classifier ({verdict.confidence} confidence{votes if len(verdict.votes) > 1 else ''}).",
        "Reasoning": verdict.reasoning,
        "Relies on": ", ".join(verdict.cites),
        "Warning": "It cites what it was not supplied, and may have invented: "
        + ", ".join(verdict.unknown_cites)
        if verdict.unknown_cites
        else "",
    }
    return [(label, text) for label, text in facts.items() if text]
