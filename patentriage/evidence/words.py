"""Which words of a text carry its meaning."""

import re
from functools import lru_cache

from Stemmer import Stemmer

WORD = re.compile(r"[^\W_]{2,}")
NUMERALS = re.compile(r"\s?\(\d{1,4}[a-z']?(?:[,;] ?\d{1,4}[a-z']?)*\)")  # "a drum (12, 12a)"

_EMPTY_WORDS = """
    about above after again all also an and any are as at be because been before being below
    between both but by can could did do does during each either for from further had has have
    having he her here him his how if in into is it its itself least may more most no nor not of
    off on once one only or other our out over own same she should so some such than that the their
    them then there these they this those through to too under until up very was we were what when
    where which while who whom whose why will with would you your
    comprise comprises comprising plurality said thereby therein thereof whereby wherein
"""
STOP_WORDS = frozenset(_EMPTY_WORDS.split())


@lru_cache(200_000)
def stem(word: str) -> str:
    return str(Stemmer("english", 0).stemWord(word))  # threads cannot share a stemmer


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning. An index stores them, so this must not change."""
    return [stem(word) for word in WORD.findall(text.lower()) if word not in STOP_WORDS]


# What drafters write in every field, and so says nothing of the invention.
_DRAFTING_WORDS = """
    abstract according adapted additional allow along among another apparatus arranged aspect
    associated based certain characterised characterized claim configured consisting containing
    corresponding defined described device different disclosed disclosure embodiment enable example
    first fourth herein improved include inside invention like located made means method multiple
    new novel obtained onto particular portion preferably predetermined present process provided
    related respective second several substantially suitable system technique thereto third three
    thus toward towards two upon use various via whether within without
"""
GENERIC = frozenset(terms(_DRAFTING_WORDS))


def specific_terms(text: str) -> frozenset[str]:
    return frozenset(terms(NUMERALS.sub("", text))) - GENERIC
