"""What `setup` will do on this machine, and roughly what that costs."""

import hashlib
import math
import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from model_export.corpus.rules import LICENCES, Order
from model_export.training.recipe import BASE, LARGE, Recipe

GB = 1e9
BYTES_A_SECOND = 5e6
YEAR_BYTES, YEAR_FILINGS = 5 * GB, 370_000
METADATA_BYTES = 0.99 * GB
OARD_BYTES = 0.083 * GB
EMBEDDER_BYTES = 0.18 * GB
SECONDS_AN_OFFICE_ACTION = 0.5

LAPTOP_LAYERS = 6
LAPTOP_ROWS = (2_000, 20_000)
LAPTOP_SECONDS = 50 * 60
GPU_BYTES_FOR_LARGE = 10 * GB

# Ideas a second. Those for a core are half of what was measured, to allow for slower ones.
CORE_LAYER_SPEED = 45  # through one layer of ModernBERT-base
CORE_EMBEDDING_SPEED = 7
GPU_TRAINING_SPEED = 57  # ModernBERT-large in the study: 300,000 rows in 87 minutes
TRAINING_TO_SCORING = 4
FIXED_SECONDS = 180


@dataclass(frozen=True)
class Encoder:
    download: float
    layers: int
    layer_cost: float  # against a layer of ModernBERT-base


ENCODERS = {BASE: Encoder(0.6 * GB, 22, 1.0), LARGE: Encoder(1.6 * GB, 28, 2.4)}


@dataclass(frozen=True)
class Machine:
    cores: int
    memory: int
    free_disk: int
    gpu: str | None
    gpu_memory: int = 0

    @classmethod
    def this_one(cls, folder: Path) -> "Machine":
        import psutil
        import torch

        from patentriage.runtime.session import cores

        real_cores = min(cores(), psutil.cpu_count(logical=False) or cores())
        free = shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free
        machine = cls(real_cores, psutil.virtual_memory().total, free, None)
        if not torch.cuda.is_available():
            return machine
        gpu = torch.cuda.get_device_properties()
        return replace(machine, gpu=gpu.name, gpu_memory=gpu.total_memory)


@dataclass(frozen=True)
class Plan:
    order: Order
    recipe: Recipe
    machine: Machine

    @classmethod
    def fitted(
        cls, machine: Machine, order: Order, head_only: bool | None, **recipe: Any
    ) -> "Plan":
        """The user's choices stand, and the machine settles the rest."""
        head_only = not machine.gpu if head_only is None else head_only
        if head_only and not recipe["base"]:
            recipe["layers"] = recipe["layers"] or LAPTOP_LAYERS
        if machine.gpu_memory < GPU_BYTES_FOR_LARGE:
            recipe["base"] = recipe["base"] or BASE
        plan = cls(order, Recipe.chosen(head_only=head_only, seed=order.seed, **recipe), machine)
        if order.size or machine.gpu:
            return plan
        for size in range(LAPTOP_ROWS[1], LAPTOP_ROWS[0] - 1, -1_000):
            plan = replace(plan, order=replace(order, size=size))
            if plan.seconds <= LAPTOP_SECONDS:
                break
        return plan

    @property
    def identity(self) -> str:
        """Where a file was saved changes nothing in the result."""
        choices = repr((replace(self.order, oard=None), self.recipe))
        return hashlib.sha256(choices.encode()).hexdigest()[:6]

    @property
    def rows(self) -> int:
        return min(self.order.size or self._rows_on_offer, self._rows_on_offer)

    @property
    def _rows_on_offer(self) -> int:
        return int(len(self.order.years) * YEAR_FILINGS * self.order.rule.share)

    @property
    def _encoder(self) -> Encoder:
        return ENCODERS.get(self.recipe.base, ENCODERS[BASE])

    @property
    def download(self) -> float:
        read = min(1.3 * self.rows / self._rows_on_offer, 1)  # some of what is read is dropped
        archives = len(self.order.years) * YEAR_BYTES * read
        oard = OARD_BYTES if self.order.rule.needs_oard and not self.order.oard else 0
        return archives + METADATA_BYTES + oard + self._encoder.download + EMBEDDER_BYTES

    @property
    def disk(self) -> float:
        """At the peak. Three training checkpoints each hold the weights and Adam's two moments."""
        copies = 3 if self.recipe.head_only else 10
        return self.download + copies * self._encoder.download + self.rows * 6_000 + 0.5 * GB

    @property
    def seconds(self) -> float:
        cores, rows = self.machine.cores, self.rows
        depth = (self.recipe.layers or self._encoder.layers) * self._encoder.layer_cost
        scoring = depth / (CORE_LAYER_SPEED * cores)  # one row
        if self.recipe.head_only:
            training = scoring
        elif self.machine.gpu:
            large = ENCODERS[LARGE]
            training = self.recipe.epochs * depth / (large.layers * large.layer_cost)
            training /= GPU_TRAINING_SPEED
        else:
            training = self.recipe.epochs * scoring * TRAINING_TO_SCORING
        # Two thirds of the rows train. The rest are scored, and the test rows again in the report.
        a_row = 0.68 * training + 0.55 * scoring + 1 / (CORE_EMBEDDING_SPEED * cores)
        asking = 0.34 * SECONDS_AN_OFFICE_ACTION * self.order.oa_text
        return FIXED_SECONDS + self.download / BYTES_A_SECOND + rows * (a_row + asking)

    def to_json(self) -> dict[str, Any]:
        estimates = {
            "download_bytes": self.download,
            "disk_bytes": self.disk,
            "seconds": self.seconds,
        }
        return {
            "machine": asdict(self.machine),
            "labels": self.order.labels,
            "rows": self.rows,
            "recipe": asdict(self.recipe),
            **{name: round(value) for name, value in estimates.items()},
            "licences": LICENCES,
        }

    def describe(self) -> list[tuple[str, str]]:
        machine, order, recipe = self.machine, self.order, self.recipe
        how = "frozen, with a linear head" if recipe.head_only else "fine-tuned"
        layers = f", first {recipe.layers} layers" if recipe.layers else ""
        minutes = 5 * math.ceil(self.seconds / 300)
        time = f"{minutes} minutes" if minutes < 120 else f"{minutes / 60:.1f} hours"
        years = f"{order.years[0]}-{order.years[-1]}" if order.years[1:] else order.years[0]
        gpu = machine.gpu or "no CUDA GPU"
        return [
            ("Machine", f"{machine.cores} cores, {machine.memory / GB:.0f} GB of memory, {gpu}"),
            ("Corpus", f"about {self.rows:,} applications filed in {years}"),
            ("Labels", order.rule.meaning),
            ("Model", f"{recipe.base}{layers}, {how}"),
            ("Download", f"about {self.download / GB:.1f} GB, less what is here already"),
            ("Disk", f"about {self.disk / GB:.0f} GB, of {machine.free_disk / GB:.0f} GB free"),
            ("Time", f"about {time}, at {BYTES_A_SECOND / 1e6:.0f} MB a second"),
            ("Licences", LICENCES),
        ]
