"""Whether a second model, re-ranking the default search's top 10, is worth its time."""

import time
from collections.abc import Callable

import numpy as np

from eval_suite.benchmarks.citations import describe
from eval_suite.benchmarks.search_data import CORPUS, Remembering, citations, indexed, records_of
from eval_suite.cases.cache import cached
from patentriage.evidence.embedder import MAX_TOKENS, search_text
from patentriage.runtime.compute import Compute
from patentriage.stats.ranking import Array

TOP = 10
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
EMBEDDERS = {"intfloat/e5-small-v2": "query: ", "sentence-transformers/all-mpnet-base-v2": ""}

Pairs = list[tuple[str, str]]


def _timed(name: str, texts: list[str], run: Callable[[list[int]], Array]) -> tuple[Array, float]:
    """Outputs are cached with the CPU time that each took."""

    def with_seconds(due: list[int]) -> Array:
        start = time.process_time()
        outputs = run(due).reshape(len(due), -1)
        seconds = np.full(len(due), (time.process_time() - start) / len(due))
        return np.column_stack([outputs, seconds])

    rows = cached("Re-ranking", name, texts, with_seconds)
    return rows[:, :-1], float(rows[:, -1].mean())


def cross_encoded(name: str, pairs: Pairs) -> tuple[Array, str]:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(name, device="cpu")
    scores, seconds = _timed(
        name,
        list(map(str, pairs)),
        lambda due: model.predict([pairs[n] for n in due], batch_size=4),
    )
    return scores[:, 0], f"{TOP * seconds:.2f} s of CPU for each idea"


def embedded(name: str, pairs: Pairs) -> tuple[Array, str]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")
    model.max_seq_length = MAX_TOKENS
    texts = sorted({text for pair in pairs for text in pair}, key=lambda text: (len(text), text))

    def embed(due: list[int]) -> Array:
        given = [EMBEDDERS[name] + texts[n] for n in due]
        return np.asarray(model.encode(given, batch_size=4, normalize_embeddings=True))

    vectors, seconds = _timed(name, texts, embed)
    known = dict(zip(texts, vectors, strict=True))
    cost = f"{seconds:.2f} s of CPU for each idea and each record"
    return np.array([known[query] @ known[text] for query, text in pairs]), cost


def main() -> None:
    records, embedder = records_of(CORPUS), Remembering(Compute(bulk=True))
    texts = {record.id: search_text(record.title, record.abstract) for record in records}
    pairs = citations().query("tuning")
    queries = [texts[name] for name in pairs["query_id"]]
    with indexed(records, embedder) as index:
        found = index.natural(embedder.embed(queries).vectors, TOP + 1, queries)
    lists = [
        [match for match in matches if name not in (match.record.id, *match.duplicates)][:TOP]
        for name, matches in zip(pairs["query_id"], found, strict=True)
    ]
    cited = np.array(
        [
            [name in (match.record.id, *match.duplicates) for match in matches]
            for name, matches in zip(pairs["relevant_id"], lists, strict=True)
        ]
    )
    relevance = np.array([[match.relevance for match in matches] for matches in lists])
    hit = cited.any(axis=1)  # no order can help the rest
    asked = [
        (queries[n], texts[match.record.id]) for n in np.flatnonzero(hit) for match in lists[n]
    ]

    def ranks(scores: Array) -> Array:
        result = np.full(len(pairs), np.inf)
        result[hit] = 1 + (scores > scores[cited[hit]][:, None]).sum(axis=1)
        return result

    default, groups = ranks(relevance[hit]), pairs["query_id"].to_numpy()
    print(f"{len(pairs)} tuning pairs. The default: {describe(default, default, groups)}")
    for name, model in [(CROSS_ENCODER, cross_encoded), *((name, embedded) for name in EMBEDDERS)]:
        scores, cost = model(name, asked)
        scores = scores.reshape(-1, TOP)
        both = np.sum([s / s.std(axis=1).mean() for s in (scores, relevance[hit])], axis=0)
        print(f"{name}, {cost}")
        print(f"  alone: {describe(ranks(scores), default, groups)}")
        print(f"  added to the default: {describe(ranks(both), default, groups)}", flush=True)


if __name__ == "__main__":
    main()
