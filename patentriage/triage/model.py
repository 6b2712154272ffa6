"""A model folder: its manifest, and the starter that is completed from the hub on first use."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from patentriage import home, storage
from patentriage.runtime import hub
from patentriage.runtime.built_in import BuiltIn, digest
from patentriage.stats.ranking import Array
from patentriage.triage.routing import Band, band_of, is_adverse
from patentriage.triage.targets import TARGETS, Target
from patentriage.triage.tuning import TrackRecord, Tuning, slot

FORMAT_VERSION = 1
DELIMITERS = ("[TITLE]", "[ABSTRACT]")
SHIPPED_STARTER = home.SHIPPED / "starter"


@dataclass(frozen=True)
class Manifest:
    name: str
    target: str
    classes: list[str]
    delimiters: list[str]
    pooling: str
    max_tokens: int
    temperature: float
    threshold: float | None
    training: dict[str, Any]
    held_out: dict[str, Any]
    hub_weights: dict[str, Any] | None = None  # where the encoder's weights came from, unchanged
    tuning: dict[str, Any] | None = None  # the fields of a Tuning

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        remedy = "It does not describe a model."
        with storage.reading(folder / home.MANIFEST, FORMAT_VERSION, remedy) as stored:
            manifest = cls(**stored)
            _ = manifest.tuned, manifest.goal  # their fields are checked now
            if not manifest.temperature > 0:
                raise ValueError(manifest.temperature)
            return manifest

    def write(self, folder: Path) -> None:
        storage.write_document(folder / home.MANIFEST, asdict(self), FORMAT_VERSION)

    @property
    def goal(self) -> Target:
        return TARGETS[self.target]

    @cached_property
    def tuned(self) -> Tuning | None:
        return Tuning(**self.tuning) if self.tuning else None

    def threshold_for(self, centre: str) -> float | None:
        return self.tuned.by_centre.get(centre, self.threshold) if self.tuned else self.threshold

    @property
    def summary(self) -> str:
        """One line: what the model measures, and how well."""
        line = f"Model {self.name} measures {self.goal.measures}"
        if (auroc := self.held_out.get("auroc")) is None:
            line += " (untested: too few rows were held out)"
        else:
            line += f" (held-out AUROC {auroc:.2f}; 0.50 is chance)"
        if self.threshold is None and not self.tuned:
            line += "; it has no threshold of its own, as none could be fitted"
        if self.name == "starter":
            line += "; `patentriage setup` builds the §103 model"
        return f"{line}."

    def held_out_counts(self, threshold: float | None) -> dict[Band, tuple[float, float]]:
        """How many held-out favourable and adverse applications scored in each band."""
        counts = dict.fromkeys(Band, (0.0, 0.0))
        for risk, favourable, adverse in self._histogram:
            band = band_of(risk, threshold)
            counts[band] = (counts[band][0] + favourable, counts[band][1] + adverse)
        return counts

    def track_record(self, risk: float, centre: str) -> TrackRecord | None:
        """On the rows that the thresholds were chosen on or, failing those, the held-out ones."""
        if self.tuned:
            return self.tuned.track_record(risk, centre)
        if not len(bins := self._histogram):
            return None
        counts = bins[slot(bins[:, 0]) == slot(risk), 1:].sum(axis=0)
        return TrackRecord.of(risk, counts[int(is_adverse(risk))], counts.sum(), weighted=True)

    @cached_property
    def _histogram(self) -> Array:
        """A row for each bin, 0.01 wide: its middle, and its favourable and adverse counts."""
        bins = self.held_out["histogram"].items()
        return np.array([[float(start) + 0.005, *counts] for start, counts in bins])


def _complete_starter(folder: Path) -> None:
    hub.complete(SHIPPED_STARTER, folder, **Manifest.read(SHIPPED_STARTER).hub_weights or {})


def starter() -> BuiltIn:
    description = "the starter model (ModernBERT-base, up to 600 MB to download)"
    edition = digest(SHIPPED_STARTER / home.MANIFEST)
    return BuiltIn("starter", edition, description, _complete_starter)


def find_model(name: str) -> Path:
    return starter().ready() if name == "starter" else home.locate("models", name, "starter")
