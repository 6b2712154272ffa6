"""ModernBERT's encoder, and the heads that turn its output into the adverse class's logit."""

from typing import Any

import numpy as np

from model_export.graphs.builder import NOTHING, Graph, Value
from patentriage.errors import UserError

ENCODER = "model"  # what its tensors' names begin with, in a checkpoint
HIDDEN = -1e4  # added to an attention score; small enough for float16


def encoder(graph: Graph, config: Any, max_tokens: int) -> Value:
    """A vector for each token."""
    heads, epsilon = config.num_attention_heads, config.norm_eps
    angles = {
        kind: _angles(graph, config, kind, max_tokens) for kind in dict.fromkeys(config.layer_types)
    }
    distance = graph.Abs(graph.Sub(graph.Unsqueeze(graph.positions, [1]), graph.positions))
    window = graph.Where(graph.Greater(distance, config.sliding_window), HIDDEN, 0.0)
    window = graph.Unsqueeze(window, [0, 1])

    x = graph.Gather(*graph.parameters(f"{ENCODER}.embeddings.tok_embeddings"), graph.ids)
    x = graph.norm(x, f"{ENCODER}.embeddings.norm", epsilon)
    for number, kind in enumerate(config.layer_types):
        layer = f"{ENCODER}.layers.{number}"
        normal = graph.norm(x, f"{layer}.attn_norm", epsilon) if number else x
        *turned, v = graph.Split(graph.linear(normal, f"{layer}.attn.Wqkv"), axis=-1, num_outputs=3)
        q, k = (graph.RotaryEmbedding(each, [0], *angles[kind]) for each in turned)
        mixed = graph.attention([q, k, v], heads, window if "sliding" in kind else NOTHING)
        x = graph.Add(x, graph.linear(mixed, f"{layer}.attn.Wo"))

        wide = graph.linear(graph.norm(x, f"{layer}.mlp_norm", epsilon), f"{layer}.mlp.Wi")
        signal, gate = graph.Split(wide, axis=-1, num_outputs=2)
        gated = graph.Mul(_activate(graph, signal, config.hidden_activation), gate)
        x = graph.Add(x, graph.linear(gated, f"{layer}.mlp.Wo", spiky=True))
    return graph.norm(x, f"{ENCODER}.final_norm", epsilon)


def _angles(graph: Graph, config: Any, kind: str, max_tokens: int) -> list[Value]:
    """The cosines and sines by which each position turns a query or key."""
    width = config.hidden_size // config.num_attention_heads
    speeds = config.rope_parameters[kind]["rope_theta"] ** -(np.arange(0, width, 2) / width)
    angles = np.outer(np.arange(max_tokens), speeds)
    return [graph.constant(np.cos(angles)), graph.constant(np.sin(angles))]


def _activate(graph: Graph, x: Value, name: str) -> Value:
    if name == "gelu":
        return Value(graph.Gelu(x))
    if name == "silu":
        return Value(graph.Mul(x, graph.Sigmoid(x)))
    raise UserError(f"The activation {name} cannot be exported. ModernBERT's own is gelu.")


def linear_head(graph: Graph, tokens: Value) -> Value:
    """What `Frozen` has. It is written into the graph, as it is all that was trained."""
    if "head.weight" not in graph.state:
        return graph.mean(tokens)
    weight, bias = (graph.constant(graph.state[n], n) for n in ("head.weight", "head.bias"))
    return Value(graph.Gemm(graph.mean(tokens), weight, bias, transB=1))


def classifier_head(graph: Graph, tokens: Value, config: Any) -> Value:
    """What transformers' sequence classifier has. It is too small to be worth int8."""
    pooled = graph.mean(tokens) if config.classifier_pooling == "mean" else None
    x = graph.Gemm(
        pooled or graph.Gather(tokens, 0, axis=1), *graph.parameters("head.dense"), transB=1
    )
    x = graph.norm(_activate(graph, x, config.classifier_activation), "head.norm", config.norm_eps)
    weight, bias = (np.diff(graph.state[f"classifier.{n}"], axis=0) for n in ("weight", "bias"))
    return Value(graph.Gemm(x, weight, bias, transB=1))
