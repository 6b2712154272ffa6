"""Screening results for people: a page for one idea, a list for a portfolio."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from textwrap import fill, shorten
from typing import TextIO

from rich.console import Console
from rich.text import Text

from patentriage.render import wording
from patentriage.render.chart import print_chart
from patentriage.render.console import console, labelled
from patentriage.render.escape import plain
from patentriage.render.evidence import PRECEDENTS_CAVEAT, evidence_table, name, outcome
from patentriage.render.verdict import CAVEAT, verdict_facts
from patentriage.triage.result import Basis, Result
from patentriage.triage.routing import Band

MAX_WIDTH = 100
EXCERPT_WORDS = 15
COLOURS = {Band.LOWER: "bold green", Band.UNCLEAR: "bold yellow", Band.HIGHER: "bold red"}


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
    headline = (wording.HEADLINES[band].upper(), COLOURS[band])
    facts = [
        ("", f"{wording.meaning_of(result, band)} {wording.SCALE}"),
        *wording.standing_facts(result),
        *verdict_facts(result),
        ("Next", wording.NEXT_STEPS[band]),
        *([("Search for", result.terms.query)] if result.terms and result.terms.query else []),
        *([("Text scored", _excerpt(idea.abstract))] if idea.section or result.cut else []),
        *(("Note", text) for text in (*result.notes, result.error) if text),
    ]
    first = ("Result", Text.assemble(headline, f"   risk {result.risk:.2f}, {result.route}"))
    screen.print(plain(idea.title or shorten(idea.abstract, 200)), style="bold")
    screen.print(plain(f"{idea.id}, {wording.scored(result)} scored\n"), style="dim")
    screen.print(labelled([first, *((label, Text(plain(text))) for label, text in facts)]), "")
    if basis.index:
        _evidence(screen, result)
    if result.chart:
        print_chart(screen, result.chart)
    _footer(screen, basis, result.referred_to, bool(result.verification))


def _excerpt(text: str) -> str:
    """Enough to see where it starts and ends."""
    words = text.split()
    if len(words) > 4 * EXCERPT_WORDS:
        words = [*words[:EXCERPT_WORDS], "[...]", *words[-EXCERPT_WORDS:]]
    return f'"{" ".join(words)}"'


def _evidence(screen: Console, result: Result) -> None:
    basis = result.basis
    if not (close := wording.close_matches(result)):
        screen.print(plain(f"{wording.nothing_close(basis)}\n"))
        return
    screen.print(plain(f"Closest in {wording.searched(basis)}"), style="bold")
    screen.print(evidence_table(close))
    if weak := wording.weak_left_out(result):
        screen.print(weak, style="dim")
    if basis.index_kind == "precedents":
        screen.print(PRECEDENTS_CAVEAT, style="dim")
    screen.print()


def _portfolio(screen: Console, results: Iterable[Result]) -> None:
    """Rows are printed as they arrive, so their columns are fixed, not measured."""
    bands: Counter[Band | None] = Counter()
    referred_to, verified, chart = None, False, None
    screen.print(f"{'Risk':6}{'Band':9}{'Route':11}Idea", style="bold")
    for result in results:
        bands[result.band] += 1
        referred_to = referred_to or result.referred_to
        verified = verified or bool(result.verification)
        chart = result.chart or chart
        _row(screen, result)

    basis = result.basis
    summary = [
        (
            f"{bands[band]:,} {band}",
            f"{wording.meaning(basis, band)} {wording.held_out(basis, band)} "
            f"{wording.NEXT_STEPS[band]}",
        )
        for band in reversed(Band)
        if bands[band]
    ]
    if bands[None]:
        summary.append((f"{bands[None]:,} failed", "Not scored, for the reasons above."))
    screen.print("", labelled(summary))
    screen.print(f"\nA risk of {wording.SCALE}")
    if basis.index:
        screen.print(plain(f"Under each idea: close records in {basis.index}, if any."))
        if basis.index_kind == "precedents":
            screen.print(PRECEDENTS_CAVEAT)
    if chart:
        screen.print(f"{chart.caveat} For the passages, write html, docx or xlsx.")
    _footer(screen, basis, referred_to, verified)


def _row(screen: Console, result: Result) -> None:
    band, idea, indent = result.band, result.idea, " " * 26
    start = f"{result.risk:<6.2f}{band:9}{result.route:11}" if band else f"{'-':6}{'error':20}"
    details = [
        f"~ {name(match)} ({f'{outcome(match)}, ' if match.record.status else ''}"
        f"{match.similarity:.2f})"
        for match in wording.close_matches(result)
    ]
    if result.standing and result.standing.centre:
        details.append(f"> Likely centre: {result.standing.centre_name}")
    if result.chart:
        details += [f"# {label}: {text}" for label, text in wording.chart_facts(result.chart)]
    details += [f"> {label}: {text}" for label, text in verdict_facts(result)]
    details += [f"! {text}" for text in (*result.notes, result.error) if text]
    lines = [
        fill(plain(text), screen.width, initial_indent=indent, subsequent_indent=f"{indent}  ")
        for text in (f"{idea.id}  {idea.title[:200]}", *details)
    ]
    style = COLOURS[band] if band and band is not Band.UNCLEAR else ""
    screen.print(Text.assemble((start, style), "\n".join(lines)[len(start) :]), soft_wrap=True)


def _footer(screen: Console, basis: Basis, referred_to: str | None, verified: bool) -> None:
    screen.print(plain(basis.model.summary))
    screen.print(wording.NOT_ASSESSED)
    if verified:
        screen.print(CAVEAT)
    sent = "Nothing was sent."
    if referred_to:
        sent = f"Referred to {referred_to}: `patentriage audit` lists what was sent."
    screen.print(plain(f"Scored on this machine ({basis.provider}). {sent}"), style="dim")
