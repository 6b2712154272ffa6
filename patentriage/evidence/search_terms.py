"""Words to type into a patent search service, drawn from the idea alone."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from patentriage.evidence.words import NUMERALS, specific_terms, stem, terms

PHRASES = 6
TITLE_WEIGHT = 2
READ_CHARACTERS = 5000

_TOKEN = re.compile(r"[^\W_]+(?:[-'’/.][^\W_]+)*|\S")
_ADVERB = re.compile(r"(?:al|ed|e|nt|ous|ing|ct|[ai]b|ar|rd)ly$")  # not "assembly" or "supply"
_ARTICLES = ("a", "an", "the", "said", "its", "their")
# Fine within a phrase, and useless alone.
_VAGUE = frozenset(
    terms("""assembly body component composition computer data element end information layer
    material member module part processor side signal step structure surface unit user""")
)


@dataclass(frozen=True)
class SearchTerms:
    phrases: tuple[str, ...]  # the most central first
    query: str  # Boolean: the subject, and any of the rest

    def to_json(self) -> dict[str, Any]:
        return {"phrases": list(self.phrases), "query": self.query}


def search_terms(title: str, abstract: str) -> SearchTerms:
    titled = [*_phrases(title)]
    found = titled * TITLE_WEIGHT + [*_phrases(abstract[:READ_CHARACTERS])]
    counts = Counter(stem(word) for phrase in found for word in phrase)
    repeats = Counter(found)

    for word in _VAGUE & counts.keys():
        counts[word] = 0

    def centrality(phrase: tuple[str, ...]) -> float:
        weights = [counts[stem(word)] ** 0.5 for word in phrase]
        return float(sum(weights) + repeats[phrase] ** 0.5 * any(weights))

    chosen: list[tuple[str, ...]] = []
    covered: set[str] = set()
    for phrase in sorted(repeats, key=centrality, reverse=True):
        stems = set(map(stem, phrase)) - _VAGUE
        if len(chosen) < PHRASES and not covered >= stems:
            chosen.append(phrase)
            covered |= stems
    subject = max(titled or found[:1], key=centrality, default=())[-2:]
    if " ".join(subject) not in abstract.lower() and stem(subject[-1]) not in _VAGUE:
        subject = subject[-1:]
    return SearchTerms(tuple(" ".join(phrase) for phrase in chosen), _query(subject, chosen))


def _query(subject: tuple[str, ...], phrases: list[tuple[str, ...]]) -> str:
    """Two words of a phrase at most, since another drafter seldom repeats more."""
    stems = {*map(stem, subject)}  # or the subject's own plural would satisfy the rest
    rest = dict.fromkeys(_quoted(p[-2:]) for p in phrases if not stems <= {*map(stem, p)})
    return f"{_quoted(subject)} AND ({' OR '.join(rest)})" if rest else _quoted(subject)


def _quoted(phrase: tuple[str, ...]) -> str:
    words = " ".join(phrase)
    return words if words.isalnum() or not words else f'"{words}"'


def _is_gerund(word: str, before: str) -> bool:
    """As in "for treating water", but not "a working fluid"."""
    return word.endswith("ing") and before in ("for", "of", "by", "and", ",", ";", ":")


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    """The ends of noun phrases: runs of telling words, less what looks like their verb."""
    run: list[str] = []
    before = ""
    for token in [*_TOKEN.findall(NUMERALS.sub("", text).lower()), "."]:
        telling = specific_terms(token) and not token[0].isdigit() and len(token) > 2
        # "A pedal slides": after "a", a word that looks plural is the verb.
        verb = run and before in ("a", "an") and re.search(r"[^isu]s$", token)
        if (
            telling
            and not verb
            and not _ADVERB.search(token)
            and (run or not _is_gerund(token, before))
        ):
            run.append(token)
            continue
        if run and token in _ARTICLES:  # "the sensor tells the"
            run.pop()
        while run and re.search(r"\w{2}[^e]ed$", run[-1]):
            run.pop()
        if run:
            yield tuple(run[-3:])
        before = token
        run = []
