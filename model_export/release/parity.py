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

FP32_LIMIT, REDUCED_LIMIT = 0.01, 0.10
BATCH_SWAY_LIMIT = 0.005
TEXTS = 64
BATCH = 8


def of_every_length(texts: Sequence[str], count: int) -> list[str]:
    by_length = sorted(texts, key=len)
    picks = np.unique(np.linspace(0, len(texts) - 1, count, dtype=int))
    return [by_length[pick] for pick in np.random.default_rng(0).permutation(picks)]


class Parity:
    """PyTorch's logits for texts of every length, against which exports are held."""

    def __init__(self, network: Network, texts: Sequence[str]) -> None:
        self.texts = of_every_length(texts, TEXTS)
        self._expected = network.run(self.texts)
        self._network = network

    def error(self, logits: np.ndarray) -> float:
        """RMS difference over the spread between texts. No spread gives nan, which never passes."""
        with np.errstate(all="ignore"):
            return float(np.sqrt(np.mean((logits - self._expected) ** 2)) / self._expected.std())

    def alone(self, folder: Path, device: str) -> tuple[np.ndarray, str]:
        """The logits, and the provider that gave them."""
        encoder = Encoder(folder, self._network.max_tokens, Compute(device))
        logits = [encoder.encode([text]).vectors for text in self.texts]
        return np.concatenate(logits), encoder.provider

    def check(self, folder: Path, limit: float, device: str, temperature: float) -> dict[str, Any]:
        alone, provider = self.alone(folder, device)
        batched = self._in_padded_batches(folder, device)
        errors = {"alone": self.error(alone), "batched": self.error(batched)}
        if not all(error <= limit for error in errors.values()):
            raise UserError(
                f"The export is refused: its logit differs from PyTorch's by {errors['alone']:.3g} "
                f"of the spread between texts, and by {errors['batched']:.3g} in batches. "
                f"The limit is {limit}."
            )
        sway = np.abs(risk_of(alone, temperature) - risk_of(batched, temperature)).max()
        if sway > BATCH_SWAY_LIMIT:
            raise UserError(
                f"The export is refused: a batch moves a risk by {sway:.4f}. "
                f"The limit is {BATCH_SWAY_LIMIT}."
            )
        return errors | {"provider": provider}

    def _in_padded_batches(self, folder: Path, device: str) -> np.ndarray:
        session = open_session(folder / GRAPH, device, cores())
        batches = []
        for start in range(0, len(self.texts), BATCH):
            ids, mask = self._network.tokenize(self.texts[start : start + BATCH])
            batches += session.run(None, {"input_ids": ids.numpy(), "attention_mask": mask.numpy()})
        return np.concatenate(batches)
