"""How high each search ranks a patent that the query cites, beside MiniLM alone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eval_suite.benchmarks.search_data import CORPUS, Remembering, citations, indexed, records_of
from patentriage.evidence.embedder import search_text
from patentriage.evidence.record import Match
from patentriage.runtime.compute import Compute
from patentriage.stats.proportions import sign_test
from patentriage.stats.ranking import Array, interval_by_group

DEPTH = 100  # a patent ranked lower counts as missed
BASELINE, DEFAULT = "MiniLM alone, as in the study", "Hybrid, relatives folded (default)"


def ranks() -> pd.DataFrame:
    """For each pair and each way of searching. The query is in the index, and is passed over."""
    records, pairs, embedder = records_of(CORPUS), citations(), Remembering(Compute(bulk=True))
    texts = [search_text(record.title, record.abstract) for record in records]
    vectors = embedder.embed(texts).vectors
    rows = {record.id: row for row, record in enumerate(records)}
    found = []
    with indexed(records, embedder) as index:
        for query, cited in pairs[["query_id", "relevant_id"]].to_numpy():
            row = rows[query]
            [dense] = index.natural(vectors[[row]], DEPTH + 1)
            [hybrid] = index.natural(vectors[[row]], DEPTH + 1, [texts[row]])
            shown = _rows(hybrid)
            lists = {
                "Dense, relatives folded": _rows(dense),
                "Hybrid, each relative in a row of its own": [[n] for ids in shown for n in ids],
                DEFAULT: shown,
                "The same, if a folded patent counts as missed": [
                    ids if query in ids else ids[:1] for ids in shown
                ],
            }
            # The baseline wins its ties, and has no limit of depth.
            cosines = vectors @ vectors[row]
            ahead = np.delete(cosines > cosines[rows[cited]] + 1e-6, row).sum()
            ours = {name: _rank(ids, query, cited) for name, ids in lists.items()}
            found.append({BASELINE: 1 + ahead, **ours})
    return pd.DataFrame(found)


def _rows(matches: Sequence[Match]) -> list[list[str]]:
    return [[match.record.id, *match.duplicates] for match in matches]


def _rank(rows: list[list[str]], query: str, cited: str) -> float:
    others = [ids for ids in rows if query not in ids][:DEPTH]
    return next((place for place, ids in enumerate(others, 1) if cited in ids), np.inf)


def describe(ranks: Array, baseline: Array, queries: Array) -> str:
    def gain(rows: Array) -> float:
        return float(np.sum(1 / ranks[rows]) / np.sum(1 / baseline[rows]))

    line = f"MRR {np.mean(1 / ranks):.3f}, top 3 {np.mean(ranks <= 3):.0%}, "
    line += f"top 10 {np.mean(ranks <= 10):.0%}"
    change = np.minimum(ranks, DEPTH + 1) - np.minimum(baseline, DEPTH + 1)
    wins, losses = int(np.sum(change < 0)), int(np.sum(change > 0))
    if not wins + losses:
        return line
    low, high = interval_by_group(gain, queries)
    return (
        f"{line}; {gain(np.arange(len(ranks))):.2f}x ({low:.2f} to {high:.2f}), higher in {wins} "
        f"pairs and lower in {losses} (p = {sign_test(wins, losses):.2g})"
    )


def main() -> None:
    pairs, found = citations(), ranks()
    for name, chosen in [("Held out", ~pairs["tuning"]), ("Tuning", pairs["tuning"])]:
        queries = pairs["query_id"][chosen]
        print(f"{name}: {len(queries)} pairs of {queries.nunique()} queries")
        for search, column in found[chosen].items():
            line = describe(*(c.to_numpy() for c in (column, found[BASELINE][chosen], queries)))
            print(f"  {search}: {line}")


if __name__ == "__main__":
    main()
