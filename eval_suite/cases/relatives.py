"""Which records are the same invention: by text, family, name, or nearly the same words."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from eval_suite.cases.words import Words
from patentriage.stats.ranking import Array

PHRASE_WORDS = 4
SHARED_PHRASES = 0.5  # of the longer abstract's, for the two to be near-duplicates
BOILERPLATE = 20  # a phrase in more texts than this shows no kinship
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def kinship(records: pd.DataFrame) -> Array:
    """A number that relatives share. `records` has id, title, abstract, text and family."""
    text, _ = pd.factorize(records["text"])
    family, _ = pd.factorize(records["family"].mask(records["family"] == "", records["text"]))
    distinct = records["abstract"].iloc[np.unique(text, return_index=True)[1]]
    first, second = _near_duplicates(Words.of(distinct))
    # An abstract may have been amended, and an id alone may be a row number.
    name, _ = pd.factorize(records["id"] + " " + records["title"].str.lower())
    n = len(records)
    ends, nodes = (np.r_[first, text, text], np.r_[second, n + family, 2 * n + name]), 3 * n
    graph = csr_array((np.ones(len(ends[0]), bool), ends), (nodes, nodes))
    groups: Array = connected_components(graph, directed=False)[1][text]
    return groups


def _near_duplicates(words: Words) -> tuple[Array, Array]:
    phrases = _phrases(words)
    sizes, spread = phrases.sum(axis=1), phrases.sum(axis=0)
    telling = phrases[:, np.flatnonzero((spread > 1) & (spread <= BOILERPLATE))]
    fractions = (diags_array(1 / np.maximum(sizes, 1)) @ (telling @ telling.T)).tocsr()
    mutual = (fractions >= SHARED_PHRASES).multiply(fractions.T >= SHARED_PHRASES)
    first, second = mutual.nonzero()
    return first, second


def _phrases(words: Words) -> csr_array:
    """A row for each text, with a 1 for each run of words in it."""
    starts = max(len(words.numbers) - PHRASE_WORDS + 1, 0)
    hashes = np.zeros(starts, np.uint64)
    for offset in range(PHRASE_WORDS):
        hashes = (hashes + words.numbers[offset : offset + starts].astype(np.uint64)) * _MIXER
    texts = words.texts[:starts]
    whole = texts == words.texts[PHRASE_WORDS - 1 :]
    numbers, distinct = pd.factorize(hashes[whole])
    entries = np.ones(len(numbers), bool), (texts[whole], numbers.astype(np.int32))
    return csr_array(entries, (words.count, len(distinct))).astype(np.int32)
