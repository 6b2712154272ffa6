"""Finds the verdict in what a model wrote about one statement. It never guesses."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from patentriage.eqe.papers.model import Answer, Statement

TRUTH = r"(?:true|false|untrue|correct|incorrect|wrong)"
_ADVERBS = (
    r"(?:(?:therefore|thus|hence|also|indeed|clearly|actually|definitely|likely|probably|most"
    r"|then|again|still|legally|technically|simply),? )*"
)
_VALUE = rf"{_ADVERBS}(?P<negated>(?:not|never) {_ADVERBS})?[\"'(\[]?(?P<value>{TRUTH})\b"
_CUE = r"(?:answer|verdict|conclusion|result|assessment|evaluation|correction)"
_DASHES = r"\u2013\u2014\u2192>-"
_GAP = rf"[\s:=|\"'{_DASHES}]"
_SUBJECT = (
    r"(?:\b(?:statement|assertion|claim(?= is (?:true|false)))(?: [\d.]+)?(?: ?\"[^\n]*?\")?"
    r"|(?:^ ?|(?<=[.,;] )|\b(?:so|therefore|thus|hence) )(?:this|that|it))"
)
_NOT_A_VERDICT = r"(?! (?:that|to|statements|in (?:saying|stating))\b)"  # "it is true that"

# A passage opens with its verdict, or declares it in one of these ways.
_OPENING = re.compile(rf"\A\W*(?:(?:is|are) )?{_VALUE}{_NOT_A_VERDICT}", re.I)
_OPENING_SHORT = re.compile(
    r"\A\W*(?P<value>T|F|[Yy]es|YES|[Nn]o|NO)(?= ?(?:$|[.,:;|)\]\u2013\u2014]|- ))", re.M
)
_DECLARED = [
    re.compile(pattern, re.I | re.M)
    for pattern in (
        rf"\b{_CUE}(?: (?:to|for) [\w. ]{{1,25}}?)?(?: is| must be|{_GAP}){_GAP}{{0,9}}{_VALUE}",
        rf"{_SUBJECT} +{_ADVERBS}(?:is|must be|(?P<contracted>isn't)) {_VALUE}{_NOT_A_VERDICT}",
        rf"\bmak(?:es|ing) (?:the|this) statement {_VALUE}",
        rf"(?:^|[:|(\[{_DASHES}]|\. |\b(?:so|therefore|thus|hence),?) ?{_VALUE}"
        r"(?<!correct)(?= ?(?:[|)\]]|[.!]? ?$))",
        r"^\W{0,9}(?P<value>true|false)(?= ?[.,:\u2013\u2014-])",
    )
]
_SHOUTED = re.compile(r"(?P<negated>(?i:not) )?\b(?P<value>TRUE|FALSE)\b")

_OPEN_QUESTION = re.compile(
    rf"{TRUTH}(?: \(\w\))?\W{{0,2}} ?(?:or|nor|and|/) ?\W?{TRUTH}\??|\bT ?(?:/|or) ?F\b",
    re.I,
)
_HEDGE_BEFORE = re.compile(
    r"\b(?:whether|if|unless|would|could|might|(?-i:may)|cannot|can't|unclear|unsure|not sure"
    r"|partly|partially|either|neither|seems?|suppose|(?:not|n't) (?:mean|think|say|sure))\b"
    r"[^.,;:|(\n\u2013\u2014]*$",
    re.I,
)
_HEDGE_AFTER = re.compile(
    r"[\"')\]]?,? ?(?:\?|\(?(?:only |but only )?"
    r"(?:if|unless|provided|depending|in part|in some)\b)"
)
_REVISION = re.compile(
    r"\b(?:(?:final|revised|corrected) (?:answer|verdict)|correction:|on reflection|wait[,:.!]"
    r"|let me (?:reconsider|correct)|I was wrong|I made a mistake)",
    re.I,
)

_LETTER = (
    r"(?:(?i:option|choice) )?[(\[]?(?P<value>[A-H])(?![\w'-])"
    r"(?![)\]]? ?(?:,|/|or|and) ?\(?[A-H]\b)"
)
_CHOSEN = [
    re.compile(pattern, re.M)
    for pattern in (
        rf"\A\W*{_LETTER}(?= ?(?:$|[.,:;|)\]\u2013\u2014(]|- |because))",
        rf"(?i:\b(?:{_CUE}|correct (?:option|choice))(?: is|{_GAP})|I (?:choose|select|pick))"
        rf"{_GAP}{{0,9}}{_LETTER}(?<!A(?= (?!because|is|since)[A-Za-z]))",  # not "A patent"
        rf"(?<![\w-])(?<!or )(?<!and ){_LETTER}[)\]]? is (?:the )?(?:correct|right)",
        rf"^\W{{0,9}}{_LETTER}\W{{0,9}}$",
    )
]


class Weight(IntEnum):
    ASIDE = 0  # said in passing
    STATED = 1
    FINAL = 2  # stated after "final answer" or a correction


class Finding(NamedTuple):
    answer: Answer
    weight: Weight
    span: tuple[int, int]


def findings(text: str, statement: Statement, final: bool = False) -> Iterator[Finding]:
    """Every verdict in a passage. `final` if the passage stands under "Final answers"."""
    if statement.choices:
        patterns = _CHOSEN
    else:
        patterns = [_OPENING, _OPENING_SHORT, *_DECLARED, _SHOUTED]
        # "True or false" names no verdict, though it may introduce one. Positions must not move.
        text = _OPEN_QUESTION.sub(
            lambda found: "answer".rjust(len(found[0]))[-len(found[0]) :], text
        )
    revised = revision.start() if (revision := _REVISION.search(text)) else len(text)
    for pattern in patterns:
        for found in pattern.finditer(text):
            start, end = found.span("value")
            if _HEDGE_BEFORE.search(text[max(0, start - 120) : start]) or _HEDGE_AFTER.match(
                text, end
            ):
                continue
            answer = found["value"] if statement.choices else _truth(found)
            if statement.choices and answer not in statement.choices:
                continue
            weight = Weight.FINAL if final or start > revised else Weight.STATED
            yield Finding(answer, Weight.ASIDE if pattern is _SHOUTED else weight, found.span())


def _truth(found: re.Match[str]) -> bool:
    groups = found.groupdict()
    negated = bool(groups.get("negated") or groups.get("contracted"))
    return (found["value"].lower() in ("true", "t", "correct", "yes")) != negated


def settle(found: list[Finding]) -> Answer | None:
    """The weightiest verdicts decide, and only if they agree."""
    heaviest = max((finding.weight for finding in found), default=None)
    answers = {finding.answer for finding in found if finding.weight == heaviest}
    return answers.pop() if len(answers) == 1 else None
