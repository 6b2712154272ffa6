"""BM25 keyword scores, for any numbered texts in any SQLite file.

bm25s computes each term's weight in each text when the file is written. A search then only adds
up a few arrays, and does not pay for importing the library.
"""

import math
import sqlite3
from collections.abc import Iterable

import numpy as np

from patentriage.evidence.words import terms
from patentriage.runtime.encoder import Floats

# In a huge index, a text's commonest words take most of the time and tell least.
MOST_POSTINGS = 1_000_000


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
        count = "SELECT length(rows) / 4 FROM terms WHERE term = ?"  # does not read the rows
        counts = sorted(
            ((self._database.execute(count, [term]).fetchone() or [0])[0], term)
            for term in set(terms(text))
        )
        scores, most, read = np.zeros(self._rows, np.float32), 0.0, 0
        for texts, term in counts:
            most += math.log1p((self._rows - texts + 0.5) / (texts + 0.5))
            if texts and read < MOST_POSTINGS:
                query = "SELECT rows, weights FROM terms WHERE term = ?"
                rows, weights = self._database.execute(query, [term]).fetchone()
                np.add.at(scores, np.frombuffer(rows, "<i4"), np.frombuffer(weights, "<f4"))
                read += texts
        return scores / most if most else scores
