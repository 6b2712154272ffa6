"""Splits an abstract or a claim into features."""

import re
from itertools import dropwhile

from patentriage.errors import UserError
from patentriage.evidence.chart import clauses
from patentriage.evidence.words import specific_terms
from patentriage.intake.idea import Idea

READ_CHARACTERS = 50_000  # far more than a chart has room for

_OPENING = re.compile(
    r"""^(?:[\s"•●▪*–-]+ | \(?(?:[a-z]|[ivx]+|\d{1,2})\)\s | \d{1,3}\s?\.\s | (?:and|or|wherein)\b,?
    | characteri[sz]ed\s(?:in\sthat|by)\b | (?:further\s)?(?:compris|includ)ing\s
    | abstract(?:\sof\sthe\sdisclosure)?(?=:|\s(?-i:[A-Z])))+""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING = re.compile(
    r"(?:,? (?:and|or|further|compris(?:es|ing)|(?:the|said) \w+(?= compris))\b|[ ,;:.]){1,8}$"
)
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
        pasted = re.match(r"(?:claim )?(\d{1,3})[.:] ", idea.abstract, re.IGNORECASE)
        subject = f"claim {pasted[1]}" if pasted else "abstract"
        return subject, split_features(idea.abstract)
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
        adds = re.search(r"\b(?:with|\w+ing) (?:the|an?)\b(?! claim)", found[0])
        own = claims[number] if adds else claims[number][found.end() :]
        features[:0] = split_features(own)
        number = parent
    return split_features(claims[number]) + features


def split_features(text: str) -> list[str]:
    """Each is a stretch of the text. "A method comprising" and the like are none."""
    text, features = text[:READ_CHARACTERS], list[str]()
    # Where a drafter has parted the features with semicolons, commas lie within them.
    parted = ";" in text
    statements = dropwhile(lambda statement: not _telling(statement), clauses.statements(text))
    for statement in clauses.joined(statements, _is_complete):
        whole = parted and statement.count(" ") <= clauses.LONGEST_WORDS
        items = [statement] if whole else clauses.items(statement)
        for item in clauses.joined(items, lambda run: len(_telling(run)) >= 2):
            features += map(_trimmed, clauses.shortened(item))
    kept = (feature for feature in features if feature and not _refers_back(feature, text))
    return list(dict.fromkeys(kept)) or [_trimmed(text) or text]


def _refers_back(feature: str, text: str) -> bool:
    """Such as "the top layer", left over from "the top layer comprising"."""
    found = re.fullmatch(r"(for each )?(?:the|said)(?: [\w-]+){1,3}", feature)
    return bool(found and (found[1] or f"{feature} compris" in text))


def _is_complete(statement: str) -> bool:
    """Not "divides the space into:" or "wherein n is 2", which need the words around them."""
    leads_on = re.search(r"\b(?:to|into|of|for|by|from|with): $", statement)
    return bool(_telling(statement)) and not leads_on


def _trimmed(clause: str) -> str:
    return _CLOSING.sub("", _OPENING.sub("", clause))


def _telling(clause: str) -> frozenset[str]:
    return specific_terms(re.sub("(?i)computer.implemented", "", _trimmed(clause)))
