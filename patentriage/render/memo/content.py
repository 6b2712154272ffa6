"""What a memo says, for a reader who has never seen this tool."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime

from patentriage import __version__
from patentriage.evidence.record import Match
from patentriage.render import wording
from patentriage.render.evidence import PRECEDENTS_CAVEAT, name, outcome
from patentriage.render.links import public_link
from patentriage.render.memo.chart import chart_overview, chart_passages
from patentriage.render.memo.parts import Banner, Cell, Facts, Grid, Heading, Part, Text
from patentriage.render.verdict import CAVEAT, group_of, verdict_facts
from patentriage.triage.result import Basis, Result
from patentriage.triage.routing import Band

LEGEND = "Confidential"
TITLE = "Screening memorandum"
PORTFOLIO_TITLE = "Portfolio screening"
SEARCHES = {"hybrid": "by meaning and keywords", "dense": "by meaning alone"}
_DETAILS = {"filing_date": "Filed", "publication_date": "Published", "mpep": "MPEP"}


def today() -> str:
    return f"{date.today():%B} {date.today().day}, {date.today().year}"


def memo(result: Result) -> Iterator[Part]:
    """The whole memo on one idea."""
    subject = [("Idea", result.idea.title or "Untitled"), ("Source", result.idea.id)]
    yield Facts([*subject, ("Date", today())])
    yield Heading("Result")
    yield from _result(result)
    yield Heading("What the result means, and does not")
    yield Facts(limits([result]))
    yield from _findings(result)
    yield Heading("For the file")
    yield Facts(for_the_file([result]))
    if result.chart and wording.telling_columns(result.chart):
        yield Heading("Appendix: the passages behind the chart")
        yield from chart_passages(result.chart)


def entry(result: Result) -> Iterator[Part]:
    """One idea of a portfolio, whose common matter is said once."""
    yield from _result(result)
    yield from _findings(result)
    if result.chart and wording.telling_columns(result.chart):
        yield Heading("The passages behind the chart")
        yield from chart_passages(result.chart)


def by_band(results: Sequence[Result]) -> dict[Band | None, list[Result]]:
    """The highest risk first, and what was not scored last."""
    ranked = sorted(results, key=lambda result: -(result.risk or 0))
    groups = {band: [r for r in ranked if r.band is band] for band in (*wording.HEADLINES, None)}
    return {band: group for band, group in groups.items() if group}


def band_name(band: Band | None) -> str:
    return wording.HEADLINES[band] if band else "Not scored"


def band_summary(basis: Basis, band: Band | None) -> str:
    if not band:
        return "Each has its reason beside it."
    meaning = wording.meaning(basis, band).replace("It ", "Each ", 1)
    return " ".join(
        filter(None, [meaning, wording.held_out(basis, band), wording.NEXT_STEPS[band]])
    )


def second_look(result: Result) -> str:
    """A few words for a list, where a language model has given a verdict."""
    if not (verdict := result.verification):
        return ""
    return f"Second look: closer to {group_of(result, verdict.label)} applications."


def findable(result: Result) -> str:
    """The words by which a portfolio is filtered."""
    idea, centre = result.idea, result.standing and result.standing.centre
    references = map(name, wording.close_matches(result))
    words = [idea.id, idea.title, idea.abstract, centre or "", second_look(result), *references]
    return " ".join(words).lower()


def limits(results: Sequence[Result]) -> list[tuple[str, str]]:
    goal = results[0].basis.model.goal
    return [
        (
            "The score is",
            "A statistical model's reading of the title and a short text. On a scale from 0 to 1, "
            f"it measures {goal.measures}. At 0.50 the text tells nothing either way.",
        ),
        (
            "It is not",
            "The chance of a rejection, a prior-art search or a legal opinion. Obviousness turns "
            "on the claims, the prior art, the level of skill and objective evidence, and the "
            "score weighs none of them.",
        ),
        ("Not assessed", wording.NOT_ASSESSED.partition(": ")[2]),
    ]


def for_the_file(results: Sequence[Result]) -> list[tuple[str, str]]:
    basis = results[0].basis
    threshold = results[0].threshold if len(results) == 1 else basis.threshold
    bands = "None, so no result counts as clear."
    if threshold is not None:
        bands = f"Lower risk up to {1 - threshold:.3g}; higher risk from {threshold:.3g}."
    if any(result.band and result.threshold != threshold for result in results):
        bands += " Some technology centres have limits of their own."
    index = "None. No reference was looked up or shown."
    if basis.index:
        index = f"{wording.searched(basis)}, as of {basis.index_updated[:10]}, "
        index += f"searched {SEARCHES[basis.search]}."
    sent = "Nothing. All processing was on the preparer's computer."
    if referred := [result.referred_to for result in results if result.referred_to]:
        count = "The idea was" if len(results) == 1 else f"{len(referred):,} of the ideas were"
        sent = f"{count} referred to {referred[0]}. The preparer's audit log lists each transfer."
    made = datetime.now().astimezone()
    return [
        # The summary may end by naming a command, which is nothing to a client.
        ("Model", re.sub(r"; `[^;]*\.$", ".", basis.model.summary)),
        ("Bands", bands),
        ("Index", index),
        ("Sent out", sent),
        ("Prepared", f"{made:%Y-%m-%d %H:%M %Z}, with patentriage {__version__}."),
    ]


def _result(result: Result) -> Iterator[Part]:
    facts = wording.standing_facts(result)
    if band := result.band:
        headline = f"{wording.HEADLINES[band]}: score {result.risk:.2f}"
        meaning = wording.meaning_of(result, band).replace("It ", "The text ", 1)
        yield Banner(
            band,
            headline,
            f"{meaning} {second_look(result)}".strip(),
        )
        facts.insert(0, ("Next step", wording.NEXT_STEPS[band]))
    yield Facts(facts + [("Note", text) for text in (*result.notes, result.error) if text])


def _findings(result: Result) -> Iterator[Part]:
    if not result.band:
        return
    yield Heading("The text that was scored")
    yield Text(result.idea.abstract, "quote")
    yield Text(f"{'The title, and ' * bool(result.idea.title)}{wording.scored(result)}.", "quiet")
    if result.chart:
        yield Heading(f"Feature chart of {wording.charted(result.chart)}")
        yield from chart_overview(result.chart, result.basis)
    if result.basis.index:
        yield from _evidence(result)
    if verdict := verdict_facts(result):
        yield Heading("A language model's second look")
        yield Facts(verdict)
        yield Text(CAVEAT, "quiet")
    searches = [("Whole idea", result.terms.query)] if result.terms and result.terms.query else []
    if searches := searches + (wording.next_searches(result.chart) if result.chart else []):
        yield Heading("What to search next")
        yield Facts(searches)


def _evidence(result: Result) -> Iterator[Part]:
    basis, close = result.basis, wording.close_matches(result)
    precedents = basis.index_kind == "precedents"
    yield Heading("Similar decisions" if precedents else "Closest records")
    if not close:
        yield Text(wording.nothing_close(basis))
        return
    outcomes = any(match.record.status for match in close)
    columns = [("Record", 25.0), ("Subject", 50), *[("Outcome", 13)] * outcomes, ("Similarity", 12)]
    rows = [
        [
            *_record(match, basis),
            *[Cell.of(outcome(match))] * outcomes,
            Cell.of(f"{match.similarity:.2f}"),
        ]
        for match in close
    ]
    yield Grid(columns, rows)
    notes = [
        f"From {wording.searched(basis)}, ranked {SEARCHES[basis.search]}.",
        wording.weak_left_out(result),
    ]
    notes.append(PRECEDENTS_CAVEAT if precedents else "A similar record need not be prior art.")
    yield Text(" ".join(filter(None, notes)), "quiet")


def _record(match: Match, basis: Basis) -> tuple[Cell, Cell]:
    record, facts = match.record, match.record.details
    about = [
        *(facts.get(key, "") for key in ("citation", "applicant")),
        *(f"{word} {facts[key]}" for key, word in _DETAILS.items() if key in facts),
        f"Also {', '.join(match.duplicates)}" * bool(match.duplicates),
    ]
    summary = facts.get("rationale") or _opening(record.abstract)
    return (
        Cell.of(
            Text(name(match), "strong", public_link(record, basis)),
            *(Text(line, "quiet") for line in about),
        ),
        Cell.of(record.title, Text(summary, "quiet")),
    )


def _opening(abstract: str) -> str:
    words = abstract.split()
    return " ".join(words[:45]) + " …" * (len(words) > 45)
