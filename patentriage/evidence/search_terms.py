"""Words to type into a patent search service, drawn from the idea alone."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from patentriage.evidence.words import NUMERALS, specific_terms, stem

PHRASES = 6
TITLE_WEIGHT = 2
READ_CHARACTERS = 5000

_TOKEN = re.compile(r"[^\W_]+(?:[-'’/.][^\W_]+)*|\S")
_ADVERB = re.compile(r"(?:al|ed|e|nt|ous|ing|ct|[ai]b|ar|rd)ly$")  # not "assembly" or "supply"
_ARTICLES = ("a", "an", "the", "said", "its", "their")


@dataclass(frozen=True)
class SearchTerms:
    phrases: tuple[str, ...]  # the most central first
    query: str  # Boolean: the subject, and any of the rest

    def to_json(self) -> dict[str, Any]:
        return {"phrases": list(self.phrases), "query": self.query}


def search_terms(title: str, abstract: str) -> SearchTerms:
    found = [*_phrases(title)] * TITLE_WEIGHT + [*_phrases(abstract[:READ_CHARACTERS])]
    counts = Counter(stem(word) for phrase in found for word in phrase)
    repeats = Counter(found)

    def centrality(phrase: tuple[str, ...]) -> float:
        return float(sum(counts[stem(word)] ** 0.5 for word in phrase) + repeats[phrase])

    chosen: list[tuple[str, ...]] = []
    covered: set[str] = set()
    for phrase in sorted(repeats, key=centrality, reverse=True):
        if len(chosen) < PHRASES and not covered >= (stems := set(map(stem, phrase))):
            chosen.append(phrase)
            covered |= stems
    return SearchTerms(tuple(" ".join(phrase) for phrase in chosen), _query(chosen, counts))


def _query(phrases: list[tuple[str, ...]], counts: Counter[str]) -> str:
    """Single words, since another drafter seldom repeats a whole phrase."""
    spellings = {stem(word): word for phrase in phrases for word in phrase}
    ranked = [spellings[key] for key in sorted(spellings, key=lambda key: -counts[key])]
    words = [word if word.isalnum() else f'"{word}"' for word in ranked[:PHRASES]]
    if len(words) < 4:
        return " AND ".join(words)
    return f"({' OR '.join(words[:2])}) AND ({' OR '.join(words[2:])})"


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    """The ends of noun phrases: runs of telling words, less what looks like their verb."""
    run: list[str] = []
    before = ""
    for token in [*_TOKEN.findall(NUMERALS.sub("", text).lower()), "."]:
        telling = specific_terms(token) and not token[0].isdigit() and len(token) > 2
        # "A pedal slides": after "a", a word that looks plural is the verb.
        verb = run and before in ("a", "an") and re.search(r"[^isu]s$", token)
        if telling and not verb and not _ADVERB.search(token):
            run.append(token)
            continue
        if run and token in _ARTICLES:  # "the sensor tells the"
            run.pop()
        while run and re.search(r"\w{2}[^e]ed$", run[-1]):
            run.pop()
        if len(run) > 1 or (run and (before in _ARTICLES or not run[0].endswith("ing"))):
            yield tuple(run[-3:])
        if run or not telling:
            before = token
        run = []
