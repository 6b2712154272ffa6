"""A finished chart. Every output format is drawn from this."""

from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from patentriage.evidence.record import Match


@dataclass(frozen=True)
class Cell:
    """The passage of one reference that comes closest to one feature."""

    place: str  # "abstract", "claim 3", "[0042]", "page 7"
    quote: str  # word for word
    score: float
    match: bool  # whether the score reaches the measured level


@dataclass(frozen=True)
class Column:
    reference: Match
    cells: tuple[Cell, ...]  # one for each feature
    whole: bool  # whether the index has its claims or description, or the abstract alone


@dataclass(frozen=True)
class Cover:
    """References, and the features that at least one of them matches, counted from 0."""

    columns: tuple[Column, ...]
    features: tuple[int, ...]
    strength: float

    @classmethod
    def of(cls, *columns: Column) -> "Cover":
        rows = list(zip(*(column.cells for column in columns), strict=True))
        matched = tuple(n for n, cells in enumerate(rows) if any(cell.match for cell in cells))
        return cls(columns, matched, sum(max(cell.score for cell in cells) for cells in rows))

    @property
    def merit(self) -> tuple[int, float]:
        return len(self.features), self.strength

    @property
    def ids(self) -> list[str]:
        return [column.reference.record.id for column in self.columns]

    def to_json(self) -> dict[str, Any]:
        return {"references": self.ids, "features": [n + 1 for n in self.features]}


@dataclass(frozen=True)
class Chart:
    subject: str  # what was split: "abstract", "claim 1"
    features: tuple[str, ...]
    columns: tuple[Column, ...]  # the one that covers most is first
    records: int  # the size of the index
    dates: str  # of its records
    read: int  # how many of its records were compared passage by passage
    notes: tuple[str, ...] = ()

    @property
    def best(self) -> Cover | None:
        """The single reference that covers most, if any covers anything."""
        best = max(map(Cover.of, self.columns), key=lambda cover: cover.merit, default=None)
        return best if best and best.features else None

    @property
    def pair(self) -> Cover | None:
        """The two that cover most together, if that is more than one does alone."""
        pairs = (Cover.of(*pair) for pair in combinations(self.columns, 2))
        pair, best = max(pairs, key=lambda cover: cover.merit, default=None), self.best
        return pair if pair and best and len(pair.features) > len(best.features) else None

    @property
    def not_found(self) -> list[int]:
        found = Cover.of(*self.columns).features
        return [n for n in range(len(self.features)) if n not in found]

    @property
    def caveat(self) -> str:
        scope = f"{self.records:,} record{'s' * (self.records != 1)}, {self.dates}"
        if self.read < self.records:
            scope += f"; the nearest {self.read} were compared passage by passage"
        return (
            "This is neither a prior-art search nor a finding of obviousness. "
            f"It rests on {scope}. A match means similar wording, which often falls short of the "
            "feature: read each passage in its place."
        )

    def to_json(self) -> dict[str, Any]:
        best, pair = self.best, self.pair
        return {
            "subject": self.subject,
            "features": [
                {
                    "number": n + 1,
                    "text": feature,
                    "passages": [
                        {"reference": column.reference.record.id, **asdict(column.cells[n])}
                        for column in self.columns
                    ],
                }
                for n, feature in enumerate(self.features)
            ],
            "references": [c.reference.to_json() | {"whole": c.whole} for c in self.columns],
            "best": best and best.to_json(),
            "pair": pair and pair.to_json(),
            "not_found": [n + 1 for n in self.not_found],
            "records": self.records,
            "dates": self.dates,
            "read": self.read,
            "caveat": self.caveat,
            "notes": list(self.notes),
        }
