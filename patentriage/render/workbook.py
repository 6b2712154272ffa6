"""Writes XLSX workbooks in which text stays text."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from math import isfinite
from typing import Any, BinaryIO

from patentriage.errors import UserError
from patentriage.render.escape import plain

MAX_ROWS = 1_048_575  # Excel's limits
MAX_CELL_CHARACTERS = 32_767
CUT = " [cut: too long for a cell]"
MAX_WIDTH = 60
LINE_HEIGHT, MAX_HEIGHT = 15, 409  # points


@dataclass(frozen=True)
class Sheet:
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]  # text, numbers, booleans, dates and None
    wrap: bool = False  # for rows that are to be read, more than sorted
    scales: Mapping[str, range] = field(default_factory=dict)  # the marks that a column accepts


def write_workbook(out: BinaryIO, sheets: Mapping[str, Sheet]) -> None:
    import xlsxwriter

    if any(len(sheet.rows) > MAX_ROWS for sheet in sheets.values()):
        raise UserError(f"A worksheet holds at most {MAX_ROWS:,} rows. Write CSV.")
    # In memory, or the library would leave text in temporary files, and its archive open if the
    # disk is full.
    with xlsxwriter.Workbook(
        made := io.BytesIO(), {"in_memory": True, "remove_timezone": True}
    ) as book:
        for name, sheet in sheets.items():
            _fill(book, book.add_worksheet(name), sheet)
    out.write(made.getbuffer())


def _fill(book: Any, page: Any, sheet: Sheet) -> None:
    heading = book.add_format({"bold": True, "bg_color": "#E8ECF1", "bottom": 1})
    top = {"valign": "top"}
    styles = {
        str: book.add_format(top | {"num_format": "@", "text_wrap": sheet.wrap}),
        float: book.add_format(top),
        date: book.add_format(top | {"num_format": "yyyy-mm-dd"}),
        datetime: book.add_format(top | {"num_format": "yyyy-mm-dd hh:mm"}),
    }
    widths = [len(text) + 4 for text in sheet.headings]
    for column, text in enumerate(sheet.headings):
        page.write_string(0, column, _text(text), heading)
    for line, row in enumerate(sheet.rows, 1):
        if sheet.wrap:  # LibreOffice does not fit a row to its text
            page.set_row(line, min(MAX_HEIGHT, LINE_HEIGHT * max(map(_lines, row), default=1)))
        for column, value in enumerate(row):
            if value is None or value == "":
                continue
            widths[column] = max(widths[column], len(str(value)) + 2)
            if isinstance(value, bool):
                page.write_boolean(line, column, value, styles[float])
            elif isinstance(value, int | float) and isfinite(value):
                page.write_number(line, column, value, styles[float])
            elif isinstance(value, date):
                page.write_datetime(line, column, value, styles.get(type(value), styles[datetime]))
            else:
                page.write_string(line, column, _text(value), styles[str])
    for column, width in enumerate(widths):
        page.set_column(column, column, min(width, MAX_WIDTH))
    _limit_to_scales(page, sheet)
    page.freeze_panes(1, 0)
    page.autofilter(0, 0, len(sheet.rows), len(widths) - 1)


def _limit_to_scales(page: Any, sheet: Sheet) -> None:
    for name, marks in sheet.scales.items():
        column = sheet.headings.index(name)
        rule = {
            "validate": "integer",
            "criteria": "between",
            "minimum": marks[0],
            "maximum": marks[-1],
        }
        page.data_validation(1, column, max(len(sheet.rows), 1), column, rule)


def _lines(value: object) -> int:
    return sum(len(paragraph) // (MAX_WIDTH - 5) + 1 for paragraph in str(value).split("\n"))


def _text(value: object) -> str:
    text = plain(str(value).replace("\r\n", "\n"))
    if len(text) > MAX_CELL_CHARACTERS:
        return text[: MAX_CELL_CHARACTERS - len(CUT)] + CUT
    return text
