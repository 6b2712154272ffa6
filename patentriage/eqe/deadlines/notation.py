"""Dates and periods as people type them. What could mean two things is refused."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from dateutil import parser

from patentriage.errors import UserError

YEARS = range(1973, 2100)
LONGEST_YEARS = 30

_PART = re.compile(r"(\d{1,5})[ -]?(years?|yrs?|y|months?|mos?|m|weeks?|wks?|w|days?|d)")
_PERIOD = re.compile(rf"p?(?:{_PART.pattern}(?:[ ,+]|and)*)+")
_NUMBERS = (
    *("one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)


class _Languages(parser.parserinfo):
    """Month names in the EPO's three languages."""

    JUMP = [*parser.parserinfo.JUMP, "the"]  # noqa: RUF012
    MONTHS: Any = [  # noqa: RUF012 (dateutil is configured by class attributes)
        ("Jan", "January", "Januar", "janvier"),
        ("Feb", "February", "Februar", "février", "fevrier"),
        ("Mar", "March", "März", "Maerz", "mars"),
        ("Apr", "April", "avril"),
        ("May", "Mai"),
        ("Jun", "June", "Juni", "juin"),
        ("Jul", "July", "Juli", "juillet"),
        ("Aug", "August", "août", "aout"),
        ("Sep", "Sept", "September", "septembre"),
        ("Oct", "October", "Okt", "Oktober", "octobre"),
        ("Nov", "November", "novembre"),
        ("Dec", "December", "Dez", "Dezember", "décembre", "decembre"),
    ]


def spell(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def read_date(typed: str) -> date:
    text = re.sub("[\u2010-\u2015]", "-", " ".join(typed.split()))
    text = re.sub(r"(?<=\d)(?:er\b|[./] |\.$)", lambda found: found[0].strip("er "), text)
    readings = sorted(_readings(text))
    if not readings:
        raise UserError(
            f'"{typed}" is not a date with a day, a month and a four-digit year. '
            "Write it like 2025-03-31 or 31 March 2025."
        )
    if len(readings) > 1:
        raise UserError(
            f'"{typed}" is ambiguous: {" or ".join(map(spell, readings))}. '
            f"Write {' or '.join(map(str, readings))}."
        )
    [day] = readings
    if day.year not in YEARS:
        raise UserError(f'"{typed}" is not between {YEARS[0]} and {YEARS[-1]}.')
    named = {_Languages().weekday(word) for word in re.findall("[A-Za-z]+", text)}
    if named - {None, day.weekday()}:
        raise UserError(f'"{typed}" names the wrong weekday: that date is {spell(day)}.')
    return day


def read_dates(typed: str) -> list[date]:
    """One date, or several between semicolons or, if none has a month's name, commas."""
    separators = "[;\n]" if re.search(r"[^\W\d]", typed) else "[;,\n]|(?<=-\\d\\d) "
    return [read_date(part) for part in re.split(separators, typed) if part.strip()]


def _readings(text: str) -> set[date]:
    if year_first := re.fullmatch(
        r"((?:19|20)\d\d)(?:[-/. ](\d\d?)[-/. ](\d\d?)|(\d\d)(\d\d))", text
    ):
        year, month, day = map(int, filter(None, year_first.groups()))
        return _valid(year, (month, day))
    if numeric := re.fullmatch(r"(\d\d?)([-/. ])(\d\d?)\2(\d{4})", text):
        first, second, year = int(numeric[1]), int(numeric[3]), int(numeric[4])
        # The EPO prints day.month.year. With any other separator, both orders are in use.
        return _valid(year, (second, first), *[(first, second)] * (numeric[2] != "."))
    names = _Languages()
    has_month_name = any(map(names.month, re.findall(r"[^\W\d]+", text)))
    if has_month_name and sorted(map(len, re.findall(r"\d+", text))) in ([1, 4], [2, 4]):
        with suppress(ValueError, OverflowError):
            # dateutil fills a missing part from the default, so two defaults must agree.
            one, other = (
                parser.parse(text.replace(".", " "), names, default=default).date()
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            )
            return {one} & {other}
    return set()


def _valid(year: int, *orders: tuple[int, int]) -> set[date]:
    days = set()
    for month, day in orders:
        with suppress(ValueError):
            days.add(date(year, month, day))
    return days


@dataclass(frozen=True)
class Period:
    years: int = 0
    months: int = 0
    weeks: int = 0
    days: int = 0

    @property
    def in_months(self) -> int:
        """The years and months alone."""
        return 12 * self.years + self.months

    @property
    def in_days(self) -> int:
        """The weeks and days alone."""
        return 7 * self.weeks + self.days

    def __bool__(self) -> bool:
        return bool(self.in_months or self.in_days)

    def __str__(self) -> str:
        parts = [f"{n} {unit[:-1] if n == 1 else unit}" for unit, n in vars(self).items() if n]
        return " and ".join(parts) or "0 days"


def read_period(typed: str) -> Period:
    text = " ".join(typed.lower().split())
    for number, word in enumerate(_NUMBERS, 1):
        text = re.sub(rf"^{word}\b", str(number), text)
    parts = [(unit[0], int(count)) for count, unit in _PART.findall(text)]
    if not _PERIOD.fullmatch(text) or len(dict(parts)) < len(parts):
        raise UserError(f'"{typed}" is not a period. Write it like 2m, 1y, 10d, 4 months or P4M.')
    period = Period(*(dict(parts).get(unit, 0) for unit in "ymwd"))
    if period.in_months / 12 + period.in_days / 365 > LONGEST_YEARS:
        raise UserError(f'"{typed}" is more than {LONGEST_YEARS} years.')
    return period
