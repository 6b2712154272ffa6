"""What is asked of the calculator, and what it answers."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import StrEnum
from typing import Any

from patentriage.eqe.deadlines.notation import Period, spell
from patentriage.errors import UserError


class Kind(StrEnum):
    PERIOD = "period"
    DEEMED_DELIVERY = "deemed_delivery"
    RENEWAL_DUE = "renewal_due"
    RENEWAL_EARLIEST = "renewal_earliest"
    RENEWAL_GRACE = "renewal_grace"
    RESUMPTION = "resumption"


@dataclass(frozen=True)
class Case:
    """Making one refuses facts that contradict each other or the Rules."""

    start: date
    period: Period = field(default_factory=Period)
    kind: Kind = Kind.PERIOD
    regime: str = "epc"
    notified: bool = False  # `start` is the date that a notified document bears
    received: date | None = None
    office: str | None = None  # "epo" or "other"; None assumes the EPO
    exam_day: date | None = None  # no later change of the Rules applies

    def __post_init__(self) -> None:
        if fault := self._fault_in_setting() or self._fault_in_period():
            raise UserError(fault)

    def _fault_in_setting(self) -> str | None:
        if self.received and self.received < self.start:
            return "A document cannot be received before the date that it bears."
        if self.kind in (Kind.PERIOD, Kind.DEEMED_DELIVERY):
            return None
        if self.regime == "pct":
            return f"The PCT has no {self.kind}. For a Euro-PCT application, use the regime epc."
        if self.notified or self.received:
            return f"A {self.kind} does not run from a notification: leave that out."
        at_month_end = (self.start + timedelta(1)).day == 1
        if self.kind in (Kind.RENEWAL_EARLIEST, Kind.RENEWAL_GRACE) and not at_month_end:
            return (
                f"A {self.kind} is counted from the fee's due date, the last day of a month, and "
                f"{spell(self.start)} is not one. Find it with the kind renewal_due. A fee that "
                "falls due on entering the European phase, or on filing a divisional, has a plain "
                "period of 6 months."
            )
        return None

    def _fault_in_period(self) -> str | None:
        months, days = self.period.in_months, self.period.in_days
        match self.kind:
            case Kind.PERIOD | Kind.RESUMPTION if not self.period:
                return "Give the length of the period, such as 2m."
            case Kind.PERIOD if months and days:
                return (
                    "A period is in months or in days, not both. For a period that runs from a "
                    "notification, give the months and say that the document was notified."
                )
            case Kind.DEEMED_DELIVERY if self.period:
                return "A deemed_delivery has no period. For the time limit, use the kind period."
            case Kind.RENEWAL_DUE if days or months % 12 or months < 24:
                return "Give whole years from filing: 2y for the third-year fee, 3y for the fourth."
            case Kind.RENEWAL_EARLIEST if days or months not in (3, 6):
                return "Give 6m for the third-year fee, and 3m for any other (Rule 51(1) EPC)."
            case Kind.RENEWAL_GRACE if days or months not in (0, 6):
                return "The period for paying with the additional fee is 6m (Rule 51(2) EPC)."
        return None


@dataclass(frozen=True)
class Step:
    date: date
    text: str
    rule: str = ""


@dataclass(frozen=True)
class Deadline:
    date: date  # never later than what is confirmed
    steps: list[Step]
    doubts: list[str]

    @property
    def certain(self) -> bool:
        return not self.doubts

    def to_json(self) -> dict[str, Any]:
        steps = [{**vars(step), "date": str(step.date)} for step in self.steps]
        return {
            "date": str(self.date),
            "steps": steps,
            "certain": self.certain,
            "doubts": self.doubts,
        }
