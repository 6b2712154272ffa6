"""What a memo is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from patentriage.triage.routing import Band

INK = {Band.HIGHER: "A4262C", Band.UNCLEAR: "7A5C00", Band.LOWER: "1E6B45"}
TINT = {Band.HIGHER: "FBECEC", Band.UNCLEAR: "FBF5E0", Band.LOWER: "E8F4EC"}


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "strong", "quiet", "quote"] = "plain"
    link: str | None = None


@dataclass(frozen=True)
class Banner:
    band: Band
    headline: str
    text: str


@dataclass(frozen=True)
class Facts:
    rows: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Cell:
    lines: Sequence[Text]
    marked: bool = False

    @classmethod
    def of(cls, *lines: Text | str, marked: bool = False) -> "Cell":
        texts = (Text(line) if isinstance(line, str) else line for line in lines)
        return cls([line for line in texts if line.text], marked)


@dataclass(frozen=True)
class Grid:
    columns: Sequence[tuple[str, float]]  # each heading, and its share of the width
    rows: Sequence[Sequence[Cell]]  # a row of one cell spans the table


Part = Heading | Text | Banner | Facts | Grid
