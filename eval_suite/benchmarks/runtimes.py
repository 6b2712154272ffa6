"""Other ways to run the same classifier, and ours, each as a function from texts to logits."""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch

from model_export.training.network import FineTuned, load_config
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import Encoder
from patentriage.runtime.forms import open_fastest

BATCH = 8
Run = Callable[[Sequence[str]], np.ndarray]


def runtimes(checkpoint: Path, model: Path, scratch: Path) -> Iterator[tuple[str, Run]]:
    """PyTorch in float32 comes first, as the others are held against it. One is loaded at once."""
    network = FineTuned(checkpoint, load_config(str(checkpoint)))

    def batched(forward: Callable[..., Any]) -> Run:
        """The texts come sorted by length, so that little is padding."""

        def run(texts: Sequence[str]) -> np.ndarray:
            batches = [network.tokenize(texts[n : n + BATCH]) for n in range(0, len(texts), BATCH)]
            with torch.inference_mode():
                return np.concatenate([forward(*batch) for batch in batches])

        return run

    def ours(encoder: Encoder) -> Run:
        return lambda texts: encoder.encode(texts).vectors

    yield "PyTorch fp32", batched(network)
    compute = Compute("cpu", bulk=True)
    yield "patentriage", ours(open_fastest(model, network.max_tokens, compute))
    yield "patentriage, float32 form", ours(Encoder(model, network.max_tokens, compute))
    traced = _trace(network, scratch / "traced.onnx")
    yield "ONNX Runtime, stock", batched(_onnx_runtime(traced))
    yield "OpenVINO bf16", batched(_openvino(traced))
    for parameter in network.parameters():
        parameter.data = parameter.data.bfloat16()
    yield "PyTorch bf16", batched(network)


def _trace(network: FineTuned, path: Path) -> Path:
    axes = {0: "batch", 1: "tokens"}
    example = network.tokenize(["a long text " * 100, "a short text"])
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(network, example, path, dynamic_shapes=(axes, axes), verbose=False)
    return path


def _onnx_runtime(graph: Path) -> Callable[..., Any]:
    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    return lambda ids, mask: session.run(
        None, {"input_ids": ids.numpy(), "attention_mask": mask.numpy()}
    )[0]


def _openvino(graph: Path) -> Callable[..., Any]:
    """On a CPU without bf16 instructions, OpenVINO answers the hint with float32."""
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # it reports each import
    import openvino

    compiled = openvino.Core().compile_model(graph, "CPU", {"INFERENCE_PRECISION_HINT": "bf16"})
    return lambda ids, mask: compiled([ids.numpy(), mask.numpy()])[0]
