"""Writes a network as an ONNX graph, its weights and its tokenizer."""

import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnx.external_data_helper import set_external_data
from safetensors.numpy import load_file

from model_export.network import Network
from patentriage.runtime import hub
from patentriage.runtime.built_in import digest
from patentriage.runtime.encoder import GRAPH, TOKENIZER
from patentriage.triage.model import WEIGHTS


def export(network: Network, folder: Path, repo: str, revision: str) -> dict[str, Any]:
    """Export a network whose encoder is the hub's, and return the recipe for its weights file.

    The graph holds only what was trained here, so it is small enough to ship.
    """
    model = _trace(network)
    checkpoint = hub.download(repo, revision, "model.safetensors")
    tensors = _point_at_weights_file(model, load_file(checkpoint))
    onnx.save(model, folder / GRAPH)
    hub.copy_tensors(checkpoint, tensors.items(), folder / WEIGHTS)
    (folder / TOKENIZER).write_bytes(hub.download(repo, revision, TOKENIZER).read_bytes())
    return {
        "repo": repo,
        "revision": revision,
        "sha256": digest(folder / WEIGHTS),
        "tensors": tensors,
    }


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


def _point_at_weights_file(
    model: onnx.ModelProto, checkpoint: dict[str, np.ndarray]
) -> dict[str, bool]:
    """Move out each tensor that the checkpoint has. Gives their names, and which are transposed.

    They are matched by value, because the exporter renames what it transposes.
    """
    tensors, offset = {}, 0
    for initializer in model.graph.initializer:
        value = numpy_helper.to_array(initializer)
        for name, stored in checkpoint.items():
            same = np.array_equal(value, stored)
            if same or np.array_equal(value, stored.T):
                tensors[name] = not same
                set_external_data(initializer, WEIGHTS, offset, value.nbytes)
                initializer.ClearField("raw_data")
                offset += value.nbytes
                break
    return tensors
