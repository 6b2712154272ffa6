"""Reads the ideas in one file: prose, a delimited table, JSON or Parquet."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import PurePath
from typing import Any, BinaryIO, TextIO

from patentriage.errors import UserError
from patentriage.intake import tables
from patentriage.intake.decoding import open_text
from patentriage.intake.idea import MAX_CHARACTERS, Idea, tidy
from patentriage.intake.prose import split_prose

REQUIRED = ("title", "abstract")
TABLE_SUFFIXES = {".csv", ".tsv"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
SUFFIXES = {".txt", ".text", ".md", ".parquet", *TABLE_SUFFIXES, *JSON_SUFFIXES}

# Formats that open with readable characters, and would otherwise be scored as prose.
_DOCUMENT = re.compile(r"\s*(%PDF-|PK\x03|\{\\rtf|<\?xml|<!doctype|<html)", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def read_file(name: str, file: BinaryIO) -> Iterator[Idea]:
    """The content decides the format, since standard input has no suffix."""
    suffix = PurePath(name).suffix.lower()
    is_parquet = file.read(4) == b"PAR1" or suffix == ".parquet"
    file.seek(0)
    if is_parquet:
        return _parquet(name, file)

    text = open_text(file)
    start = text.tell()
    opening = text.read(65536)
    text.seek(start)
    if not opening.strip():
        raise UserError("The file is empty.")
    if _DOCUMENT.match(opening) or len(_CONTROL.findall(opening)) > len(opening) / 50:
        raise UserError("The file is not plain text. Save it as UTF-8 text or CSV.")
    if suffix in JSON_SUFFIXES or re.match(r'\s*(\[\s*)?\{\s*"', opening):
        return _json(name, text, one_document=bool(re.match(r"\s*(\[|\{[ \t]*\n)", opening)))
    if suffix in TABLE_SUFFIXES or _has_header(opening):
        rows = tables.read_rows(text, "The file", REQUIRED)
        return (_idea(f"{name}:{row.line}", row.cells, row.fault) for row in rows)
    title, abstract = split_prose(text.read(2 * MAX_CHARACTERS))
    return iter([Idea(name, tidy(title), tidy(abstract))])


def _has_header(opening: str) -> bool:
    """Prose can say ", title, abstract," too, but not between cells of a few words."""
    return any(
        tables.Header.naming(REQUIRED).fits_line(line)
        and not re.search(rf"(?:[^\s{tables.SEPARATORS}]++ ){{7}}|\.\s*$", line)
        for line in islice(opening.splitlines(), tables.HEADER_WITHIN_LINES)
    )


def _idea(place: str, cells: Mapping[str, str], fault: str | None = None) -> Idea:
    title, abstract = (tidy(cells.get(column, "")) for column in REQUIRED)
    return Idea(tidy(cells.get("id", "")) or place, title, abstract, cells, fault)


def _from_record(place: str, record: Any) -> Idea:
    if not isinstance(record, dict):
        return Idea(place, fault='Expected an object with "title" and "abstract".')
    values = {tables.column_key(key): value for key, value in record.items() if value is not None}
    if not all(isinstance(values.get(column, ""), str) for column in REQUIRED):
        return _idea(place, {"id": str(values.get("id", ""))}, "Title and abstract must be text.")
    return _idea(place, {key: str(value).strip() for key, value in values.items()})


def _json(name: str, text: TextIO, one_document: bool) -> Iterator[Idea]:
    for number, source in enumerate([text.read()] if one_document else text, 1):
        if not source.strip():
            continue
        try:
            parsed = json.loads(source, strict=False)
        except (ValueError, RecursionError) as error:
            yield Idea(f"{name}:{number}", fault=f"This is not valid JSON: {error}")
            continue
        records = parsed if one_document and isinstance(parsed, list) else [parsed]
        for position, record in enumerate(records, number):
            yield _from_record(f"{name}:{position}", record)


def _parquet(name: str, file: BinaryIO) -> Iterator[Idea]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        table = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        if not {tables.column_key(column) for column in table.schema_arrow.names} >= {*REQUIRED}:
            raise UserError(f"The file needs the columns: {', '.join(REQUIRED)}.")
        batches = table.iter_batches(batch_size=256, use_threads=False)
        records = (record for batch in batches for record in batch.to_pylist())
        for number, record in enumerate(records, 1):
            yield _from_record(f"{name}:{number}", record)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise UserError(f"The file is not a readable Parquet file: {error}") from error
