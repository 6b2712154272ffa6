"""The calculator's front door, for people and for models: facts as text, a deadline back."""

from collections.abc import Sequence
from datetime import date
from itertools import chain

from patentriage.eqe.deadlines import closures
from patentriage.eqe.deadlines.calculator import calculate
from patentriage.eqe.deadlines.case import Case, Deadline, Kind
from patentriage.eqe.deadlines.notation import Period, read_date, read_dates, read_period
from patentriage.eqe.law.library import day_of
from patentriage.eqe.papers.model import Paper
from patentriage.errors import UserError


def deadline(
    start: str,
    period: str | None = None,
    kind: str = Kind.PERIOD,
    regime: str = "epc",
    notified: bool = False,
    received: str | None = None,
    closed: Sequence[str] = (),
    office: str | None = None,
    paper: Paper | None = None,
) -> Deadline:
    if office == "other" and regime != "pct":
        raise UserError("Another office's calendar applies only under the regime pct.")
    case = Case(
        read_date(start),
        read_period(period) if period else Period(),
        Kind(kind),
        regime,
        notified,
        read_date(received) if received else None,
        office,
        date.fromisoformat(day) if paper and (day := day_of(paper)) else None,
    )
    if office == "other":
        calendar = closures.Calendar()
    else:
        calendar = closures.of_paper(paper) if paper else closures.epo()
    return calculate(case, calendar.also_closed(chain.from_iterable(map(read_dates, closed))))
