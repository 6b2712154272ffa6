"""The ways in which examiners' reports print an answer."""

import re
from itertools import pairwise
from typing import NamedTuple

from patentriage.eqe.papers.parse.lines import FALSE, STATEMENT_ID, TRUE, Line, loose

_EITHER = f"(?:{TRUE}|{FALSE})"
_GAP = r"[\s:.)=>\u2010-\u2015\u2212-]*"
_NO_SINGLE = loose(
    "see above",
    "see below",
    "see comment",
    "see remark",
    "see note",
    "both answers",
    "neutralised",
    "neutralized",
    "either answer",
)
_VERDICT = re.compile(
    rf"(?:{loose('the answer is', 'the statement is', 'answer', 'solution')}{_GAP})?[\"\u201c]?"
    rf"(?:(?P<open>{_EITHER} ?(?:or|and|/|&) ?{_EITHER}|T ?/ ?F|{_NO_SINGLE}s?|both|either)"
    rf"|(?P<true>{TRUE})|{FALSE})[\"\u201d]?(?![a-z])",
    re.I,
)
_AFTER = re.compile(r" ?(?:$|[\[(*:.,;\u2010-\u2015\u2212-])")
_SHOUTED = re.compile(rf"(?<=[.\u201d] ){loose('TRUE', 'FALSE')} ?[:\u2013-]")
_TRANSLATED = re.compile(
    rf"(?:{STATEMENT_ID.pattern}{_GAP})?"
    rf"{loose('WAHR', 'FALSCH', 'RICHTIG', 'VRAIE', 'VRAI', 'FAUX', 'FAUSSE')}(?![a-z])",
    re.I,
)


class Verdict(NamedTuple):
    answer: bool | None  # None for "True or False" and "See below"
    rest: str  # of the line


def after_id(line: Line) -> Verdict | None:
    """ "11.1 - False: reason", as reports had it before they repeated the statement."""
    label = STATEMENT_ID.match(line.text)
    return label and _verdict(re.sub(f"^{_GAP}", "", line.text[label.end() :]))


def alone(line: Line) -> Verdict | None:
    """ "FALSE: reason", on a line below the statement."""
    text = line.text.lstrip("\u2022 ")
    found = _verdict(text) if text[:1].isupper() else None
    # "See above." and "Both answers" open sentences of the reasoning too.
    return (
        found if found and re.match(f"(?i){_EITHER}|[^:]*answer.{{0,5}}{_EITHER}", text) else None
    )


def _verdict(text: str) -> Verdict | None:
    if not (found := _VERDICT.match(text)):
        return None
    rest = text[found.end() :]
    shouted, several_words = found[0].isupper(), found["open"] and " " in found["open"]
    if not (shouted or several_words or _AFTER.match(rest) or rest[1].isupper()):
        return None  # "False statements were made"
    answer = None if found["open"] else bool(found["true"])
    return Verdict(answer, re.sub(r"^(?:\[\*+\]|[\s*:.,;\u2010-\u2015\u2212-])+", "", rest))


def gives_verdict(line: Line) -> bool:
    return bool(after_id(line) or alone(line) or is_translation(line))


def is_translation(line: Line) -> bool:
    return bool(_TRANSLATED.match(line.text)) and not line.text[0].islower()


def break_before_verdicts(text: str) -> list[str]:
    """A line in pieces, if it holds several answers, or the end of a statement and its answer."""
    cuts = {
        found.start()
        for found in _SHOUTED.finditer(text)
        if not STATEMENT_ID.fullmatch(text[: found.start()].strip(". "))
    }
    if after_id(Line(text)):
        cuts |= {
            found.start() for found in re.finditer(rf"(?i)(?<=e )\d+\.[1-4]{_GAP}{_EITHER}", text)
        }
    edges = sorted({0, *cuts, len(text)})
    return [text[start:end].strip() for start, end in pairwise(edges)]
