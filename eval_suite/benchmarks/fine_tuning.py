"""Fine-tuned ModernBERT-base against the starter's procedure, on rows that neither learnt from.

python -m eval_suite.benchmarks.fine_tuning outcomes.parquet FOLDER
"""

import json
import subprocess
from pathlib import Path

import click
import numpy as np

from eval_suite.benchmarks.harness import PATENTRIAGE
from eval_suite.benchmarks.training import train_once
from model_export.corpus import splits
from model_export.corpus.table import COLUMNS
from model_export.starter import usable_rows
from model_export.training.labels import Labels
from model_export.training.rows import prepare
from patentriage.stats.ranking import Array, auroc_within, interval_by_group

MODELS = {
    "fine-tuned": ["--base", "base", "--epochs", "1"],
    "head-only": ["--head-only", "--layers", "2"],
}


def screened(table: Path, model: Path) -> Array:
    options = ["--model", str(model), "--evidence", "none", "--format", "jsonl"]
    results = subprocess.check_output([*PATENTRIAGE, "screen", str(table), *options])
    return np.array([json.loads(line)["risk"] for line in results.splitlines()])


@click.command()
@click.argument("outcomes", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path))
def main(outcomes: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    rows = prepare(usable_rows(outcomes), 0, cross_validate=True).rows
    rows["split"] = splits.at_random(rows, seed=42, test_share=0.2)
    test = rows[rows["split"] == "test"]
    rows[list(COLUMNS)].to_parquet(folder / "corpus.parquet")
    test[list(COLUMNS)].to_parquet(folder / "test.parquet")
    print(rows["split"].value_counts().to_dict())

    risks = {}
    for name, options in MODELS.items():
        train_once(folder / "corpus.parquet", folder / name, *options)
        risks[name] = screened(folder / "test.parquet", folder / name)

    labels = Labels.of(test)

    def auroc(name: str, among: Array) -> float:
        return auroc_within(labels.adverse[among], risks[name][among], labels.strata[among])

    measures = {name: lambda among, name=name: auroc(name, among) for name in MODELS}
    measures["difference"] = lambda among, name="": (
        auroc("fine-tuned", among) - auroc("head-only", among)
    )
    for name, measure in measures.items():
        low, high = interval_by_group(measure, labels.families)
        print(f"{name}: AUROC {measure(np.arange(len(test))):.3f} ({low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main()
