"""Time, memory and recall of a search in 100,000 and 1,000,000 records.

No real corpus of that size is at hand, so each record is a blend of real ones, in text and in
vector. The queries are real, and in none of the blends. The larger index has vectors of its own
but, to spare minutes of indexing, repeats the texts and keywords of the smaller ten times.
"""

import sqlite3
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import faiss
import numpy as np
import psutil

from eval_suite.benchmarks.search_data import CORPUS, POOL, Remembering, records_of
from patentriage.evidence.embedder import DIMENSIONS, Embedder, search_text
from patentriage.evidence.index import Index
from patentriage.evidence.record import Record
from patentriage.evidence.sketch import sketch_of
from patentriage.evidence.store import DataFiles, IndexManifest, Snapshot
from patentriage.evidence.writer import creating
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import Encoded, Floats

RECORDS, TIMES, BATCH = 100_000, 10, 10_000
QUERIES, TOP = 100, 10
SHARES = np.array([1, 0.6, 0.4], np.float32)


class Given(Embedder):
    def __init__(self, vectors: Floats) -> None:
        self._vectors = vectors

    def embed(self, texts: Sequence[str]) -> Encoded:
        return Encoded(self._vectors, [len(text) for text in texts])


def blends(vectors: Floats, size: int) -> Iterator[tuple[list[list[int]], Floats]]:
    """Batches of parents, and of their blended vectors."""
    random = np.random.default_rng(0)
    for _ in range(size // BATCH):
        parents = random.integers(len(vectors), size=(BATCH, len(SHARES)))
        blended = np.einsum("p,npd->nd", SHARES, vectors[parents])
        faiss.normalize_L2(blended)
        yield parents.tolist(), blended


def build(folder: Path, real: list[Record], vectors: Floats) -> None:
    words = [record.abstract.split() for record in real]
    starts = [" ".join(text[: len(text) // 2]) for text in words]
    ends = [" ".join(text[len(text) // 2 :]) for text in words]
    with creating(folder, private=False) as writer:
        for batch, (parents, blended) in enumerate(blends(vectors, RECORDS)):
            records = [
                Record(str(n), real[a].title, f"{starts[a]} {ends[b]} {c}")
                for n, (a, b, c) in enumerate(parents, batch * BATCH)
            ]
            writer.add(records, Given(blended))


def grow(folder: Path, vectors: Floats) -> None:
    manifest = IndexManifest.read(folder)
    files = DataFiles.of(folder, manifest.generation)
    offsets = RECORDS * np.arange(TIMES, dtype="<i4")[:, None]
    with closing(sqlite3.connect(files.records)) as database, database:
        database.execute("PRAGMA journal_mode = OFF")
        for offset in offsets[1:, 0].tolist():
            database.execute(
                """INSERT INTO records SELECT row + :by, row + :by, status, row + :by, title,
                abstract || ' ' || :by, details FROM records WHERE row < :first""",
                {"by": offset, "first": RECORDS},
            )
        for term, rows, weights in database.execute("SELECT * FROM terms").fetchall():
            repeated = (np.frombuffer(rows, "<i4") + offsets).tobytes(), weights * TIMES
            database.execute("REPLACE INTO terms VALUES (?, ?, ?)", (term, *repeated))
    flat = faiss.IndexFlatIP(DIMENSIONS)
    for _, blended in blends(vectors, TIMES * RECORDS):
        flat.add(blended)
    faiss.write_index(flat, str(files.vectors))
    faiss.write_index(sketch_of(flat), str(files.sketch))
    replace(manifest, records=flat.ntotal).write(folder)


def measure(folder: Path, queries: Floats, texts: list[str]) -> None:
    """In a process of its own, whose memory holds nothing from the build."""
    process = psutil.Process()
    before, start = process.memory_info().rss, time.perf_counter()
    index = Index(folder)
    milliseconds, grown = 1000 * (time.perf_counter() - start), process.memory_info().rss - before
    print(f"  opens in {milliseconds:.0f} ms, with {grown / 1e6:.0f} MB more in memory")
    for search in ("dense", "hybrid"):
        times = []
        for query, text in zip(queries, texts, strict=True):
            wall, cpu = time.perf_counter(), time.process_time()
            index.natural(query[None], TOP, [text] if search == "hybrid" else [])
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        (wall, cpu), (_, slow) = 1000 * np.quantile(times, [0.5, 0.95], axis=0)
        print(f"  {search}: median {wall:.0f} ms, of CPU {cpu:.0f} ms (95% within {slow:.0f})")
    snapshot = Snapshot(folder)
    hits = [
        str(row) in (name for m in matches for name in (m.record.id, *m.duplicates))
        for matches, rows in zip(
            index.natural(queries, TOP), snapshot.vectors.search(queries, TOP)[1], strict=True
        )
        for row in rows
    ]
    print(f"  recall at {TOP}, against a full scan: {np.mean(hits):.3f}", flush=True)


def report(folder: Path, queries: Floats, texts: list[str]) -> None:
    stored = sum(path.stat().st_size for path in folder.iterdir())
    print(f"{IndexManifest.read(folder).records:,} records, {stored / 1e9:.1f} GB", flush=True)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(measure, folder, queries, texts).result()


def main() -> None:
    real = records_of(CORPUS) + records_of(POOL)
    real = [real[n] for n in np.random.default_rng(0).permutation(len(real))]
    texts = [search_text(record.title, record.abstract) for record in real]
    vectors = Remembering(Compute(bulk=True)).embed(texts).vectors
    with tempfile.TemporaryDirectory() as scratch:
        folder, start = Path(scratch, "index"), time.process_time()
        build(folder, real[QUERIES:], vectors[QUERIES:])
        print(f"Built in {time.process_time() - start:.0f} s of CPU, embedding aside")
        report(folder, vectors[:QUERIES], texts[:QUERIES])
        grow(folder, vectors[QUERIES:])
        report(folder, vectors[:QUERIES], texts[:QUERIES])


if __name__ == "__main__":
    main()
