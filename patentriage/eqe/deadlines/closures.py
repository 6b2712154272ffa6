"""The days on which an office is closed, and how sure that is."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache

from dateutil.easter import easter

from patentriage.eqe.papers.model import Paper
from patentriage.home import SHIPPED

DAYS_OF_A_WHOLE_YEAR = 5  # fewer, in a paper's calendar, only spill over from another year

# The usual closures in Munich, The Hague and Berlin. They raise a doubt and never move a date.
_FIXED = {
    (1, 1): "New Year's Day",
    (1, 6): "Epiphany",
    (3, 8): "Women's Day",
    (4, 27): "King's Day",
    (5, 1): "May Day",
    (5, 5): "Liberation Day",
    (8, 15): "Assumption Day",
    (10, 3): "German Unity Day",
    (11, 1): "All Saints' Day",
    **{(12, day): "the year-end closure" for day in range(24, 32)},
}
_AFTER_EASTER = {
    -2: "Good Friday",
    1: "Easter Monday",
    39: "Ascension Day",
    50: "Whit Monday",
    60: "Corpus Christi",
}


def usual_holiday(day: date) -> str | None:
    return _AFTER_EASTER.get((day - easter(day.year)).days) or _FIXED.get((day.month, day.day))


@dataclass(frozen=True)
class Calendar:
    closed: Mapping[date, str] = field(default_factory=dict)  # who says so
    complete: Mapping[int, str] = field(default_factory=dict)  # years with no other closed day
    exam_years: frozenset[int] = frozenset()  # those of them that come from a paper

    def why_closed(self, day: date) -> str | None:
        return "weekend" if day.weekday() > 4 else self.closed.get(day)

    def next_open(self, day: date, guessing: bool = False) -> date:
        """The day itself, or the first after it that is not known, or guessed, to be closed."""
        while self.why_closed(day) or (
            guessing and day.year not in self.complete and usual_holiday(day)
        ):
            day += timedelta(1)
        return day

    def also_closed(self, days: Iterable[date]) -> "Calendar":
        return replace(self, closed={**dict.fromkeys(days, "as you gave it"), **self.closed})


@cache
def epo() -> Calendar:
    years = tomllib.loads((SHIPPED / "eqe" / "closure_days.toml").read_text(encoding="utf-8"))
    return Calendar(
        {
            date.fromisoformat(f"{year}-{day}"): entry["source"]
            for year, entry in years.items()
            for day in entry["days"]
        },
        {int(year): entry["source"] for year, entry in years.items() if entry["complete"]},
    )


def of_paper(paper: Paper) -> Calendar:
    """The calendar annexed to a paper replaces the real one for the years that it covers."""
    source = f"the calendar of the {paper.name} paper"
    days = {date.fromisoformat(day.date) for day in paper.closed_days}
    counts = Counter(day.year for day in days)
    years = frozenset(year for year, count in counts.items() if count >= DAYS_OF_A_WHOLE_YEAR)
    real = {day: why for day, why in epo().closed.items() if day.year not in years}
    return Calendar(
        real | dict.fromkeys(days, source),
        {**epo().complete, **dict.fromkeys(years, source)},
        years,
    )
