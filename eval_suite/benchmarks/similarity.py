"""Measures the level below which a match is weak: how cited and random pairs score against it."""

import numpy as np
import pandas as pd

from eval_suite.benchmarks.harness import real_data
from patentriage.evidence.embedder import Embedder, search_text
from patentriage.evidence.index import WEAK_BELOW
from patentriage.runtime.compute import Compute


def main() -> None:
    folder = real_data() / "patents" / "retrieval"
    corpus = pd.read_parquet(folder / "corpus.parquet").set_index("id")
    pairs = pd.read_csv(folder / "pairs.csv").query("kind == 'citation'")
    # The corpus is narrow, so the unrelated texts come from applications in all fields.
    others = pd.read_parquet(folder.parent / "pool.parquet").sample(300, random_state=0)
    embedder = Embedder(Compute(bulk=True))
    queries, cited, unrelated = (
        embedder.embed(list(map(search_text, rows["title"], rows["abstract"]))).vectors
        for rows in (corpus.loc[pairs["query_id"]], corpus.loc[pairs["relevant_id"]], others)
    )
    for name, similarities in [
        ("citing and cited", np.sum(queries * cited, axis=1)),
        ("random", (queries @ unrelated.T).ravel()),
    ]:
        print(
            f"{similarities.size:,} {name} pairs: median {np.median(similarities):.2f}, "
            f"{np.mean(similarities >= WEAK_BELOW):.2%} reach {WEAK_BELOW}"
        )


if __name__ == "__main__":
    main()
