"""Checks that an exported model scores as its PyTorch original does."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from model_export.network import MAX_TOKENS, Network
from patentriage.errors import UserError
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import GRAPH, Encoder
from patentriage.runtime.session import cores, open_session

LIMIT = 0.01
TEXTS = 64
BATCH = 8


def check_parity(network: Network, folder: Path, texts: Sequence[str]) -> dict[str, float]:
    """RMS difference of the logit over its spread between texts: alone, and in padded batches."""
    by_length = sorted(texts, key=len)
    picks = np.unique(np.linspace(0, len(texts) - 1, TEXTS, dtype=int))
    sample = [by_length[pick] for pick in np.random.default_rng(0).permutation(picks)]
    expected = network.run(sample)

    session = open_session(folder / GRAPH, "cpu", cores())
    batches = []
    for start in range(0, len(sample), BATCH):
        ids, mask = network.tokenize(sample[start : start + BATCH])
        batches += session.run(None, {"input_ids": ids.numpy(), "attention_mask": mask.numpy()})
    exported = {
        "alone": Encoder(folder, MAX_TOKENS, Compute("cpu")).encode(sample).vectors,
        "batched": np.concatenate(batches),
    }
    errors = {
        way: float(np.sqrt(np.mean((logits - expected) ** 2)) / expected.std())
        for way, logits in exported.items()
    }
    if not all(error <= LIMIT for error in errors.values()):
        raise UserError(f"The export differs from PyTorch by {errors}; the limit is {LIMIT}.")
    return errors
