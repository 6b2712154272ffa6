"""Tables as people save them: a workbook or any separator, a title on top, empty rows."""

import csv
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, islice, repeat, tee
from typing import BinaryIO

from patentriage.errors import UserError
from patentriage.intake import workbook
from patentriage.intake.decoding import open_text

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 50

csv.field_size_limit(2**31 - 1)  # callers limit the file's size; the default is less than a patent


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by `column_key`
    fault: str | None = None  # why the cells cannot be trusted
    given: dict[str, object] = field(default_factory=dict)  # the user's own headings and values
    sheet: str = ""


@dataclass(frozen=True)
class Header:
    """What makes a row the header."""

    columns: Callable[[Collection[str]], Collection[str]]  # of its keys, those relied on, if any
    wanted: str  # in words

    @classmethod
    def naming(cls, required: Collection[str]) -> "Header":
        wanted = f"the columns: {', '.join(required)}"
        return cls(lambda keys: required if set(keys) >= set(required) else (), wanted)

    def fits(self, headings: Iterable[str]) -> bool:
        return bool(self.columns([*map(column_key, headings)]))

    def fits_line(self, line: str) -> bool:
        return self.fits(re.split(f"[{SEPARATORS}]", line)) or self.fits(_headings(line[:65536]))


@lru_cache(1024)
def column_key(heading: str) -> str:
    """Makes "Filing Date", "filing-date" and "FILING_DATE" one column."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", heading).lower()).strip("_")


def read_table(file: BinaryIO, name: str, header: Header | Collection[str]) -> Iterator[Row]:
    """The rows of a delimited file, or of every sheet of a workbook that has such a header."""
    is_workbook = file.read(4) in (workbook.ZIP, workbook.OLE)
    file.seek(0)
    header = header if isinstance(header, Header) else Header.naming(header)
    if is_workbook:
        return _workbook_rows(file, name, header)
    return read_rows(open_text(file), name, header)


def read_rows(lines: Iterable[str], name: str, header: Header | Collection[str]) -> Iterator[Row]:
    """The rows below the first line that fits the header, or names every required column."""
    header = header if isinstance(header, Header) else Header.naming(header)
    lines = iter(lines)
    for above, line in enumerate(islice(lines, HEADER_WITHIN_LINES)):
        if header.fits_line(line):
            return _delimited_rows(line, lines, _row_maker(_headings(line), name, header), above)
    raise UserError(f"{name} has no header row with {header.wanted}.")


def _separator(header: str) -> str:
    # The header holds no prose, so its commonest separator is the table's.
    return max(SEPARATORS, key=re.sub(r'"[^"]*"', "", header).count)


def _headings(line: str) -> list[str]:
    return next(csv.reader([line], delimiter=_separator(line), skipinitialspace=True), [])


def _row_maker(headings: Sequence[str], name: str, header: Header) -> Callable[..., Row]:
    keys = [column_key(heading) for heading in headings]
    if repeated := [key for key in header.columns(keys) if keys.count(key) > 1]:
        raise UserError(f"{name} has more than one column named {repeated[0]}.")
    names = [heading.strip() for heading in headings]
    names = [
        text if text and text not in names[:place] else f"{text} (column {place + 1})".strip()
        for place, text in enumerate(names)
    ]

    def make(line: int, values: Sequence[object], fault: str | None, sheet: str = "") -> Row:
        cells = dict(zip(keys, chain(map(workbook.as_text, values), repeat("")), strict=False))
        columns = zip(names, headings, chain(values, repeat("")), strict=False)
        given = {text: value for text, heading, value in columns if heading.strip() or value != ""}
        return Row(line, cells, fault, given, sheet)

    return make


def _delimited_rows(
    header: str, body: Iterator[str], make: Callable[..., Row], above: int
) -> Iterator[Row]:
    separator = _separator(header)
    parse = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    width = len(next(parse([header])))
    body, copy = tee(body)
    reader, done = parse(body), 0
    for raw in reader:
        first, source = above + done + 2, list(islice(copy, reader.line_num - done))
        done = reader.line_num
        cells = [cell.strip() for cell in raw]
        # Joined exports repeat their header, and a table copied from a chat ends in a fence.
        if not any(cells) or source[0] == header or cells == ["```"]:
            continue
        fault = None
        if any(cells[width:]):
            fault = f'The row has more cells than the header: quote text that holds "{separator}".'
        if len(source) > 1:
            try:
                next(parse(source, strict=True))
            except csv.Error:
                last = first + len(source) - 1
                fault = f"A quotation mark is never closed, so lines {first}-{last} run together."
        yield make(first, cells, fault)


def _workbook_rows(file: BinaryIO, name: str, header: Header) -> Iterator[Row]:
    found = False
    for sheet, rows in workbook.sheets(file, name):
        numbered = enumerate(rows, 1)
        top = ([*map(workbook.as_text, row)] for _, row in islice(numbered, HEADER_WITHIN_LINES))
        if headings := next(filter(header.fits, top), None):
            found, make = True, _row_maker(headings, name, header)
            for line, values in numbered:
                texts = [*map(workbook.as_text, values)]
                if any(texts) and texts != headings:
                    yield make(line, values, None, sheet)
    if not found:
        raise UserError(f"{name} has no header row with {header.wanted}.")
