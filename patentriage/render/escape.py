"""Keeps users' and models' text from acting as anything but text."""

import json
import re
from typing import Any

# Control characters start terminal escapes; the others reverse the direction of what follows.
_ACTIVE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def plain(text: str) -> str:
    return _ACTIVE.sub("\ufffd", text)


def spreadsheet_cell(value: object) -> object:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    return f"'{plain(value)}" if value.lstrip().startswith(tuple("=+-@")) else plain(value)


def to_json(value: Any, indent: int | None = None) -> str:
    """ASCII only, which is safe in any terminal and any locale."""
    return json.dumps(value, indent=indent, allow_nan=False)
