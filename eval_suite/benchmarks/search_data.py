"""What the benchmarks of search share: real records, indexed without embedding them twice."""

import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from eval_suite.benchmarks.harness import real_data
from eval_suite.cases.cache import cached
from patentriage.evidence.embedder import IDENTITY, Embedder
from patentriage.evidence.index import Index
from patentriage.evidence.record import Record
from patentriage.evidence.writer import creating
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import Encoded, Floats

CORPUS, POOL = "retrieval/corpus.parquet", "pool.parquet"
A_CORPUS = 1000  # texts


class Remembering(Embedder):
    """Embeds a text once. The vectors of a whole corpus stay in the home, for the next run."""

    def __init__(self, compute: Compute) -> None:
        super().__init__(compute)
        self._known: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> Encoded:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        if len(new) >= A_CORPUS:
            vectors = cached("Embedding", str(IDENTITY), new, lambda due: self._run(new, due))
            self._known.update(zip(new, vectors, strict=True))
        elif new:
            self._known.update(zip(new, super().embed(new).vectors, strict=True))
        return Encoded(np.stack([self._known[text] for text in texts]), list(map(len, texts)))

    def _run(self, texts: list[str], due: list[int]) -> Floats:
        return super().embed([texts[n] for n in due]).vectors


def records_of(name: str) -> list[Record]:
    rows = pd.read_parquet(real_data() / "patents" / name)
    return [Record(*row) for row in rows[["id", "title", "abstract"]].fillna("").to_numpy()]


def citations() -> pd.DataFrame:
    """Half of the queries, by a hash of their id, are for `tuning`. The rest are held out."""
    pairs = pd.read_csv(real_data() / "patents" / "retrieval" / "pairs.csv")
    pairs = pairs[pairs["kind"] == "citation"].reset_index()
    return pairs.assign(
        tuning=[hashlib.sha256(name.encode()).digest()[0] % 2 == 0 for name in pairs["query_id"]]
    )


@contextmanager
def indexed(records: Sequence[Record], embedder: Embedder) -> Iterator[Index]:
    with tempfile.TemporaryDirectory() as folder:
        with creating(Path(folder, "index"), private=False) as writer:
            writer.add(records, embedder)
        yield Index(Path(folder, "index"))
