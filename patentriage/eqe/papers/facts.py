"""What no paper or report states: addresses, pass marks, dates and appeal outcomes."""

import datetime
import tomllib
from dataclasses import dataclass, field
from functools import cache

from patentriage.home import SHIPPED


@dataclass(frozen=True)
class Facts:
    pass_mark: int
    addresses: list[str]
    blank_voids_question: bool = False
    held_on: datetime.date | None = None  # for a paper that never says what day it is
    both_accepted: list[str] = field(default_factory=list)


@cache
def by_year() -> dict[int, Facts]:
    table = tomllib.loads((SHIPPED / "eqe" / "years.toml").read_text(encoding="utf-8"))
    return {int(year): Facts(**facts) for year, facts in table.items()}
