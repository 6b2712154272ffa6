"""A corpus on disk: one Parquet file, which also says where its rows came from."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from model_export.corpus.table import COLUMNS
from patentriage import storage
from patentriage.errors import UserError
from patentriage.intake.formats import SUFFIXES

FORMAT_VERSION = 1
KEY = b"patentriage"
SCHEMA = pa.schema([(column, pa.string()) for column in COLUMNS])


@dataclass(frozen=True)
class Origin:
    about: str  # a paragraph for the model card: sources, label rule and licence
    read: int
    dropped: dict[str, int]  # by reason, in the order of the steps
    notes: list[str]


def about_table(table: Path) -> str:
    return f"The table {table.name}, with the outcomes that it states."


def require_writable(path: Path) -> None:
    if path.suffix.lower() in SUFFIXES - {".parquet"}:
        raise UserError(f"A corpus is written as Parquet. Name it {path.stem}.parquet.")
    if path.exists():
        raise UserError(f"{path} already exists. Name a new file.")
    if not path.resolve().parent.is_dir():
        raise UserError(f"Cannot write {path.name}: the folder {path.parent} does not exist.")


def write_corpus(path: Path, batches: Iterable[pa.RecordBatch], origin: Origin) -> None:
    about = json.dumps({"format_version": FORMAT_VERSION, **asdict(origin)})
    schema = SCHEMA.with_metadata({KEY: about})
    with (
        storage.atomic_file(path) as file,
        pq.ParquetWriter(file, schema, compression="zstd") as out,
    ):
        for batch in batches:
            out.write_batch(batch.select(COLUMNS).cast(schema))


def origin_of(path: Path) -> Origin | None:
    """None for a table that no `corpus` command wrote."""
    try:
        schema = pq.read_schema(path)
    except pa.ArrowInvalid:
        return None
    if KEY not in (schema.metadata or {}) or not schema.equals(SCHEMA):  # or one edited since
        return None
    try:
        content = json.loads(schema.metadata[KEY])
        storage.check_version(path, content.pop("format_version"), FORMAT_VERSION)
        return Origin(**content)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged.") from error
