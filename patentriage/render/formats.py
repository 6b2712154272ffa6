"""The formats of `screen`. Each loads its libraries only when it is chosen."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, TextIO

from patentriage.errors import UserError

if TYPE_CHECKING:
    from patentriage.triage.result import Result

WRITERS = {
    "table": "screening:write_table",
    "json": "records:write_json",
    "jsonl": "records:write_jsonl",
    "csv": "records:write_csv",
    "xlsx": "spreadsheet:write_xlsx",
    "html": "memo.page:write_html",
    "docx": "memo.word:write_docx",
}
FOR_PEOPLE = ("table", "html", "docx")  # which leave out weak matches
BINARY = ("xlsx", "docx")
# These are built in memory, and nobody reads a longer one.
MAX_IDEAS = {"docx": 2_000, "html": 50_000, "xlsx": 500_000}


def format_for(chosen: str | None, output: Path | None) -> str:
    suffix = output.suffix.lower().lstrip(".") if output else ""
    implied = {"htm": "html", "ndjson": "jsonl"}.get(suffix, suffix)
    if implied in ("pdf", "parquet", "doc", "xls"):
        raise UserError(f"Cannot write .{suffix} files. The formats are: {', '.join(WRITERS)}.")
    if chosen and implied in BINARY and chosen != implied:
        raise UserError(f"Office could not open {output} in the format {chosen}.")
    if chosen in BINARY and not output and sys.stdout.isatty():
        raise UserError(f"A terminal cannot show {chosen}. Add: -o results.{chosen}")
    return chosen or (implied if implied in WRITERS else "table")


def check_room(output_format: str, ideas: int) -> None:
    if ideas > (most := MAX_IDEAS.get(output_format, ideas)):
        raise UserError(f"{output_format} holds up to {most:,} ideas, not {ideas:,}. Write csv.")


def writer(output_format: str) -> Callable[[Iterable["Result"], TextIO], None]:
    write: Callable[..., None] = resolve_name(f"patentriage.render.{WRITERS[output_format]}")
    return write
