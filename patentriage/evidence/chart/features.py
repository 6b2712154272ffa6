"""Splits an abstract or a claim into features, and a reference into passages to quote."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile, pairwise

from patentriage.errors import UserError
from patentriage.evidence.words import specific_terms
from patentriage.intake.idea import Idea

LONGEST_WORDS = 50
SHORTEST_QUOTE_WORDS = 10

_ABBREVIATIONS = ("e.g", "i.e", "fig", "figs", "no", "nos", "pat", "al", "approx", "vs", "wt")
_SENTENCE_END = r"[.!?]" + "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
_NEW_ELEMENT = r"an?|at least one|one or more|means for"
# Each alternative ends where the next clause starts.
_BREAK = re.compile(
    rf"""[;:]\s | {_SENTENCE_END}(?<!\b[A-Z]\.)(?<!^\d\.)\s(?=(?-i:[A-Z])|\W)
    | ,\s(?=(?:and\s|or\s)?(?:{_NEW_ELEMENT.replace(" ", "[ ]")})\s | and\sthe\s | whose\s)
    | \s(?=wherein\b | whereby\b | characteri[sz]ed\s(?:in|by)\b | [•●▪])""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENING = re.compile(
    r"""^(?:[\s"•●▪*–-]+ | \(?(?:[a-z]|[ivx]+|\d{1,2})\)\s | \d{1,3}\s?\.\s | (?:and|or|wherein)\b,?
    | characteri[sz]ed\s(?:in\sthat|by)\b
    | abstract(?:\sof\sthe\sdisclosure)?(?=:|\s(?-i:[A-Z])))+""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING = re.compile(r"(?:,?\s(?:and|or|(?:further\s)?compris(?:es|ing)))?[\s,;:.]*$")
_PARENT = re.compile(
    r"^.{0,250}?\b(?:claims?\s(\d+)(?:\s?(?:,|or|to|and|-|–)\s?\d+)*|"
    r"(?:preceding|previous|foregoing)\sclaims?)\b[\s,]*",
    re.IGNORECASE,
)


def features_of(idea: Idea, claim: int | None) -> tuple[str, list[str]]:
    """What is charted, and its features. A dependent claim has those of its parents too."""
    claims = {
        int(found[1]): text
        for place, text in idea.passages
        if (found := re.fullmatch(r"claim (\d+)", place)) and not _is_cancelled(text)
    }
    if claim is None and not claims:
        return "abstract", split_features(idea.abstract)
    number = min(claims) if claim is None else claim
    if number not in claims:
        known = f"its claims run from {min(claims)} to {max(claims)}" if claims else "it has none"
        raise UserError(f"There is no claim {number} to chart: {known}.")
    return f"claim {number}", _with_inherited(claims, number)


def _is_cancelled(text: str) -> bool:
    return bool(re.fullmatch(r"[\W\d]*(cancell?ed|deleted)?\W*", text, re.IGNORECASE))


def _with_inherited(claims: dict[int, str], number: int) -> list[str]:
    """Of several parents the first is taken, which is the broadest."""
    features: list[str] = []
    while found := _PARENT.match(claims[number]):
        parent = int(found[1] or min(claims))
        if parent >= number or parent not in claims:
            break
        # "A cell with the separator of claim 1" names a feature before its parent.
        own = (
            claims[number][found.end() :] if found[0].lower().startswith("the") else claims[number]
        )
        features[:0] = split_features(own)
        number = parent
    return split_features(claims[number]) + features


def split_features(text: str) -> list[str]:
    """Each is a stretch of the text. An opening such as "A method comprising" is none."""
    clauses = dropwhile(lambda clause: not _telling(clause), _clauses(text))
    runs = _joined(clauses, lambda run: len(_telling(run)) >= 2)
    return list(dict.fromkeys(_CLOSING.sub("", _OPENING.sub("", run)) for run in runs))


def _telling(clause: str) -> frozenset[str]:
    return specific_terms(re.sub("(?i)computer.implemented", "", _OPENING.sub("", clause)))


def split_quotes(text: str) -> list[str]:
    runs = _joined(_clauses(text), lambda run: run.count(" ") >= SHORTEST_QUOTE_WORDS)
    return [run.strip() for run in runs]


def _clauses(text: str) -> Iterator[str]:
    cuts = [0, *(found.end() for found in _BREAK.finditer(text)), len(text)]
    for start, end in pairwise(cuts):
        yield from _shortened(text[start:end])


def _shortened(clause: str) -> Iterator[str]:
    """A long clause is halved, at a comma if one is near the middle."""
    if clause.count(" ") <= LONGEST_WORDS:
        yield clause
        return
    third, middle = len(clause) // 3, len(clause) // 2
    commas = [found.end() + third for found in re.finditer(", ", clause[third:-third])]
    spaces = (found.end() for found in re.finditer(r" (?=.)", clause))
    cut = min(commas or spaces, key=lambda place: abs(place - middle))
    yield from _shortened(clause[:cut])
    yield from _shortened(clause[cut:])


def _joined(clauses: Iterator[str], stands_alone: Callable[[str], bool]) -> list[str]:
    """A clause that says too little goes with the next or, at the end, the last."""
    runs: list[str] = []
    waiting = ""
    for clause in clauses:
        waiting += clause
        if stands_alone(waiting):
            runs.append(waiting)
            waiting = ""
    if waiting and runs:
        runs[-1] += waiting
    elif waiting.strip():
        runs.append(waiting)
    return runs
