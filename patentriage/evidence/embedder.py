"""Turns a title and abstract into a unit vector, with all-MiniLM-L6-v2 on ONNX Runtime."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from patentriage.runtime import hub
from patentriage.runtime.built_in import BuiltIn
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import GRAPH, TOKENIZER, Encoded, Encoder

REPO = "Xenova/all-MiniLM-L6-v2"  # the ONNX build of sentence-transformers/all-MiniLM-L6-v2
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MAX_TOKENS = 256  # as in sentence-transformers
DIMENSIONS = 384

# An index stores this. Vectors are comparable only where all of it agrees.
IDENTITY = {
    "name": "all-MiniLM-L6-v2",
    "revision": REVISION,
    "pooling": "mean",
    "max_tokens": MAX_TOKENS,
    "dimensions": DIMENSIONS,
}


def _download(folder: Path) -> None:
    for source, name in [(f"onnx/{GRAPH}", GRAPH), (TOKENIZER, TOKENIZER)]:
        shutil.copyfile(hub.download(REPO, REVISION, source), folder / name)


EMBEDDER = BuiltIn(
    "embedder", REVISION, "the embedder (all-MiniLM-L6-v2, up to 90 MB to download)", _download
)


def search_text(title: str, abstract: str) -> str:
    return f"{title} {abstract}".strip()


class Embedder:
    def __init__(self, compute: Compute) -> None:
        self._encoder = Encoder(EMBEDDER.ready(), MAX_TOKENS, compute)
        self.provider = self._encoder.provider

    def embed(self, texts: Sequence[str]) -> Encoded:
        encoded = self._encoder.encode(texts)
        lengths = np.linalg.norm(encoded.vectors, axis=1, keepdims=True)
        return Encoded(encoded.vectors / lengths, encoded.read)
