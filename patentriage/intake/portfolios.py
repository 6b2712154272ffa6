"""One idea from each row of a table, or each JSON object."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, BinaryIO, TextIO

from patentriage.errors import UserError
from patentriage.intake.columns import Reading, under_our_names
from patentriage.intake.idea import Idea, tidy
from patentriage.intake.passages import claims_in, description_in
from patentriage.intake.tables import Row, column_key


def from_rows(name: str, rows: Iterable[Row], reading: Reading) -> Iterator[Idea]:
    first_sheet = None
    for row in rows:
        first_sheet = first_sheet or row.sheet
        sheet = "" if row.sheet == first_sheet else f"{row.sheet}:"
        yield _idea(f"{name}:{sheet}{row.line}", row.cells, row.given, reading, row.fault)


def from_json(name: str, text: TextIO, one_document: bool, reading: Reading) -> Iterator[Idea]:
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
            yield _from_record(f"{name}:{position}", record, reading)


def from_parquet(name: str, file: BinaryIO, reading: Reading) -> Iterator[Idea]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        table = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        if not reading.header.fits(table.schema_arrow.names):
            raise UserError(f"The file needs {reading.header.wanted}.")
        batches = table.iter_batches(batch_size=256, use_threads=False)
        records = (record for batch in batches for record in batch.to_pylist())
        for number, record in enumerate(records, 1):
            yield _from_record(f"{name}:{number}", record, reading)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise UserError(f"The file is not a readable Parquet file: {error}") from error


def _from_record(place: str, record: Any, reading: Reading) -> Idea:
    if not isinstance(record, dict):
        return Idea(place, fault='Expected an object with "title" and "abstract".')
    values = {column_key(key): "" if value is None else value for key, value in record.items()}
    found = _columns(reading, tuple(values))
    if not found.keys() & {"title", "abstract"}:
        wanted = "The record has no title or abstract. See --title-column and --abstract-column."
        return Idea(tidy(str(values.get("id", ""))) or place, fault=wanted)
    if not all(isinstance(values[found[key]], str) for key in found.keys() & {"title", "abstract"}):
        return Idea(
            tidy(str(values.get("id", ""))) or place, fault="Title and abstract must be text."
        )
    cells = {
        key: "\n".join(map(str, value)) if isinstance(value, list) else str(value).strip()
        for key, value in values.items()
    }
    return _idea(place, cells, record, reading)


@lru_cache(16)
def _columns(reading: Reading, keys: tuple[str, ...]) -> dict[str, str]:
    return reading.find(keys)


def _idea(
    place: str,
    cells: Mapping[str, str],
    given: Mapping[str, object],
    reading: Reading,
    fault: str | None = None,
) -> Idea:
    found = _columns(reading, tuple(cells))
    ours = under_our_names(cells, found)
    name, title, abstract = (tidy(ours.get(key, "")) for key in ("id", "title", "abstract"))
    passages = (*claims_in(ours.get("claims", "")), *description_in(ours.get("description", "")))
    scored = found.get("abstract", "abstract")
    section = "" if scored == "abstract" else scored.replace("_", " ").capitalize()
    return Idea(name or place, title, abstract, ours, fault, passages, section, given=given)
