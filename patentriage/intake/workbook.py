"""The cells of an XLSX, XLS or ODS workbook."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import BinaryIO

from patentriage.errors import UserError
from patentriage.intake.limits import archive_members

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"  # Office's older container, which also wraps any file with a password


def sheets(file: BinaryIO, name: str) -> Iterator[tuple[str, Iterator[Sequence[object]]]]:
    """Each visible sheet's name and rows. A formula gives the value that was saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    if file.read(4) == ZIP:
        archive_members(file, name)
    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.height:
                    yield about.name, sheet.iter_rows()
    except PasswordError as error:
        raise UserError(f"{name} is locked with a password. Save a copy without one.") from error
    except CalamineError as error:
        raise UserError(f"{name} cannot be read as a workbook ({error}).") from error


def as_text(value: object) -> str:
    """A cell as it would be typed: 14123456, not 14123456.0."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel's own precision
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).strip()
