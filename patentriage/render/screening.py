"""Screening results for people: a page for one idea, a list for a portfolio."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from textwrap import fill, shorten
from typing import TextIO

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from patentriage.render.console import console
from patentriage.render.escape import plain
from patentriage.render.evidence import PRECEDENTS_CAVEAT, evidence_table, name, outcome
from patentriage.render.verdict import CAVEAT, verdict_facts
from patentriage.triage.result import Basis, Result
from patentriage.triage.routing import Band

MAX_WIDTH = 100
HEADLINES = {
    Band.LOWER: ("LOWER RISK", "bold green"),
    Band.UNCLEAR: ("NO CLEAR SIGNAL", "bold yellow"),
    Band.HIGHER: ("HIGHER RISK", "bold red"),
}
NEXT_STEPS = {
    Band.LOWER: "Search and draft as usual: a low score is no clearance.",
    Band.UNCLEAR: "Do not let this score steer you. Judge the idea on a prior-art search.",
    Band.HIGHER: "Search the prior art early, and draft around what sets the idea apart: "
    "unexpected results, teaching away, fallback claims.",
}
SCALE = "0.50 means that the text tells nothing; the score is not the chance of a rejection."
NOT_ASSESSED = "Not assessed: §101 eligibility, §102 novelty, §112 support, public disclosure."


def write_table(results: Iterable[Result], out: TextIO) -> None:
    screen = console(out)
    screen.width = min(screen.width, MAX_WIDTH)
    results = iter(results)
    first = list(islice(results, 2))
    if len(first) > 1:
        _portfolio(screen, chain(first, results))
    elif first[0].band:
        _page(screen, first[0], first[0].band)


def _page(screen: Console, result: Result, band: Band) -> None:
    basis, idea = result.basis, result.idea
    headline, style = HEADLINES[band]
    score = f"   risk {result.risk:.2f}, {result.route}"
    facts = [
        ("Result", Text.assemble((headline, style), score)),
        ("", f"{_meaning(basis, band)} {SCALE}"),
        ("Held out", _held_out(basis, band)),
        *((label, plain(text)) for label, text in verdict_facts(result)),
        ("Next", NEXT_STEPS[band]),
        *(("Note", plain(text)) for text in (*result.notes, result.error) if text),
    ]
    screen.print(plain(idea.title or shorten(idea.abstract, 200)), style="bold")
    screen.print(plain(f"{idea.id}, {len(idea.abstract.split()):,} words scored\n"), style="dim")
    screen.print(_labelled(facts), "")
    if basis.index:
        _evidence(screen, result)
    _footer(screen, basis, result.referred_to, bool(result.verification))


def _evidence(screen: Console, result: Result) -> None:
    basis = result.basis
    close = [match for match in result.evidence if not match.weak]
    precedents = basis.index_kind == "precedents"
    searched = plain(
        f"{basis.index} ({basis.index_records:,} {'decisions' if precedents else 'records'})"
    )
    if not close:
        screen.print(f"Nothing in {searched} is close to this idea. That is no sign of novelty.\n")
        return
    screen.print(f"Closest in {searched}", style="bold")
    screen.print(evidence_table(close))
    if weak := len(result.evidence) - len(close):
        screen.print(f"{weak} weak match{'es' if weak > 1 else ''} left out.", style="dim")
    if precedents:
        screen.print(PRECEDENTS_CAVEAT, style="dim")
    screen.print()


def _portfolio(screen: Console, results: Iterable[Result]) -> None:
    """Rows are printed as they arrive, so their columns are fixed, not measured."""
    bands: Counter[Band | None] = Counter()
    referred_to, verified = None, False
    screen.print(f"{'Risk':6}{'Band':9}{'Route':11}Idea", style="bold")
    for result in results:
        bands[result.band] += 1
        referred_to = referred_to or result.referred_to
        verified = verified or bool(result.verification)
        _row(screen, result)

    basis = result.basis
    summary = [
        (
            f"{bands[band]:,} {band}",
            f"{_meaning(basis, band)} {_held_out(basis, band)} {NEXT_STEPS[band]}",
        )
        for band in reversed(Band)
        if bands[band]
    ]
    if bands[None]:
        summary.append((f"{bands[None]:,} failed", "Not scored, for the reasons above."))
    screen.print("", _labelled(summary), "", f"A risk of {SCALE}")
    if basis.index:
        screen.print(plain(f"Under each idea: close records in {basis.index}, if any."))
        if basis.index_kind == "precedents":
            screen.print(PRECEDENTS_CAVEAT)
    _footer(screen, basis, referred_to, verified)


def _row(screen: Console, result: Result) -> None:
    band, idea, indent = result.band, result.idea, " " * 26
    start = f"{result.risk:<6.2f}{band:9}{result.route:11}" if band else f"{'-':6}{'error':20}"
    details = [
        f"~ {name(match)} ({outcome(match)}, {match.similarity:.2f})"
        for match in result.evidence
        if not match.weak
    ]
    details += [f"> {label}: {text}" for label, text in verdict_facts(result)]
    details += [f"! {text}" for text in (*result.notes, result.error) if text]
    lines = [
        fill(plain(text), screen.width, initial_indent=indent, subsequent_indent=f"{indent}  ")
        for text in (f"{idea.id}  {idea.title[:200]}", *details)
    ]
    style = HEADLINES[band][1] if band and band is not Band.UNCLEAR else ""
    screen.print(Text.assemble((start, style), "\n".join(lines)[len(start) :]), soft_wrap=True)


def _meaning(basis: Basis, band: Band) -> str:
    goal = basis.model.goal
    if band is Band.UNCLEAR:
        return f"It resembles {goal.favourable_group} and {goal.adverse_group} applications alike."
    return f"It {goal.high if band is Band.HIGHER else goal.low}."


def _held_out(basis: Basis, band: Band) -> str:
    counts, goal = basis.model.held_out_counts(basis.threshold), basis.model.goal
    favourable, adverse = counts[band]
    each = sum(count for _, count in counts.values())
    return (
        f"Of {each:,.0f} applications of each kind, {adverse:,.0f} {goal.adverse_group} and "
        f"{favourable:,.0f} {goal.favourable_group} ones scored in this band."
    )


def _labelled(rows: Iterable[tuple[str, RenderableType]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def _footer(screen: Console, basis: Basis, referred_to: str | None, verified: bool) -> None:
    screen.print(plain(basis.model.summary))
    screen.print(NOT_ASSESSED)
    if verified:
        screen.print(CAVEAT)
    sent = "Nothing was sent."
    if referred_to:
        sent = f"Referred to {referred_to}: `patentriage audit` lists what was sent."
    screen.print(plain(f"Scored on this machine ({basis.provider}). {sent}"), style="dim")
