"""Writes a network as an ONNX graph, its weights and its tokenizer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from model_export.graphs import int8, modernbert
from model_export.graphs.builder import Graph, Kind, Value, write_graph
from model_export.training.network import FineTuned, Network
from patentriage import storage
from patentriage.runtime.encoder import TOKENIZER


def export(
    network: Network, folder: Path, kind: Kind = Graph, dtype: DTypeLike = np.float32
) -> None:
    """A folder that is there is whole, and is left alone: a resumed run goes on with it."""
    if folder.exists():
        return
    config = network.model.config
    # Named as in a checkpoint, where the encoder's tensors begin with "model."
    module = network.model if isinstance(network, FineTuned) else network
    state = {name: tensor.numpy() for name, tensor in module.state_dict().items()}

    def describe(graph: Graph) -> Value:
        tokens = modernbert.encoder(graph, config, network.max_tokens)
        if isinstance(network, FineTuned):
            return modernbert.classifier_head(graph, tokens, config)
        return modernbert.linear_head(graph, tokens)

    with storage.atomic_folder(folder) as draft:
        write_graph(draft, state, describe, kind, dtype)
        network.tokenizer.backend_tokenizer.save(str(draft / TOKENIZER))


def export_int8(network: Network, folder: Path, samples: Sequence[str]) -> None:
    encoder = network.model.base_model
    export(
        network, folder, int8.calibrated(encoder, lambda: network.run(samples), modernbert.ENCODER)
    )
