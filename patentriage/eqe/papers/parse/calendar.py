"""The closure days annexed to a paper. They bind candidates even where the real ones differed."""

import datetime
import re
from collections.abc import Iterator
from itertools import pairwise

from patentriage.eqe.papers.model import ClosedDay
from patentriage.eqe.papers.parse.lines import squeeze
from patentriage.eqe.papers.parse.pdf import Page

OFFICES = ("Munich", "The Hague", "Berlin")  # the table's columns
ROWS_OF_A_CALENDAR = 5
_ROW = re.compile(r"(.*?)[ |]*(\d ?\d ?\. ?\d ?\d ?\.(?: ?\d){4})((?: *[|xX])*)$")


def closed_days(page: Page) -> list[ClosedDay]:
    """Empty unless the page is a calendar."""
    days = list(_rows(page))
    return days if len(days) >= ROWS_OF_A_CALENDAR else []


def _rows(page: Page) -> Iterator[ClosedDay]:
    for above, line in pairwise(page.lines):
        if not (row := _ROW.match(line.text)):
            continue
        try:
            day = datetime.datetime.strptime(squeeze(row[2]), "%d.%m.%Y").date()
        except ValueError:
            continue
        names = re.split(
            r" [\u2013-] ?|[\u2013-] ", row[1] or above.text
        )  # German, English, French
        crosses = row[3].split("|")[1:] or row[3].split() * (len(row[3].split()) == len(OFFICES))
        offices = [office for office, cross in zip(OFFICES, crosses, strict=False) if cross.strip()]
        yield ClosedDay(day.isoformat(), names[min(1, len(names) - 1)].strip(), offices)


def describe(days: list[ClosedDay]) -> str:
    """The calendar as text. The first weekday of each month stands in for the printed grid."""
    text = ["Calendar annexed to the paper"]
    for year in sorted({int(day.date[:4]) for day in days}):
        firsts = ", ".join(f"{datetime.date(year, month, 1):%a 1 %b}" for month in range(1, 13))
        text.append(f"{year}: {firsts}.")
    text.append("Besides weekends, an EPO filing office is closed on:")
    for day in days:
        where = "all" if len(day.offices) == len(OFFICES) else ", ".join(day.offices)
        date = datetime.date.fromisoformat(day.date)
        text.append(f"{date:%a %d %b %Y}" + (f" ({where})" if where else ""))
    return "\n".join(text)
