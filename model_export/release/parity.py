"""Checks that an exported model scores as its PyTorch original does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from model_export.training.network import Network
from patentriage.errors import UserError
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import GRAPH, Encoder
from patentriage.runtime.session import cores, open_session
from patentriage.triage.routing import risk_of

FP32_LIMIT, FP16_LIMIT = 0.01, 0.10
BATCH_SWAY_LIMIT = 0.005
TEXTS = 64
BATCH = 8


class Parity:
    """PyTorch's logits for texts of every length, against which exports are held."""

    def __init__(self, network: Network, texts: Sequence[str], temperature: float) -> None:
        by_length = sorted(texts, key=len)
        picks = np.unique(np.linspace(0, len(texts) - 1, TEXTS, dtype=int))
        self._texts = [by_length[pick] for pick in np.random.default_rng(0).permutation(picks)]
        self._expected = network.run(self._texts)
        self._network = network
        self._temperature = temperature

    def check(self, folder: Path, limit: float, device: str) -> dict[str, Any]:
        """RMS difference of the logit over its spread between texts: alone, and in batches."""
        encoder = Encoder(folder, self._network.max_tokens, Compute(device))
        alone = np.concatenate([encoder.encode([text]).vectors for text in self._texts])
        provider = encoder.provider
        del encoder  # a large model should be in memory only once
        batched = self._in_padded_batches(folder, device)
        with np.errstate(all="ignore"):  # no spread at all gives nan, which is refused
            errors = {
                way: float(np.sqrt(np.mean((logits - self._expected) ** 2)) / self._expected.std())
                for way, logits in {"alone": alone, "batched": batched}.items()
            }
        if not all(error <= limit for error in errors.values()):
            raise UserError(
                f"The export is refused: its logit differs from PyTorch's by {errors['alone']:.3g} "
                f"of the spread between texts, and by {errors['batched']:.3g} in batches. "
                f"The limit is {limit}."
            )
        sway = np.abs(risk_of(alone, self._temperature) - risk_of(batched, self._temperature)).max()
        if sway > BATCH_SWAY_LIMIT:
            raise UserError(
                f"The export is refused: a batch moves a risk by {sway:.4f}. "
                f"The limit is {BATCH_SWAY_LIMIT}."
            )
        return errors | {"provider": provider}

    def _in_padded_batches(self, folder: Path, device: str) -> np.ndarray:
        session = open_session(folder / GRAPH, device, cores())
        batches = []
        for start in range(0, len(self._texts), BATCH):
            ids, mask = self._network.tokenize(self._texts[start : start + BATCH])
            batches += session.run(None, {"input_ids": ids.numpy(), "attention_mask": mask.numpy()})
        return np.concatenate(batches)
