"""Turns a title and abstract into a unit vector, with all-MiniLM-L6-v2 on ONNX Runtime."""

from collections.abc import Sequence

import numpy as np

from patentriage import home
from patentriage.runtime import hub
from patentriage.runtime.built_in import BuiltIn, digest
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import GRAPH, Encoded
from patentriage.runtime.forms import INT8, open_fastest

SOURCE = {
    "repo": "sentence-transformers/all-MiniLM-L6-v2",
    "revision": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sha256": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
SHIPPED = home.SHIPPED / "embedder"
MAX_TOKENS = 256  # as in sentence-transformers
DIMENSIONS = 384

# An index stores this. Vectors are comparable only where all of it agrees.
IDENTITY = {
    "name": "all-MiniLM-L6-v2",
    "revision": SOURCE["revision"],
    "pooling": "mean",
    "max_tokens": MAX_TOKENS,
    "dimensions": DIMENSIONS,
}


EMBEDDER = BuiltIn(
    "embedder",
    digest(SHIPPED / INT8 / GRAPH),
    "the embedder (all-MiniLM-L6-v2, up to 90 MB to download)",
    lambda folder: hub.complete(SHIPPED, folder, **SOURCE),
)


def search_text(title: str, abstract: str) -> str:
    return f"{title} {abstract}".strip()


class Embedder:
    def __init__(self, compute: Compute) -> None:
        self._encoder = open_fastest(EMBEDDER.ready(), MAX_TOKENS, compute)
        self.provider = self._encoder.provider

    def embed(self, texts: Sequence[str]) -> Encoded:
        encoded = self._encoder.encode(texts)
        lengths = np.linalg.norm(encoded.vectors, axis=1, keepdims=True)
        return Encoded(encoded.vectors / lengths, encoded.read)
