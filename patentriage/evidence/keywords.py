"""BM25 keyword scores, for any numbered texts in any SQLite file.

bm25s computes each term's weight in each text when the file is written. A search then only adds
up a few arrays, and does not pay for importing the library.
"""

import re
import sqlite3
from collections.abc import Iterable

import numpy as np
from Stemmer import Stemmer

from patentriage.runtime.encoder import Floats

WORD = re.compile(r"[^\W_]{2,}")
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


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning. An index stores them, so this must not change."""
    words = [word for word in WORD.findall(text.lower()) if word not in STOP_WORDS]
    stems: list[str] = Stemmer("english", 0).stemWords(words)  # threads cannot share a stemmer
    return stems


def write_keywords(database: sqlite3.Connection, texts: Iterable[str]) -> None:
    """Index the texts, whose positions are their rows, in place of any that were there."""
    import bm25s

    database.execute("DROP TABLE IF EXISTS terms")
    database.execute("CREATE TABLE terms (term TEXT PRIMARY KEY, rows BLOB, weights BLOB)")
    vocabulary: dict[str, int] = {}
    ids = [[vocabulary.setdefault(term, len(vocabulary)) for term in terms(t)] for t in texts]
    if not vocabulary:
        return
    model = bm25s.BM25(method="lucene")
    model.index((ids, vocabulary), create_empty_token=False, show_progress=False)
    starts = model.scores["indptr"]
    arrays = model.scores["indices"].astype("<i4"), model.scores["data"].astype("<f4")
    database.executemany(
        "INSERT INTO terms VALUES (?, ?, ?)",
        (
            (term, *(array[starts[n] : starts[n + 1]].tobytes() for array in arrays))
            for term, n in vocabulary.items()
        ),
    )


class Keywords:
    def __init__(self, database: sqlite3.Connection, rows: int) -> None:
        self._database = database
        self._rows = rows

    def scores(self, text: str) -> Floats:
        """Each row's BM25 score, as a share (0 to 1) of the most that this text could give."""
        scores, most = np.zeros(self._rows, np.float32), 0.0
        query = "SELECT rows, weights FROM terms WHERE term = ?"
        for term in sorted(set(terms(text))):
            found = self._database.execute(query, [term]).fetchone() or (b"", b"")
            rows = np.frombuffer(found[0], "<i4")
            np.add.at(scores, rows, np.frombuffer(found[1], "<f4"))
            most += float(np.log1p((self._rows - len(rows) + 0.5) / (len(rows) + 0.5)))
        return scores / most if most else scores
