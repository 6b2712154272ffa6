"""Fits the last layer before the rest is trained.

From a random last layer, ModernBERT learns next to nothing in its first dozens of updates, which
may be all that a small table gives.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from model_export.training.head import ON_ENCODER

ROWS = 512
AT_ONCE = 8


def warm_head(model: Any, rows: list[dict[str, Any]], collate: Callable[..., Any]) -> None:
    picks = np.random.default_rng(0).permutation(len(rows))[:ROWS]
    rows = sorted((rows[pick] for pick in picks), key=lambda row: len(row["input_ids"]))
    scaler = StandardScaler()
    features = scaler.fit_transform(_inputs_of_last_layer(model, rows, collate))
    risks, weights = np.array([(row["labels"], row["weight"]) for row in rows]).T
    # A teacher's risk lies between 0 and 1, so each row counts in part as either outcome.
    fitted = LogisticRegression(C=ON_ENCODER.choices[-1], max_iter=1000).fit(
        np.tile(features, (2, 1)),
        np.repeat([0, 1], len(rows)),
        np.concatenate([weights * (1 - risks), weights * risks]),
    )
    slope = fitted.coef_[0] / scaler.scale_
    bias = fitted.intercept_[0] - slope @ scaler.mean_
    with torch.no_grad():
        model.classifier.weight.copy_(torch.tensor(np.outer([-0.5, 0.5], slope)))
        model.classifier.bias.copy_(torch.tensor([-bias / 2, bias / 2]))


def _inputs_of_last_layer(
    model: Any, rows: list[dict[str, Any]], collate: Callable[..., Any]
) -> np.ndarray:
    seen: list[np.ndarray] = []
    with (
        model.classifier.register_forward_pre_hook(lambda _, x: seen.append(x[0].cpu().numpy())),
        torch.no_grad(),
    ):
        for start in range(0, len(rows), AT_ONCE):
            batch = collate(rows[start : start + AT_ONCE]).to(model.device)
            model(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"])
    return np.concatenate(seen).astype(float)
