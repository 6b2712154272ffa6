"""MiniLM, which is a BERT: the mean of its last layer, as sentence-transformers pools it."""

from typing import Any

from model_export.graphs.builder import Graph, Value


def sentence_vector(graph: Graph, config: Any) -> Value:
    epsilon = config.layer_norm_eps
    rows = {"word": graph.ids, "position": graph.positions, "token_type": 0}
    tables = {name: graph.parameters(f"embeddings.{name}_embeddings") for name in rows}
    x = graph.Sum(*(graph.Gather(*tables[name], row) for name, row in rows.items()))
    x = graph.norm(x, "embeddings.LayerNorm", epsilon)
    for number in range(config.num_hidden_layers):
        layer = f"encoder.layer.{number}"
        qkv = graph.linear(x, *(f"{layer}.attention.self.{n}" for n in ("query", "key", "value")))
        mixed = graph.attention(
            graph.Split(qkv, axis=-1, num_outputs=3), config.num_attention_heads
        )
        x = graph.Add(x, graph.linear(mixed, f"{layer}.attention.output.dense"))
        x = graph.norm(x, f"{layer}.attention.output.LayerNorm", epsilon)

        wide = graph.Gelu(graph.linear(x, f"{layer}.intermediate.dense"))
        x = graph.Add(x, graph.linear(wide, f"{layer}.output.dense", spiky=True))
        x = graph.norm(x, f"{layer}.output.LayerNorm", epsilon)
    return graph.mean(x)
