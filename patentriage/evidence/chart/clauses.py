"""Cuts patent prose into clauses. Joined again, they give the text."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

LONGEST_WORDS = 50
SHORTEST_QUOTE_WORDS = 10

_ABBREVIATIONS = ("e.g", "i.e", "fig", "figs", "no", "nos", "pat", "al", "approx", "vs", "wt")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)

# Each pattern ends where the next clause starts.
_STOP = re.compile(
    rf"""[;:]\s | [.!?]{_NOT_ABBREVIATED}(?<!\.[A-Z]\.)(?<!^\d\.)(?<!^\d\d\.)\s(?!(?-i:[a-z\d]))
    | \s(?=wherein\b | whereby\b | characteri[sz]ed\s(?:in|by)\b | [•●▪])""",
    re.IGNORECASE | re.VERBOSE,
)
_ITEM = r"(?:an?|at\sleast\sone|one\sor\smore|means|\(?(?:[a-h]|[ivx]+)\))\s"
_PAUSE = re.compile(
    rf"""(?P<comma>,\s)(?=(?:and\s)?(?:{_ITEM}|(?!includ|compris|ha|be)\w+ing\s(?:an?|the|said)\s)
        | and\s(?:the|said)\s | whose\s | which\s)
    | \s(?=and\s{_ITEM})""",
    re.VERBOSE,
)
_ASIDE = re.compile(r", (?:by|via|at|using|from|with|in|to|based|for)\b[^,]*$")
_LIST = re.compile(r"\b(?:has|have|having|compris\w+|includ\w+)\b(?!.*\b(?:between|both)\b)")
_HINGES = (re.compile(", "), re.compile(r" (?=(?:and|that|which|when|after|to) )"), re.compile(" "))


def statements(text: str) -> Iterator[str]:
    """As the drafter divided it: sentences, and the lettered or indented parts of a claim."""
    return _cut(text, (found.end() for found in _STOP.finditer(text)))


def items(statement: str) -> Iterator[str]:
    """The parts of a list. "Receiving, by a server, a request" is not one."""

    def divides(pause: re.Match[str]) -> bool:
        before = statement[max(0, pause.start() - 300) : pause.start()]
        return not _ASIDE.search(before) if pause["comma"] else bool(_LIST.search(before))

    return _cut(statement, (pause.end() for pause in _PAUSE.finditer(statement) if divides(pause)))


def shortened(clause: str) -> Iterator[str]:
    """A long clause is halved, at the best hinge near its middle."""
    if clause.count(" ") <= LONGEST_WORDS:
        yield clause
        return
    middle, quarter = len(clause) // 2, len(clause) // 4
    hinges = ([m.end() for m in hinge.finditer(clause, quarter, 3 * quarter)] for hinge in _HINGES)
    cut = min(next(filter(None, hinges), [middle]), key=lambda place: abs(place - middle))
    yield from shortened(clause[:cut])
    yield from shortened(clause[cut:])


def joined(clauses: Iterable[str], stands_alone: Callable[[str], bool]) -> list[str]:
    """A clause that says too little goes with the next or, at the end, with the last."""
    runs: list[str] = []
    waiting = ""
    for clause in clauses:
        waiting += clause
        if stands_alone(waiting):
            runs.append(waiting)
            waiting = ""
    if runs:
        runs[-1] += waiting
    return runs or ([waiting] if waiting else [])


def quotes(text: str) -> list[str]:
    """Stretches of a reference that are short enough to be about one thing."""
    clauses = (clause for statement in statements(text) for clause in shortened(statement))
    runs = joined(clauses, lambda run: run.count(" ") >= SHORTEST_QUOTE_WORDS)
    return [run.strip() for run in runs]


def _cut(text: str, places: Iterable[int]) -> Iterator[str]:
    return (text[start:end] for start, end in pairwise([0, *places, len(text)]))
