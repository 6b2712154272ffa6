"""Law search and the deadline calculator, set to one paper's date and calendar."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from patentriage.eqe.deadlines.case import Kind
from patentriage.eqe.deadlines.notation import spell
from patentriage.eqe.deadlines.typed import deadline
from patentriage.eqe.law.library import day_of
from patentriage.eqe.papers.model import Paper
from patentriage.errors import UserError
from patentriage.llm.messages import Tool

if TYPE_CHECKING:
    from patentriage.eqe.law.search import Hit, Searcher

RESULTS = 3
WHOLE_UP_TO, LONGEST = 1500, 3000  # characters of a provision

SEARCH_GUIDE = """\
{"tool": "search_law", "query": "<words, or a citation>"}
Searches the EPC, its Rules and fees, the PCT and the Guidelines."""

DEADLINE_GUIDE = """\
{"tool": "deadline", "from": "<YYYY-MM-DD>", "period": "<such as 2m, 1y or 10d>"}
Works out a time limit, with closed days, as of this exam. Use it for every date that you rely on.
Add "notified": true if the period runs from notification of a document dated "from", and \
"received": "<date>" if it came late. Add "regime": "pct" in the international phase, and \
"closed": ["<date>"] for days that the question says are closed. For other dates, add a "kind":
"deemed_delivery": from the document's date, no period.
"renewal_due": from the date of filing; 2y for the third-year fee.
"renewal_earliest": from the fee's due date; 3m or 6m.
"renewal_grace": from the fee's due date, no period.
"resumption": from the end of a stay; the time left."""
_FACTS = ("from", "period", "kind", "regime", "notified", "received", "closed")


def find(searcher: "Searcher", query: str, count: int, day: str | None) -> list["Hit"]:
    """A short provision comes whole, since its exceptions stand in other paragraphs."""
    hits = (searcher.widen(hit, day, WHOLE_UP_TO) for hit in searcher.search(query, count, day))
    return [replace(hit, text=shorten(hit.text, LONGEST)) for hit in dict.fromkeys(hits)]


def quote(hits: Iterable["Hit"]) -> str:
    return "\n\n".join(
        f"[{hit.place}] {hit.title}\n{hit.text}" + (f"\n({hit.caution})" if hit.caution else "")
        for hit in hits
    )


def law_search(searcher: "Searcher", paper: Paper) -> Tool:
    day = day_of(paper)

    def run(arguments: Mapping[str, Any]) -> str:
        if not (query := _text(arguments, "query")):
            raise UserError('Give a "query".')
        return quote(find(searcher, query, RESULTS, day)) or "Nothing was found."

    return Tool("search_law", SEARCH_GUIDE, run)


def calculator(paper: Paper) -> Tool:
    setting = replace(paper, questions=[], materials=[])  # the answers stay out of reach

    def run(arguments: Mapping[str, Any]) -> str:
        # To pass over a misspelt fact would give a wrong date with a confident face.
        if unknown := sorted(arguments.keys() - _FACTS):
            raise UserError(f'There is no "{unknown[0]}". Use only: {", ".join(_FACTS)}.')
        closed = arguments.get("closed") or []
        found = deadline(
            _text(arguments, "from"),
            _text(arguments, "period"),
            _choice(arguments, "kind", *Kind),
            _choice(arguments, "regime", "epc", "pct"),
            _choice(arguments, "notified", "false", "true") == "true",
            _text(arguments, "received"),
            list(map(str, closed if isinstance(closed, list) else [closed])),
            paper=setting,
        )
        lines = [spell(found.date) + ("" if found.certain else ": NOT CERTAIN"), *found.doubts]
        lines += [f"{step.date}: {step.text} {step.rule}".strip() for step in found.steps]
        return "\n".join(lines)

    return Tool("deadline", DEADLINE_GUIDE, run)


def _text(arguments: Mapping[str, Any], name: str) -> str:
    return str(arguments.get(name) or "").strip()


def _choice(arguments: Mapping[str, Any], name: str, *choices: str) -> str:
    """The first choice is the default."""
    chosen = _text(arguments, name).lower() or choices[0]
    if chosen not in choices:
        raise UserError(f'"{name}" is one of: {", ".join(choices)}.')
    return chosen
