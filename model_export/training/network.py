"""The classifiers in PyTorch. Both map token ids to the adverse class's logit."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from model_export.training.recipe import MAX_TOKENS, REVISIONS
from patentriage.errors import UserError

# It would report, as a fault, each layer that is left out and the head that is new.
transformers.logging.set_verbosity_error()
if not sys.stderr.isatty():
    transformers.logging.disable_progress_bar()


def load(loader: Any, base: str, revision: str | None = None, **options: Any) -> Any:
    try:
        return loader(base, revision=revision or REVISIONS.get(base), **options)
    except Exception as error:  # the hub, safetensors and tokenizers share no narrower class
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"Cannot load {base} as a folder or from the hub: {cause}") from error


def load_config(base: str, layers: int | None = None) -> Any:
    config = load(AutoConfig.from_pretrained, base)
    if config.model_type != "modernbert":
        raise UserError(f"{base} is a {config.model_type} model, and only ModernBERT is supported.")
    if layers and layers > config.num_hidden_layers:
        raise UserError(f"{base} has only {config.num_hidden_layers} layers.")
    config.num_hidden_layers = layers or config.num_hidden_layers
    config.layer_types = config.layer_types[: config.num_hidden_layers]
    return config


class Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, kind: Any, base: str, config: Any) -> None:
        super().__init__()
        self.tokenizer = load(AutoTokenizer.from_pretrained, base)
        self.max_tokens = min(MAX_TOKENS, config.max_position_embeddings)
        self.model, report = load(
            kind.from_pretrained,
            base,
            config=config,
            dtype=torch.float32,
            attn_implementation="sdpa",
            use_safetensors=True,
            output_loading_info=True,
        )
        self.untrained: set[str] = set(report["missing_keys"])
        self.eval()

    def tokenize(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        batch = self.tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=self.max_tokens,
            return_tensors="pt",
        )
        return batch["input_ids"], batch["attention_mask"]

    def run(self, texts: Sequence[str]) -> np.ndarray:
        with torch.inference_mode():
            return np.concatenate([self(*self.tokenize([text])).numpy() for text in texts])


class Frozen(Network):
    """Gives the mean of the encoder's output until it has a head."""

    pooling = "mean"

    def __init__(self, base: str, layers: int | None) -> None:
        super().__init__(AutoModel, base, load_config(base, layers))
        self.head: Any = torch.nn.Identity()

    def set_head(self, weights: np.ndarray, bias: float) -> None:
        self.head = torch.nn.Linear(len(weights), 1)
        self.head.weight.data = torch.tensor(weights[None], dtype=torch.float32)
        self.head.bias.data = torch.tensor([bias], dtype=torch.float32)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        hidden = self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        mask = attention_mask.unsqueeze(-1).float()
        return self.head(((hidden * mask).sum(1) / mask.sum(1)).to(hidden.dtype)).float()


class FineTuned(Network):
    """A transformers sequence classifier whose second class is the adverse one."""

    def __init__(self, base: str | Path, config: Any) -> None:
        super().__init__(AutoModelForSequenceClassification, str(base), config)
        self.pooling = config.classifier_pooling

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        logits = self.model(input_ids=input_ids, attention_mask=attention_mask).logits.float()
        return logits[:, 1:] - logits[:, :1]
