"""Writes a network as an ONNX graph, its weights and its tokenizer."""

import logging
import warnings
from pathlib import Path

import onnx
import torch

from model_export.training.network import Network
from patentriage import storage
from patentriage.runtime.encoder import GRAPH, TOKENIZER
from patentriage.triage.model import WEIGHTS


def export(network: Network, folder: Path) -> None:
    """A folder that is there is whole, and is left alone: a resumed run goes on with it."""
    if folder.exists():
        return
    with storage.atomic_folder(folder) as draft:
        onnx.save(_trace(network), draft / GRAPH, save_as_external_data=True, location=WEIGHTS)
        network.tokenizer.backend_tokenizer.save(str(draft / TOKENIZER))


def _trace(network: Network) -> onnx.ModelProto:
    # Unequal lengths, one past the local attention window, so that no mask is traced away.
    example = network.tokenize(["a long text " * 100, "a short text"])
    axes = {0: "batch", 1: "tokens"}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            example,
            input_names=["input_ids", "attention_mask"],
            output_names=["logit"],
            dynamic_shapes=(axes, axes),
            verbose=False,
        )
    model: onnx.ModelProto = program.model_proto
    graph = model.graph
    # The exporter notes source lines and file paths of the machine that it ran on.
    for part in (graph, *graph.node, *graph.value_info, *graph.input, *graph.output):
        part.ClearField("metadata_props")
    return model
