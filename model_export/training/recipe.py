"""The settings of a training run. The defaults are Table 1 of the TriageRAG study."""

from dataclasses import dataclass
from typing import Any

BASE, LARGE = "answerdotai/ModernBERT-base", "answerdotai/ModernBERT-large"
REVISIONS = {
    BASE: "8949b909ec900327062f0ebf497f51aef5e6f0c8",
    LARGE: "45bb4654a4d5aaff24dd11d4781fa46d39bf8c13",
}
MAX_TOKENS = 1024
WARMUP_SHARE = 0.1
WEIGHT_DECAY = 0.01

# Batch and learning rate. Adam's rate grows with the square root of the batch.
PRESETS = {"study": (16, 2e-5), "fast": (64, 4e-5)}


@dataclass(frozen=True)
class Recipe:
    base: str = LARGE
    layers: int | None = None
    head_only: bool = False
    epochs: int = 3
    batch_size: int = PRESETS["study"][0]  # rows an update, over all devices
    learning_rate: float = PRESETS["study"][1]
    seed: int = 42
    warm_head: bool = False  # fit the last layer first, which the study does not
    teacher: str | None = None  # the folder of a model whose risks are learnt, not the outcomes

    @classmethod
    def chosen(cls, base: str | None, head_only: bool, preset: str, **given: Any) -> "Recipe":
        """What was given, over the preset. A frozen encoder or a student is meant to be quick."""
        batch_size, learning_rate = PRESETS[preset]
        values: dict[str, Any] = {"batch_size": batch_size, "learning_rate": learning_rate}
        values |= {name: value for name, value in given.items() if value is not None}
        usual = BASE if head_only or given.get("teacher") else LARGE
        base = base or usual
        return cls({"base": BASE, "large": LARGE}.get(base, base), head_only=head_only, **values)
