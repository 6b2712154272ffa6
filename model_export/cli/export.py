"""patentriage export"""

from pathlib import Path

import click

from model_export.cli import options
from model_export.cli.summary import show_model
from patentriage.cli.options import table_or_json
from patentriage.errors import needs_extra
from patentriage.settings import one_of
from patentriage.triage.targets import TARGETS


@click.command()
@click.argument("checkpoint", type=click.Path(exists=True, file_okay=False, path_type=Path))
@options.output("DIR", "A new folder for the model.")
@click.option("--corpus", type=options.FILE, help="Its table, if moved or trained elsewhere.")
@click.option("--target", type=one_of(*TARGETS), help="Its target, if its classes have no names.")
@click.option("--fp16/--no-fp16", default=True, help="Add a half-precision graph for CUDA.")
@table_or_json
def export(
    checkpoint: Path,
    output: Path,
    corpus: Path | None,
    target: str | None,
    fp16: bool,
    output_format: str,
) -> None:
    """Export a fine-tuned checkpoint to ONNX, calibrate it and check it.

    CHECKPOINT is the DIR.checkpoint that `train` leaves, or any ModernBERT classifier of two
    classes that transformers saved.

    \b
    patentriage export ours.checkpoint -o ours-cuda
    """
    with needs_extra("train"):
        from model_export.release.checkpoint import export_checkpoint

    show_model(export_checkpoint(checkpoint, output, corpus, target, fp16), output, output_format)
