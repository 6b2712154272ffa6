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
    r"(?:\b(?:statement|assertion|claim(?= is (?:true|false)))(?: (?P<named>[\d.]+))?"
    r"(?: ?\"[^\n]*?\")?|(?:^ ?|(?<=[.,;] )|\b(?:so|therefore|thus|hence|think|believe) )"
    r"(?P<pronoun>this|that|it))"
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
    r"|although|(?:part|half) of|partly|partially"
    r"|either|neither|seems?|suppose|(?:not|n't) (?:mean|think|say|sure))\b"
    r"[^.,;:|(\n\u2013\u2014]*$",
    re.I,
)
_HEDGE_AFTER = re.compile(
    r"[\"')\]]?,? ?(?:\?|\(?(?:only |but only )?"
    r"(?:if|unless|provided|depending|in part|in some|only|as regards|as far as|in ?so ?far"
    r"|to the extent|(?:for|of|in|under) [^.\n]{1,40} but (?:not|true|false))\b)"
)
_PROVISO = re.compile(r"(?:, | \()(?:unless|provided)\b")  # "FALSE, unless..." is still FALSE
_REVISION = re.compile(
    r"\b(?:(?:final|revised|corrected) (?:answer|verdict)|correction:|on reflection|wait[,:.!]"
    r"|let me (?:reconsider|correct)|I was wrong|I made a mistake|corrected:"
    r"|on (?:closer|second) (?:inspection|thought|reading))",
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
    LOOSE = 1  # "that is wrong", which may be about something other than the statement
    STATED = 2
    FINAL = 3  # stated after "final answer" or a correction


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
            if _is_hedged(found) or _is_about_another(found, statement):
                continue
            answer = found["value"] if statement.choices else _truth(found)
            if not statement.choices or answer in statement.choices:
                yield Finding(answer, _weight(found, final, revised), found.span())


def _is_about_another(found: re.Match[str], statement: Statement) -> bool:
    named = found.groupdict().get("named") or ""
    return "." in named.strip(".") and named != statement.id


def _is_hedged(found: re.Match[str]) -> bool:
    text, (start, end) = found.string, found.span("value")
    if found.re is _OPENING and _PROVISO.match(text, end):
        return False
    before = text[max(0, start - 120) : start]
    return bool(_HEDGE_BEFORE.search(before) or _HEDGE_AFTER.match(text, end))


def _weight(found: re.Match[str], final: bool, revised: int) -> Weight:
    corrects = found.start("value") > revised
    if found.re is _SHOUTED:
        return Weight.FINAL if corrects else Weight.ASIDE
    loose_word = found["value"].lower() in ("correct", "incorrect", "wrong")
    of_the_statement = found.re is _OPENING or "statement" in found[0].lower()
    if not corrects and (found.groupdict().get("pronoun") or (loose_word and not of_the_statement)):
        return Weight.LOOSE
    return Weight.FINAL if final or corrects else Weight.STATED


def _truth(found: re.Match[str]) -> bool:
    groups = found.groupdict()
    negated = bool(groups.get("negated") or groups.get("contracted"))
    return (found["value"].lower() in ("true", "t", "correct", "yes")) != negated


def settle(found: list[Finding]) -> Answer | None:
    """The weightiest verdicts decide, and only if they agree."""
    heaviest = max((finding.weight for finding in found), default=None)
    answers = {finding.answer for finding in found if finding.weight == heaviest}
    return answers.pop() if len(answers) == 1 else None
