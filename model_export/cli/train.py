"""patentriage train"""

from pathlib import Path
from typing import Any

import click

from model_export.cli import options
from model_export.cli.summary import show_model
from model_export.training.recipe import Recipe
from patentriage.cli.options import table_or_json
from patentriage.errors import needs_extra


@click.command()
@click.argument("corpus", type=options.FILE)
@options.output("DIR", "A new folder for the model.")
@click.option("--head-only", is_flag=True, help="Leave the encoder frozen: quick on a CPU.")
@click.option("--teacher", metavar="NAME|DIR", help="Learn this model's risks, with few --layers.")
@click.option("--warm-head", is_flag=True, help="Fit the last layer first: for a small table.")
@options.recipe
@options.seed
@table_or_json
def train(
    corpus: Path, output: Path, teacher: str | None, output_format: str, **recipe: Any
) -> None:
    """Train, export, calibrate and check a model.

    CORPUS is a table with title, abstract and status. The base is ModernBERT-large, or
    ModernBERT-base with --head-only or --teacher. Run the same command again to resume.

    \b
    patentriage train outcomes.csv -o ours --head-only --layers 2
    patentriage train corpus.parquet -o quick --teacher big --layers 4
    torchrun --nproc-per-node 4 -m patentriage train corpus.parquet -o big
    """
    if teacher and (recipe["head_only"] or not recipe["layers"]):
        raise click.UsageError("--teacher needs --layers N, and does not go with --head-only.")
    with needs_extra("train"):
        from model_export.training import run
        from patentriage.triage.model import find_model

        recipe["teacher"] = teacher and str(find_model(teacher).resolve())
        recipe["warm_head"] |= bool(teacher)
        manifest = run.train(corpus, Recipe.chosen(**recipe), output, run.checkpoint_of(output))
    if manifest:
        show_model(manifest, output, output_format)
