"""What `patentriage thresholds` keeps in a model's manifest."""

from dataclasses import dataclass

from patentriage.stats.ranking import Array
from patentriage.triage.routing import confidence_band, is_adverse

ALL = "all"
ENOUGH_IN_CENTRE = 30  # cases in a band, for a centre's own record to be quoted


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


def slot(risk: float | Array) -> Array:
    """Five bands of confidence in the favourable label, then five in the adverse one.

    They are kept apart because, where one outcome is rare, the two differ widely in accuracy.
    """
    return confidence_band(risk) + 5 * is_adverse(risk)
