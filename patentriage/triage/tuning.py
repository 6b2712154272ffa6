"""What `patentriage thresholds` keeps in a model's manifest, and the record that it gives."""

from dataclasses import asdict, dataclass
from typing import Any

from numpy.typing import ArrayLike

from patentriage.stats.ranking import Array
from patentriage.triage.routing import confidence_band, is_adverse

ALL = "all"
ENOUGH_CASES = 30  # for a share to be quoted, or a centre's own record


def slot(risk: ArrayLike) -> Array:
    """Five bands of confidence in the favourable label, then five in the adverse one.

    They are kept apart because, where one outcome is rare, the two differ widely in accuracy.
    """
    return confidence_band(risk) + 5 * is_adverse(risk)


@dataclass(frozen=True)
class TrackRecord:
    """How often the model was right when it gave this label with about this confidence."""

    right: int
    cases: int
    confidence_from: float  # the band is a tenth wide
    centre: str | None  # None: in all centres
    weighted: bool  # so that both outcomes are equally common

    @classmethod
    def of(
        cls, risk: float, right: float, cases: float, centre: str = ALL, weighted: bool = False
    ) -> "TrackRecord":
        start = (5 + int(confidence_band(risk))) / 10
        return cls(round(right), round(cases), start, None if centre == ALL else centre, weighted)

    def __str__(self) -> str:
        band = f"this label at a confidence of {self.confidence_from:.1f} to "
        band += f"{self.confidence_from + 0.1:.1f}"
        if not self.cases:
            return f"No past case had {band}, so the model has no record here."
        where = f" in centre {self.centre}" if self.centre else ""
        share = (
            f"{self.right / self.cases:.0%}" if self.cases >= ENOUGH_CASES else "too few to judge"
        )
        return (
            f"With {band}, the model was right in {self.right:,} of {self.cases:,} past "
            f"cases{where} ({share}{'; outcomes weighted equally' * self.weighted})."
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {
            "accuracy": round(self.right / self.cases, 4) if self.cases else None
        }


@dataclass(frozen=True)
class Tuning:
    need: dict[str, float]  # {"target_accuracy": 0.8} or {"escalation_budget": 0.2}
    rows: int
    adverse: int
    by_centre: dict[str, float | None]  # other centres use the manifest's threshold
    record: dict[str, list[list[int]]]  # for ALL and each centre: [right, cases] in each `slot`
    folder: str  # within the model's: hashes of the rows, and the centre locator if any

    @property
    def knows_centres(self) -> bool:
        return len(self.record) > 1

    def track_record(self, risk: float, centre: str) -> TrackRecord:
        place = int(slot(risk))
        if centre not in self.record or self.record[centre][place][1] < ENOUGH_CASES:
            centre = ALL
        right, cases = self.record[centre][place]
        return TrackRecord.of(risk, right, cases, centre)
