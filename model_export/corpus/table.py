"""The one reader of a CORPUS table: ideas with outcomes, in any format that `screen` reads."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from patentriage.errors import UserError
from patentriage.evidence.record import ADVERSE, FAVOURABLE, NO_FAMILY, read_status
from patentriage.intake.columns import Reading
from patentriage.intake.formats import read_file
from patentriage.intake.idea import Idea, why_unsearchable
from patentriage.intake.tables import Header
from patentriage.triage.targets import TARGETS, Target

OPTIONAL = (
    "filing_date",
    "family",
    "main_cpc",
    "art_unit",
    "split",
    "source",
    "text_kind",
    "oa_text",
)
COLUMNS = ("id", "title", "abstract", "status", *OPTIONAL)
STATUSES = ("GRANTED", "NO_103", "REJECTED_103", "NOT_GRANTED")
STATUS_COLUMNS = ("status", "outcome", "application_status", "case_status")
SPLITS = ("train", "validation", "test")
SPLIT_SYNONYMS = {"training": "train", "val": "validation", "valid": "validation"}
SPLIT_SYNONYMS |= {"dev": "validation", "testing": "test"}
UNKNOWN = ("n/a", "#n/a", "na", "nan", "nat", "none", "null", "unknown", "-", "?")
REASONS_SHOWN = 6
NUMERIC_DATE = r"^(\d\d?)[./ -]+(\d\d?)[./ -]+(\d\d(?:\d\d)?)\b"


@dataclass(frozen=True)
class Corpus:
    """`rows` has every one of COLUMNS as text, "" where unknown, and the boolean `adverse`.

    Dates are YYYY-MM-DD. Every row has a family, which rows with the same abstract share.
    """

    rows: pd.DataFrame
    target: Target
    dropped: dict[str, int] = field(default_factory=dict)  # rows left out, by reason

    def ideas(self) -> list[Idea]:
        return [Idea(*row) for row in self.rows[["id", "title", "abstract"]].to_numpy()]

    def keep(self, wanted: pd.Series, reason: str | None = None) -> "Corpus":
        """Only the wanted rows. With a reason, the others are counted as dropped."""
        lost = {reason: int((~wanted).sum())} if reason and not wanted.all() else {}
        return Corpus(self.rows[wanted].reset_index(drop=True), self.target, self.dropped | lost)

    def split(self, name: str) -> "Corpus":
        return self.keep(self.rows["split"] == name)

    @property
    def has_split(self) -> bool:
        return bool((self.rows["split"] != "").any())


def text_key(abstract: str) -> str:
    """Relatives share an abstract up to case, spacing and punctuation, but seldom a title."""
    return hashlib.sha256(re.sub(r"[\W_]+", "", abstract.lower()).encode()).hexdigest()[:16]


def read_corpus(path: Path) -> Corpus:
    """The rows that have a text and a decided outcome. Their statuses settle the target."""
    kept: list[list[str]] = []
    dropped: Counter[str] = Counter()
    for idea in _ideas(path):
        cells = idea.columns
        status = read_status(next(filter(None, map(cells.get, STATUS_COLUMNS)), "")) or ""
        if idea.fault:  # a broken row may have swallowed others
            raise UserError(f"{idea.id}: {idea.fault}")
        if why_unsearchable(idea) or not idea.abstract:
            dropped["no usable text"] += 1
        elif status not in STATUSES:
            dropped[f"status {status[:30]}" if status else "no status"] += 1
        else:
            optional = (cells.get(column, "") for column in OPTIONAL)
            kept.append([idea.id, idea.title, idea.abstract, status, *optional])
    if not kept:
        raise UserError(
            f"{path} has no row with an abstract and, in a column named status, one of "
            f"{', '.join(STATUSES)}. {left_out(dropped)}".strip()
        )
    rows = pd.DataFrame(kept, columns=COLUMNS)
    for column in OPTIONAL:  # else every row whose family is "n/a" would be one family
        rows[column] = rows[column].mask(rows[column].str.lower().isin(UNKNOWN), "")
    stated = rows["family"].mask(rows["family"].str.lower().isin(NO_FAMILY), "")
    rows = rows.assign(
        adverse=rows["status"].isin(ADVERSE),
        filing_date=_iso_dates(rows["filing_date"]),
        family=families(stated, rows["abstract"].map(text_key)),
        split=_splits(rows["split"]),
        source=rows["source"].str.lower(),
        text_kind=rows["text_kind"].str.lower(),
    )
    return Corpus(rows, target_of(set(rows["status"])), dict(dropped))


class _CorpusReading(Reading):
    @property
    def header(self) -> Header:
        """The usual message offers options that only `screen` has."""
        return replace(super().header, wanted="the columns: title, abstract, status")


def _ideas(path: Path) -> Iterator[Idea]:
    with path.open("rb") as file:
        try:
            yield from read_file(path.name, file, _CorpusReading())
        except UserError as error:
            raise UserError(f"{path}: {error}") from error


def left_out(reasons: Mapping[str, int]) -> str:
    """A sentence on the commonest reasons, or "" if no row was left out."""
    listed = [f"{count:,} ({why})" for why, count in Counter(reasons).most_common(REASONS_SHOWN)]
    more = "; and others" if len(reasons) > REASONS_SHOWN else ""
    return f"Rows left out: {'; '.join(listed)}{more}." if reasons else ""


def families(stated: pd.Series, text_keys: pd.Series) -> pd.Series:
    """Joins stated families through the texts that they share. Each is named by its first row."""
    names = stated.where(stated != "", text_keys)
    nodes, _ = pd.factorize(pd.concat([names.str.lower(), text_keys]))
    ends = nodes.reshape(2, -1)
    graph = coo_array((np.ones(len(names), bool), tuple(ends)), shape=(nodes.max() + 1,) * 2)
    return names.groupby(connected_components(graph, directed=False)[1][ends[0]]).transform("first")


def target_of(statuses: set[str]) -> Target:
    if "NO_103" in statuses:
        if others := statuses - {"NO_103", "REJECTED_103"}:
            raise UserError(f"The status NO_103 goes with REJECTED_103, not with {min(others)}.")
        return TARGETS["any_103"]
    # Beside GRANTED, REJECTED_103 is one way of not being granted.
    specific = statuses - set(FAVOURABLE) == {"REJECTED_103"}
    return TARGETS["rejected_103" if specific else "not_granted"]


def _splits(cells: pd.Series) -> pd.Series:
    names = cells.str.lower().replace(SPLIT_SYNONYMS)
    if (names != "").any() and (unknown := set(names) - set(SPLITS)):
        found = f'"{max(unknown)}"' if any(unknown) else f"empty, as in {sum(names == '')} row(s)"
        raise UserError(f"A split is one of {', '.join(SPLITS)}, not {found}.")
    return names


def _iso_dates(cells: pd.Series) -> pd.Series:
    cells = cells.str.removesuffix(".0")  # 20150304, from a column of numbers with a gap in it
    parts = cells.str.extract(NUMERIC_DATE).dropna()
    plain = cells.drop(parts.index)
    dates = pd.to_datetime(plain, format="mixed", errors="coerce", utc=True).dt.tz_localize(None)
    _require_dates(plain[~(dates.dt.year > 1) & (plain != "")])  # year 1 stands for none given
    if len(parts):
        dates = pd.concat([dates, _numeric_dates(cells, parts)]).sort_index()
    return dates.dt.strftime("%Y-%m-%d").fillna("")


def _numeric_dates(cells: pd.Series, parts: pd.DataFrame) -> pd.Series:
    """Whether the day or the month comes first is settled for the whole column, never guessed."""

    def reading(day: int, month: int) -> pd.Series:
        numbers = parts[day] + " " + parts[month] + " " + parts[2]
        long, short = (
            pd.to_datetime(numbers, format=f"%d %m {year}", errors="coerce")
            for year in ("%Y", "%y")
        )
        return long.fillna(short)

    day_first, month_first = reading(0, 1), reading(1, 0)
    _require_dates(cells[parts.index[day_first.isna() & month_first.isna()]])
    readings = [dates for dates in (day_first, month_first) if dates.notna().all()]
    if not readings or not readings[0].equals(readings[-1]):
        raise UserError(
            f'Filing dates such as "{cells[parts.index[0]]}" do not agree on, or do not show, '
            "whether the day or the month comes first. Write YYYY-MM-DD."
        )
    return readings[0]


def _require_dates(unread: pd.Series) -> None:
    if len(unread):
        raise UserError(f'The filing date "{unread.iloc[0]}" is not a date. Write YYYY-MM-DD.')
