"""Times the full report on a large corpus whose scores are already cached.

The texts are real sentences, recombined. Outcomes, risks and embeddings are random, since only the
time is measured: they go into a throwaway home, in place of half an hour of scoring.
"""

import os
import resource
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import click
import numpy as np
import pandas as pd

from eval_suite.benchmarks.harness import PATENTRIAGE, real_data, time_process
from eval_suite.cases import scores
from model_export.corpus.table import read_corpus
from patentriage.evidence.casebook import find_index
from patentriage.evidence.embedder import DIMENSIONS
from patentriage.stats.ranking import Array
from patentriage.triage.centres import CENTRES
from patentriage.triage.model import find_model

RNG = np.random.default_rng(0)
CLAUSES = 10  # to an abstract


def write_corpus(path: Path, tested: int, taught: int) -> None:
    real, n = pd.read_parquet(real_data() / "patents/outcomes.parquet"), tested + taught
    clauses = real["abstract"].str.split(r"(?<=[.,;]) ", regex=True).explode().to_numpy()
    rows = real[["title", "filing_date", "main_cpc", "source"]].sample(
        n, replace=True, random_state=0
    )
    rows["abstract"] = [" ".join(drawn) for drawn in RNG.choice(clauses, (n, CLAUSES))]
    rows["status"] = RNG.choice(["GRANTED", "NOT_GRANTED"], n)
    rows["art_unit"] = RNG.choice(list(CENTRES), n)
    rows["split"] = ["test"] * tested + ["train"] * taught
    rows.to_parquet(path, index=False)


def fill_cache(corpus: Path, model: Path) -> None:
    def vectors(texts: Sequence[str]) -> SimpleNamespace:
        drawn: Array = RNG.normal(size=(len(texts), DIMENSIONS))
        return SimpleNamespace(vectors=drawn / np.linalg.norm(drawn, axis=1, keepdims=True))

    rows = read_corpus(corpus).rows
    with patch.object(scores, "Classifier") as scorer, patch.object(scores, "Embedder") as embedder:
        scorer().score = lambda ideas: [SimpleNamespace(risk=RNG.beta(5, 5)) for _ in ideas]
        embedder().embed = vectors
        scores.score(rows, model, "cpu")
        scores.embed(rows, "cpu")


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


@click.command()
@click.option("--rows", default=30_000, help="Rows to test on.")
@click.option("--train", default=0, help="Further rows, for the baselines to learn from.")
def main(rows: int, train: int) -> None:
    model, index = find_model("starter"), find_index("casebook")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PATENTRIAGE_HOME"] = scratch
        corpus = Path(scratch, "corpus.parquet")
        write_corpus(corpus, rows, train)
        fill_cache(corpus, model)
        command = [*PATENTRIAGE, "evaluate", corpus, "--model", model, "--index", index]
        command += ["--no-map", "--format", "html"]
        print("| Run | Time | CPU time | Peak memory |")
        for name in ("Scores cached", "Neighbours cached too"):
            before = cpu_seconds()
            timing = time_process(command, Path(scratch, "report.html"))
            cpu = cpu_seconds() - before
            print(f"| {name} | {timing.seconds:.1f} s | {cpu:.1f} s | {timing.peak_mb:,.0f} MB |")


if __name__ == "__main__":
    main()
