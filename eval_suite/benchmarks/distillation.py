"""A shallow student against its full-depth teacher, on a task with a strong signal.

python -m eval_suite.benchmarks.distillation FOLDER

Outcomes are too hard to predict for a lost 0.01 of AUROC to show, so the task is to tell fields
of technology apart. The statuses only stand in for the fields: do not screen with these models.
"""

from pathlib import Path

import click
import pandas as pd

from eval_suite.benchmarks.harness import real_data
from eval_suite.benchmarks.training import train_once

FIELDS = {"NOT_GRANTED": ("A61", "C"), "GRANTED": ("G06", "H")}  # medicine, chemistry; computing
# Of each field. The student also reads texts that the teacher did not, without their labels.
ROWS = {"test": 80, "validation": 20, "train": 48, "student": 48}
TEACHER = ["--base", "base", "--epochs", 1, "--batch-size", 4, "--learning-rate", 5e-5]
STUDENT = ["--layers", 4, "--epochs", 2, "--batch-size", 8, "--learning-rate", 1e-4]


def fields_table(outcomes: Path) -> pd.DataFrame:
    rows = pd.read_parquet(outcomes).drop_duplicates("family").sample(frac=1, random_state=0)
    splits = [name for name, count in ROWS.items() for _ in range(count)]
    parts = [
        rows[rows["main_cpc"].str.startswith(prefixes, na=False)]
        .head(len(splits))
        .assign(status=status, split=splits)
        for status, prefixes in FIELDS.items()
    ]
    return pd.concat(parts)[["id", "title", "abstract", "status", "family", "split"]]


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def main(folder: Path) -> None:
    rows = fields_table(real_data() / "patents" / "outcomes.parquet")
    folder.mkdir(exist_ok=True)
    rows[rows["split"] != "student"].to_parquet(folder / "teacher.parquet")
    rows.replace({"split": {"student": "train"}}).to_parquet(folder / "student.parquet")

    teacher, student = folder / "teacher", folder / "student"
    train_once(folder / "teacher.parquet", teacher, *TEACHER)
    held_out = train_once(folder / "student.parquet", student, "--teacher", teacher, *STUDENT)
    names = {"teacher_auroc": "teacher", "auroc": "student", "teacher_gain": "difference"}
    for key, name in names.items():
        low, high = held_out[f"{key}_interval"]
        print(f"{name}: AUROC {held_out[key]:.3f} ({low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main()
