"""Eight-bit products that survive a transformer's outliers, which stock quantisation does not.

Before each product the input is centred, smoothed and rotated, and the weights undo all three.
A text runs alone, so its scales, and its score, never depend on a batch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch

from model_export.graphs.builder import NOTHING, Graph, Kind, Value
from patentriage.runtime.weights import ROTATION, Part, Tensor, WeightsFile

SAMPLE_TEXTS = 24


@dataclass
class Seen:
    """Sums over the tokens that reached one linear module."""

    tokens: int = 0
    total: Tensor | float = 0
    squares: Tensor | float = 0
    shares: Tensor | float = 0  # squares, with every token brought to the same length

    def add(self, module: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        x = inputs[0].flatten(0, -2).double().numpy()
        self.tokens += len(x)
        self.total += x.sum(axis=0)
        self.squares += (x**2).sum(axis=0)
        self.shares += (x**2 / ((x**2).sum(axis=1, keepdims=True) + 1e-12)).sum(axis=0)


class Int8Graph(Graph):
    mask = None

    def __init__(self, seen: dict[str, Seen], file: WeightsFile, state: dict[str, Tensor]) -> None:
        super().__init__(file, state)
        self._seen = seen
        self._rotation = self.constant(ROTATION)

    def linear(self, x: Value, *modules: str, spiky: bool = False) -> Value:
        seen = self._seen[modules[0]]
        weight = np.concatenate([self.state[f"{module}.weight"] for module in modules])
        if weight.shape[1] % len(ROTATION):
            return super().linear(x, *modules)
        zeros = np.zeros(len(weight) // len(modules))
        bias = np.concatenate([self.state.get(f"{module}.bias", zeros) for module in modules])
        if spiky:  # the mean would be that of a few huge tokens
            variance = np.asarray(seen.shares) / seen.tokens
        else:
            mean = np.asarray(seen.total) / seen.tokens
            variance = np.maximum(seen.squares / seen.tokens - mean**2, 0)
            x, bias = self.Sub(x, mean), bias + weight @ mean

        smoothing = _smoothing(np.sqrt(variance), np.sqrt((weight**2).mean(axis=0)))
        x = self.Reshape(self.Mul(x, 1 / np.array(smoothing)), [-1, len(ROTATION)])
        x = self.Reshape(self.MatMul(x, self._rotation), [1, -1, len(smoothing)])
        values = self.stored(Part([f"{module}.weight" for module in modules], True, smoothing))
        if not spiky:
            return Value(self.DynamicQuantizeMatMul(x, *values, NOTHING, bias))
        length = self.Add(self.ReduceL2(x, [-1]), 1e-9)  # so each token has its own scale
        product: Value = self.Mul(self.DynamicQuantizeMatMul(self.Div(x, length), *values), length)
        return self.Add(product, bias) if bias.any() else product


def _smoothing(inputs: Tensor, weights: Tensor) -> list[float]:
    """Factors that leave each channel as large in the input as in the weights."""
    inputs, weights = (size + size.mean() / 1000 + 1e-12 for size in (inputs, weights))
    return [float(f"{factor:.3g}") for factor in np.sqrt(inputs / weights)]


def calibrated(model: torch.nn.Module, run: Callable[[], object], prefix: str = "") -> Kind:
    """A kind of graph for this model, fitted to what its modules are given during `run`."""
    linear = {n: m for n, m in model.named_modules(prefix=prefix) if isinstance(m, torch.nn.Linear)}
    seen = {name: Seen() for name in linear}
    hooks = [module.register_forward_pre_hook(seen[name].add) for name, module in linear.items()]
    run()
    for hook in hooks:
        hook.remove()
    return partial(Int8Graph, seen)
