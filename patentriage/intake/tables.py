"""Delimited tables as people save them: any separator, a title on top, empty rows."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, repeat, tee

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
            return _rows(header, lines, name, required, above)
    raise UserError(f"{name} has no header row with the columns: {', '.join(required)}.")


def _rows(
    header: str, body: Iterator[str], name: str, required: Collection[str], above: int
) -> Iterator[Row]:
    # The header holds no prose, so its commonest separator is the table's.
    separator = max(SEPARATORS, key=re.sub(r'"[^"]*"', "", header).count)
    parse = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    columns = [column_key(heading) for heading in next(parse([header]))]
    if repeated := [key for key in required if columns.count(key) > 1]:
        raise UserError(f"{name} has more than one column named {repeated[0]}.")

    body, copy = tee(body)
    reader, done = parse(body), 0
    for raw in reader:
        first, source = above + done + 2, list(islice(copy, reader.line_num - done))
        done = reader.line_num
        cells = [cell.strip() for cell in raw]
        if not any(cells) or source[0] == header:  # joined exports repeat their header
            continue
        fault = None
        if any(cells[len(columns) :]):
            fault = f'The row has more cells than the header: quote text that holds "{separator}".'
        if len(source) > 1:
            try:
                next(parse(source, strict=True))
            except csv.Error:
                last = first + len(source) - 1
                fault = f"A quotation mark is never closed, so lines {first}-{last} run together."
        yield Row(first, dict(zip(columns, chain(cells, repeat("")), strict=False)), fault)
