"""The peer: screening as the TriageRAG study ran it, on the same weights, depth and index.

Arguments: MODEL_DIR INDEX_DIR IDEAS.jsonl [CHECKPOINT]. It uses transformers in fp32,
sentence-transformers and FAISS, in length-sorted batches of 8, and prints one record an idea.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import onnx
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from patentriage.intake.idea import Idea
from patentriage.triage.classifier import model_input
from patentriage.triage.model import Manifest

BATCH = 8


def fine_tuned(checkpoint: Path) -> tuple[Any, Callable[[Any], torch.Tensor]]:
    network = AutoModelForSequenceClassification.from_pretrained(checkpoint)
    return AutoTokenizer.from_pretrained(checkpoint), lambda batch: network(**batch).logits.diff()[
        :, 0
    ]


def starter(model: Path, manifest: Manifest) -> tuple[Any, Callable[[Any], torch.Tensor]]:
    source = manifest.hub_weights or {}
    tokenizer = AutoTokenizer.from_pretrained(source["repo"], revision=source["revision"])
    encoder = AutoModel.from_pretrained(source["repo"], revision=source["revision"])
    encoder.layers = encoder.layers[: manifest.training["layers"]]
    graph = onnx.load(model / "model.onnx", load_external_data=False).graph
    head = {
        tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor))
        for tensor in graph.initializer
        if tensor.name.startswith("head.")
    }

    def logits(batch: Any) -> torch.Tensor:
        mask = batch["attention_mask"].unsqueeze(-1)
        pooled = (encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
        return pooled @ head["head.weight"][0] + head["head.bias"]

    return tokenizer, logits


def main(model: Path, index: Path, path: Path, checkpoint: Path | None = None) -> None:
    rows = map(json.loads, path.read_text("utf-8").splitlines())
    ideas = [Idea(row["id"], row["title"], row["abstract"]) for row in rows]
    manifest = Manifest.read(model)
    tokenizer, logits = fine_tuned(checkpoint) if checkpoint else starter(model, manifest)
    texts = [model_input(idea) for idea in ideas]
    order, risks = np.argsort([len(text) for text in texts]), np.zeros(len(texts))
    with torch.inference_mode():
        for start in range(0, len(texts), BATCH):
            places = order[start : start + BATCH]
            batch = tokenizer(
                [texts[place] for place in places],
                padding=True,
                truncation=True,
                max_length=manifest.max_tokens,
                return_tensors="pt",
            )
            risks[places] = torch.sigmoid(logits(batch) / manifest.temperature).numpy()

    embedder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    queries = [f"{idea.title} {idea.abstract}" for idea in ideas]
    vectors = embedder.encode(queries, batch_size=BATCH, normalize_embeddings=True)
    similarities, _ = faiss.read_index(str(next(index.glob("*.faiss")))).search(vectors, 3)
    for idea, risk, nearest in zip(ideas, risks, similarities.tolist(), strict=True):
        print(json.dumps({"id": idea.id, "risk": risk, "similarities": nearest}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
