"""How high each search ranks a patent that the query cites, beside MiniLM alone."""

import sqlite3
from collections.abc import Sequence

import numpy as np
import pandas as pd

from eval_suite.benchmarks.search_data import CORPUS, Remembering, citations, indexed, records_of
from patentriage.evidence.embedder import search_text
from patentriage.evidence.index import KEYWORD_WEIGHT
from patentriage.evidence.keywords import Keywords, write_keywords
from patentriage.evidence.record import Match
from patentriage.runtime.compute import Compute
from patentriage.stats.proportions import sign_test
from patentriage.stats.ranking import Array, interval_by_group

DEPTH = 100  # a patent that the index ranks lower counts as missed
BASELINE = "MiniLM alone, as in the study"


def ranks() -> pd.DataFrame:
    """For each pair and each way of searching. The query is in the index, and is passed over."""
    records, pairs, embedder = records_of(CORPUS), citations(), Remembering(Compute(bulk=True))
    texts = [search_text(record.title, record.abstract) for record in records]
    vectors = embedder.embed(texts).vectors
    rows = {record.id: row for row, record in enumerate(records)}
    database, found = sqlite3.connect(":memory:"), []
    write_keywords(database, texts)
    with indexed(records, embedder) as index:
        for query, cited in pairs[["query_id", "relevant_id"]].to_numpy():
            row = rows[query]
            [dense] = index.natural(vectors[[row]], DEPTH + 1)
            [hybrid] = index.natural(vectors[[row]], DEPTH + 1, [texts[row]])
            cosines, shown = vectors @ vectors[row], _rows(hybrid)
            words = KEYWORD_WEIGHT * Keywords(database, len(texts)).scores(texts[row])
            leading = [ids if query in ids else ids[:1] for ids in shown]
            found.append(
                {
                    BASELINE: _rank_by(cosines, row, rows[cited]),
                    "Hybrid, nothing folded": _rank_by(cosines + words, row, rows[cited]),
                    "Dense, relatives folded": _rank(_rows(dense), query, cited),
                    "Hybrid, relatives folded (default)": _rank(shown, query, cited),
                    "The same, if a folded patent counts as missed": _rank(leading, query, cited),
                }
            )
    return pd.DataFrame(found)


def _rows(matches: Sequence[Match]) -> list[list[str]]:
    return [[match.record.id, *match.duplicates] for match in matches]


def _rank_by(scores: Array, query: int, cited: int) -> float:
    """The cited patent wins its ties."""
    return 1 + float(np.delete(scores > scores[cited] + 1e-6, query).sum())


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
