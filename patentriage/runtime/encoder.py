"""Runs a text model, classifier or embedder, from a folder with its graph and tokenizer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from patentriage.runtime.compute import Compute
from patentriage.runtime.session import CPU, cores, damaged, open_session

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"
GPU_BATCH = 32
CHARACTERS_PER_TOKEN_AT_MOST = 50

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    vectors: Floats  # one row a text
    read: list[int]  # how many characters of each text fitted the model's window


class Encoder:
    def __init__(self, folder: Path, max_tokens: int, compute: Compute) -> None:
        # Both loaders release the interpreter's lock, so they overlap.
        with ThreadPoolExecutor(1) as pool:
            threads = 1 if compute.bulk else cores()
            opening = pool.submit(open_session, folder / GRAPH, compute.device, threads)
            try:
                self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            except Exception as error:  # it raises nothing narrower
                raise damaged(folder, error) from error
        self._session = opening.result()
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_tokens)
        self._max_characters = max_tokens * CHARACTERS_PER_TOKEN_AT_MOST
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._journal = compute.journal
        self._identity = f"{folder.resolve()} {(folder / GRAPH).stat().st_mtime_ns}"
        self.provider: str = self._session.get_providers()[0]
        # On a CPU a text runs alone: no work is spent on padding, and no batch can sway a score.
        self._batch = 1 if self.provider == CPU else GPU_BATCH
        self._workers = cores() if compute.bulk and self.provider == CPU else 1

    def encode(self, texts: Sequence[str]) -> Encoded:
        heads = [text[: self._max_characters] for text in texts]
        tokens = [self._tokenizer.encode(head) for head in heads]
        read = [
            max(end for _, end in encoding.offsets) if encoding.overflowing else len(head)
            for head, encoding in zip(heads, tokens, strict=True)
        ]
        ids = [encoding.ids for encoding in tokens]
        if self._journal:
            return Encoded(self._journal.through(self._identity, ids, self._run_all), read)
        return Encoded(self._run_all(ids), read)

    def _run_all(self, texts: Sequence[list[int]]) -> Floats:
        order = np.argsort([-len(ids) for ids in texts])
        batches = [
            [texts[position] for position in order[start : start + self._batch]]
            for start in range(0, len(texts), self._batch)
        ]
        with ThreadPoolExecutor(self._workers) as pool:
            return np.concatenate(list(pool.map(self._run, batches)))[np.argsort(order)]

    def _run(self, batch: list[list[int]]) -> Floats:
        lengths = np.array([len(text) for text in batch])[:, None]
        mask = np.arange(lengths.max()) < lengths
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(batch)
        feed = {"input_ids": ids, "attention_mask": mask.astype(np.int64)}
        output: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return output
