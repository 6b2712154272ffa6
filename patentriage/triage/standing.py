"""How far to trust a score: the idea's likely centre, its threshold and the model's record."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from patentriage.evidence.embedder import Embedder, search_text
from patentriage.evidence.record import Match
from patentriage.intake.idea import Idea
from patentriage.intake.likeness import SHORT_WORDS
from patentriage.runtime.compute import Compute
from patentriage.triage.centres import CENTRES, Locator, centre_of
from patentriage.triage.model import Manifest
from patentriage.triage.tuning import TrackRecord


@dataclass(frozen=True)
class Standing:
    threshold: float | None  # by which this idea is routed
    centre: str | None = None
    record: TrackRecord | None = None
    too_short: bool = False  # for the score to mean anything

    @property
    def centre_name(self) -> str | None:
        return self.centre and f"{self.centre} ({CENTRES[self.centre]})"

    def to_json(self) -> dict[str, Any]:
        return {
            "threshold": self.threshold,
            "centre": self.centre,
            "track_record": self.record and self.record.to_json(),
        }


class Standings:
    def __init__(
        self, folder: Path, model: Manifest, threshold: float | None, compute: Compute
    ) -> None:
        """A `threshold` that the user gave replaces all of the model's own."""
        self._model, self._threshold, self._locator = model, threshold, None
        if (tuning := self._model.tuned) and tuning.knows_centres:
            self._locator, self._embedder = Locator.read(folder / tuning.folder), Embedder(compute)

    def of(
        self, ideas: Sequence[Idea], risks: Sequence[float], evidence: Sequence[Sequence[Match]]
    ) -> list[Standing]:
        return list(map(self._standing, ideas, risks, self._centres(ideas, evidence)))

    def _standing(self, idea: Idea, risk: float, centre: str) -> Standing:
        model = self._model
        # The starter scores most texts high if they are cut to ten words, whatever they say.
        if model.name == "starter" and len(idea.abstract.split()) < SHORT_WORDS:
            return Standing(self._threshold, centre or None, too_short=True)
        threshold = self._threshold or model.threshold_for(centre)
        return Standing(threshold, centre or None, model.track_record(risk, centre))

    def _centres(self, ideas: Sequence[Idea], evidence: Sequence[Sequence[Match]]) -> list[str]:
        """The model's own neighbours come first: its thresholds hold for no other way of voting."""
        if self._locator:
            texts = [search_text(idea.title, idea.abstract) for idea in ideas]
            return list(map(str, self._locator.locate(self._embedder.embed(texts).vectors)))
        return [_commonest_centre(matches) for matches in evidence]


def _commonest_centre(matches: Sequence[Match]) -> str:
    units = (match.record.details.get("art_unit", "") for match in matches if not match.weak)
    votes = Counter(filter(None, map(centre_of, units)))
    return max(votes, key=votes.__getitem__, default="")  # a tie goes to the nearest
