"""Delimited tables as people save them: any separator, a title on top, empty rows."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from patentriage.errors import UserError

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 50

csv.field_size_limit(2**31 - 1)  # callers limit the file's size; the default is less than a patent


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by `column_key`
    fault: str | None = None  # why the cells cannot be trusted


def column_key(heading: str) -> str:
    """Makes "Filing Date", "filing-date" and "FILING_DATE" one column."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def is_header(line: str, required: Collection[str]) -> bool:
    return {column_key(cell) for cell in re.split(f"[{SEPARATORS}]", line)} >= set(required)


def read_rows(lines: Iterable[str], name: str, required: Collection[str]) -> Iterator[Row]:
    """The rows below the first line that names every required column."""
    lines = iter(lines)
    for above, header in enumerate(islice(lines, HEADER_WITHIN_LINES)):
        if is_header(header, required):
            return _rows(header, lines, name, above)
    raise UserError(f"{name} has no header row with the columns: {', '.join(required)}.")


def _rows(header: str, body: Iterator[str], name: str, above: int) -> Iterator[Row]:
    # The header holds no prose, so its commonest separator is the table's.
    separator = max(SEPARATORS, key=re.sub(r'"[^"]*"', "", header).count)
    reader = csv.reader(chain([header], body), delimiter=separator, skipinitialspace=True)
    columns = [column_key(heading) for heading in next(reader)]
    if repeated := {key for key in columns if key and columns.count(key) > 1}:
        raise UserError(f"{name} has more than one column named {', '.join(sorted(repeated))}.")
    named = max(position for position, key in enumerate(columns, 1) if key)
    line = above + reader.line_num + 1
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        if any(cells) and [column_key(cell[:100]) for cell in cells] != columns:
            fault = None
            if any(cells[named:]):
                fault = f'more cells than the header has: put text with "{separator}" in quotes'
            yield Row(line, dict(zip(columns, chain(cells, [""] * named), strict=False)), fault)
        line = above + reader.line_num + 1
