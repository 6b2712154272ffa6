"""Measures the score from which a chart's cell is a match, on real first claims.

The labels are a language model's: whether the quote states all or most of the feature.
"""

import csv
import hashlib
import sys
from pathlib import Path

import numpy as np

from eval_suite.benchmarks.office_actions import Action, actions
from eval_suite.benchmarks.search_data import POOL, Remembering, indexed, records_of
from patentriage.evidence.chart.comparing import MATCH_FROM, Charter
from patentriage.evidence.chart.features import features_of
from patentriage.evidence.embedder import Embedder
from patentriage.evidence.index import Index
from patentriage.runtime.compute import Compute

LABELS = Path(__file__).parent / "data" / "chart_labels.csv"
LABELLED_FROM = 0.4
LEVELS = sorted({LABELLED_FROM, 0.45, 0.5, 0.55, 0.6, MATCH_FROM})


def report_examiners(cases: list[Action], index: Index, embedder: Embedder) -> None:
    """In what the examiner applied to the claim, and in the other applications' references."""
    charter = Charter(index, embedder)
    scores: dict[str, list[float]] = {"applied": [], "unrelated": []}
    for case in cases:
        _, features = features_of(case.application, 1)
        vectors = embedder.embed(features).vectors
        own = {record.id for record in case.cited}
        for match in index.natural(vectors[:1], index.manifest.records)[0]:
            [column] = charter.compare([charter.read(match, features, vectors)], vectors)
            if match.record.id not in own:
                scores["unrelated"] += [cell.score for cell in column.cells]
            elif match.record.id in case.applied.get(1, ()):
                scores["applied"] += [cell.score for cell in column.cells]
    for name, values in scores.items():
        shares = (f"{np.mean(np.array(values) >= n):.1%} reach {n}" for n in LEVELS)
        print(f"{len(values):,} cells of {name} references: {', '.join(shares)}")


def report_labels(cases: list[Action], index: Index, embedder: Embedder) -> None:
    """In finished charts, whose references are all near the claim, and so harder to tell apart."""
    labels = dict(csv.reader(LABELS.read_text("utf-8").splitlines()))
    judged = []
    for chart in (Charter(index, embedder).chart(case.application, 1) for case in cases):
        for n, feature in enumerate(chart.features):
            for cell in (column.cells[n] for column in chart.columns):
                key = hashlib.sha256(f"{feature}\n{cell.quote}".encode()).hexdigest()[:8]
                if key in labels:
                    judged.append((cell.score, labels[key] == "yes"))
                elif cell.score >= LABELLED_FROM:
                    print(f"No label: {key}\t{feature}\t{cell.quote}", file=sys.stderr)
    for level in LEVELS:
        right = [stated for score, stated in judged if score >= level]
        print(f"From {level}: {sum(right)} of {len(right)} quotes state their feature")


def main() -> None:
    cases, embedder = actions(), Remembering(Compute(bulk=True))
    cited = [record for case in cases for record in case.cited]
    with indexed(records_of(POOL) + cited, embedder) as index:
        report_labels(cases, index, embedder)
    with indexed(cited, embedder) as index:
        report_examiners(cases, index, embedder)


if __name__ == "__main__":
    main()
