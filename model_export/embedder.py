"""Builds the embedder's graphs: python -m model_export.embedder abstracts.parquet -o DIR"""

from functools import partial
from pathlib import Path

import click
import torch
from transformers import AutoModel, AutoTokenizer

from model_export import shipping
from model_export.graphs import int8, minilm
from model_export.graphs.builder import write_graph
from model_export.release.parity import of_every_length
from model_export.training.network import load
from patentriage import storage
from patentriage.evidence.embedder import MAX_TOKENS, SOURCE, search_text
from patentriage.intake.inputs import Inputs
from patentriage.runtime.forms import INT8


@click.command()
@click.argument("abstracts", type=click.Path(exists=True, dir_okay=False))
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path))
def main(abstracts: str, output: Path) -> None:
    """Write what the wheel holds. The abstracts show how large the activations get."""
    storage.require_vacant(output)
    model = load(AutoModel.from_pretrained, SOURCE["repo"], SOURCE["revision"])
    tokenizer = load(AutoTokenizer.from_pretrained, SOURCE["repo"], SOURCE["revision"])
    texts = [search_text(idea.title, idea.abstract) for idea in Inputs([abstracts])]

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def run() -> None:
        for text in of_every_length(texts, int8.SAMPLE_TEXTS):
            model(**tokenizer(text, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"))

    state = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    describe = partial(minilm.sentence_vector, config=model.config)
    with storage.atomic_folder(output) as draft:
        (draft / INT8).mkdir()
        write_graph(draft, state, describe)
        write_graph(draft / INT8, state, describe, int8.calibrated(model, run))
        shipping.strip(draft)


if __name__ == "__main__":
    main()
