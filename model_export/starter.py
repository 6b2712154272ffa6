"""Builds the starter model: python -m model_export.starter outcomes.parquet -o DIR

It is `train --head-only --layers 2` on the rows that may ship, less the weights that the hub has.
"""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import onnx
from onnx import numpy_helper
from onnx.external_data_helper import set_external_data
from safetensors.numpy import load_file

from model_export.corpus.table import Corpus, read_corpus
from model_export.release.card import write_card
from model_export.training.recipe import BASE, REVISIONS, Recipe
from model_export.training.rows import prepare
from model_export.training.run import train
from patentriage import storage
from patentriage.render.console import notice
from patentriage.runtime import hub
from patentriage.runtime.built_in import digest
from patentriage.runtime.encoder import GRAPH, TOKENIZER
from patentriage.triage.model import WEIGHTS, Manifest

RECIPE = Recipe(BASE, layers=2, head_only=True)


def usable_rows(outcomes: Path) -> Corpus:
    corpus = read_corpus(outcomes)
    corpus = corpus.keep(~corpus.rows["source"].str.startswith("hupd"), "non-commercial licence")
    return corpus.keep(corpus.rows["filing_date"] != "", "no filing date")


def build(outcomes: Path, folder: Path) -> Manifest:
    corpus = usable_rows(outcomes)
    with tempfile.TemporaryDirectory() as work:
        train(outcomes, RECIPE, folder, Path(work), corpus)
    manifest = Manifest.read(folder)
    sources = prepare(corpus, RECIPE.seed, cross_validate=True).rows["source"].value_counts()
    manifest = replace(
        manifest,
        name="starter",
        training=manifest.training | {"rows_by_source": sources.to_dict()},
        hub_weights=_share_weights_with_hub(folder),
    )
    manifest.write(folder)
    write_card(manifest, folder, Path(__file__).with_suffix(".md").read_text("utf-8"))
    return manifest


def _share_weights_with_hub(folder: Path) -> dict[str, Any]:
    """Leave in the graph only what was trained here, and give the recipe for the weights file.

    Tensors are matched by value, because the exporter renames what it transposes.
    """
    model = onnx.load(folder / GRAPH)
    checkpoint = hub.download(BASE, REVISIONS[BASE], "model.safetensors")
    published = load_file(checkpoint)
    tensors, offset = {}, 0
    for initializer in model.graph.initializer:
        value = numpy_helper.to_array(initializer)
        for name, stored in published.items():
            same = np.array_equal(value, stored)
            if same or np.array_equal(value, stored.T):
                tensors[name] = not same
                set_external_data(initializer, WEIGHTS, offset, value.nbytes)
                initializer.ClearField("raw_data")
                offset += value.nbytes
                break
    onnx.save(model, folder / GRAPH)
    hub.copy_tensors(checkpoint, tensors.items(), folder / WEIGHTS)
    return {
        "repo": BASE,
        "revision": REVISIONS[BASE],
        "sha256": digest(folder / WEIGHTS),
        "tensors": tensors,
    }


@click.command()
@click.argument("outcomes", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path))
@click.option("--ship", is_flag=True, help="Leave out the files that come from the hub.")
def main(outcomes: Path, output: Path, ship: bool) -> None:
    """Build the starter model from a table of granted and abandoned applications."""
    storage.require_vacant(output)
    with storage.atomic_folder(output) as draft:
        notice(build(outcomes, draft).summary)
        if ship:
            (draft / WEIGHTS).unlink()
            (draft / TOKENIZER).unlink()


if __name__ == "__main__":
    main()
