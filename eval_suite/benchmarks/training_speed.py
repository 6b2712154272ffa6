"""Rows a second in training: each preset against the study's own settings. It is meant for a GPU.

python -m eval_suite.benchmarks.training_speed [--base base] [--layers N] [--rows N]
"""

import tempfile
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch

from model_export.training.finetune import Example, new_network
from model_export.training.recipe import PRESETS, Recipe
from model_export.training.trainer import WeightedTrainer, arguments_for
from patentriage.triage.targets import TARGETS

TOKENS, TOKENS_SPREAD = 160, 50  # about those of real titles and abstracts
STUDY_BATCH = STUDY_ACCUMULATION = 4


def rows_a_second(recipe: Recipe, count: int, as_published: bool) -> float:
    network = new_network(recipe, TARGETS["rejected_103"])
    rng = np.random.default_rng(0)
    lengths = rng.normal(TOKENS, TOKENS_SPREAD, count).clip(min=20).astype(int)
    rows: list[Example] = [
        {
            "input_ids": rng.integers(network.tokenizer.vocab_size, size=length).tolist(),
            "labels": float(length % 2),
            "weight": 1.0,
        }
        for length in lengths
    ]
    settings: dict[str, Any] = {"save_strategy": "no"}
    if as_published:
        half = torch.cuda.is_available()
        settings |= {"fp16": half, "bf16": False, "train_sampling_strategy": "random"}
    with tempfile.TemporaryDirectory() as folder:
        for part in (rows[: count // 8], rows):  # the first warms the device up
            arguments = arguments_for(recipe, Path(folder), **settings)
            if as_published:
                arguments.per_device_train_batch_size = STUDY_BATCH
                arguments.gradient_accumulation_steps = STUDY_ACCUMULATION
            metrics = WeightedTrainer(network, arguments, train_dataset=part).train().metrics
    return float(metrics["train_samples_per_second"])


@click.command()
@click.option("--base", default="large")
@click.option("--layers", type=click.IntRange(1))
@click.option("--rows", type=click.IntRange(64), default=8192)
def main(base: str, layers: int | None, rows: int) -> None:
    print(torch.cuda.get_device_name() if torch.cuda.is_available() else "No CUDA GPU, so no fp16.")
    recipes = {name: Recipe.chosen(base, False, name, layers=layers, epochs=1) for name in PRESETS}
    published = rows_a_second(recipes["study"], rows, as_published=True)
    print(f"fp16, batch 4, accumulation 4: {published:.1f} rows a second")
    for name, recipe in recipes.items():
        speed = rows_a_second(recipe, rows, as_published=False)
        print(f"--preset {name}: {speed:.1f} rows a second, {speed / published:.2f}x")


if __name__ == "__main__":
    main()
