"""The classifier in PyTorch: ModernBERT's first layers, mean pooling and a linear head."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

MAX_TOKENS = 1024


class Network(torch.nn.Module):  # type: ignore[misc]
    """Gives the pooled text until it has a head, and the adverse class's logit from then on."""

    def __init__(self, base: str, revision: str | None, layers: int) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(base, revision=revision)
        self.encoder = AutoModel.from_pretrained(base, revision=revision, dtype=torch.float32)
        self.encoder.layers = self.encoder.layers[:layers]
        self.head: Any = torch.nn.Identity()
        self.eval()

    def set_head(self, weights: np.ndarray, bias: float) -> None:
        self.head = torch.nn.Linear(len(weights), 1)
        self.head.weight.data = torch.tensor(weights[None], dtype=torch.float32)
        self.head.bias.data = torch.tensor([bias], dtype=torch.float32)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        hidden = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        mask = attention_mask.unsqueeze(-1).to(hidden.dtype)
        return self.head((hidden * mask).sum(1) / mask.sum(1))

    def tokenize(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        batch = self.tokenizer(
            list(texts), padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        return batch["input_ids"], batch["attention_mask"]

    def run(self, texts: Sequence[str]) -> np.ndarray:
        with torch.inference_mode():
            return np.concatenate([self(*self.tokenize([text])).numpy() for text in texts])
