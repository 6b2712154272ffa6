"""The Harvard USPTO Patent Dataset: outcomes from its metadata, and texts from its archives."""

import gzip
import io
import json
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import feather

from model_export.corpus import download
from model_export.corpus.oard import NUMBER
from model_export.corpus.table import text_key
from patentriage import home, storage
from patentriage.intake.idea import MIN_WORDS, tidy
from patentriage.render.console import notice, progress
from patentriage.settings import SETTINGS

METADATA = "hupd_metadata_2022-02-22.feather"
METADATA_COLUMNS = [
    "application_number",
    "filing_date",
    "examiner_art_unit",
    "decision_as_of_2020",  # `decision` is older, and calls some abandoned applications accepted
    "patent_issue_date",
    "appl_status_date",
]
TEXTS = pa.schema(
    [(name, pa.string()) for name in ("id", "title", "abstract", "main_cpc", "text_key", "family")]
)
ROWS_AT_ONCE = 5_000
DAMAGE = (gzip.BadGzipFile, tarfile.TarError, zlib.error, EOFError)


def _url(file: str) -> str:
    return f"{SETTINGS['hupd_url'].lookup()[0].rstrip('/')}/{file}"


def load_filings(database: duckdb.DuckDBPyConnection, years: tuple[int, ...]) -> None:
    """Makes the table `filings`. `closed` is the day of the grant or the abandonment."""
    with download.new_client() as client:
        path = download.fetch(client, _url(METADATA), home.folder("downloads") / METADATA)
    with download.discarding_if_damaged(path, pa.ArrowException):
        database.register("metadata", feather.read_table(path, columns=METADATA_COLUMNS))
    day = "coalesce(try_cast({0}::VARCHAR AS DATE), try_strptime({0}::VARCHAR, '%Y%m%d')::DATE)"
    database.execute(
        f"""
        CREATE TABLE filings AS
        SELECT DISTINCT ON (id) {NUMBER.format("application_number")} AS id,
            {day.format("filing_date")} AS filed,
            coalesce(regexp_extract(examiner_art_unit::VARCHAR, '^\\d{{4}}'), '') AS art_unit,
            replace(decision_as_of_2020::VARCHAR, 'CONT-', '') AS decision,
            CASE WHEN decision_as_of_2020::VARCHAR LIKE '%ACCEPTED'
                THEN {day.format("patent_issue_date")}
                ELSE {day.format("appl_status_date")} END AS closed
        FROM metadata WHERE list_contains(?, year(filed))
        """,
        [list(years)],
    )
    database.unregister("metadata")


def read_year(year: int, enough: Callable[[str], bool], scratch: Path) -> Path:
    """A Parquet file of texts, up to the application at which `enough` first says yes.

    Once a whole year has been read, its texts replace the archive on disk.
    """
    whole = home.folder("downloads") / f"hupd-{year}.v1.parquet"
    if whole.exists():
        return whole
    archive = download.partial_file(whole.with_name(f"{year}.tar.gz"))
    notice(f"Reading the applications filed in {year}.")
    stopped = False
    with (
        download.discarding_if_damaged(archive, *DAMAGE),
        download.new_client() as client,
        closing(download.Download(client, _url(f"data/{year}.tar.gz"), archive)) as source,
        progress(f"Applications of {year}") as advance,
        storage.atomic_file(scratch / whole.name) as file,
        pq.ParquetWriter(file, TEXTS, compression="zstd") as writer,
    ):

        def rows() -> Iterator[dict[str, str]]:
            nonlocal stopped
            for row in map(_text_row, _applications(source)):
                advance()
                yield row
                if stopped := enough(row["id"]):
                    return

        remaining = rows()
        while batch := list(islice(remaining, ROWS_AT_ONCE)):
            writer.write_batch(pa.RecordBatch.from_pylist(batch, TEXTS))
    if stopped:
        return scratch / whole.name
    (scratch / whole.name).replace(whole)
    archive.unlink()
    return whole


def _applications(source: io.RawIOBase) -> Iterator[dict[str, Any]]:
    # tarfile's own "r|gz" would not check the checksum, nor notice a missing end.
    with (
        gzip.GzipFile(fileobj=io.BufferedReader(source)) as stream,
        tarfile.open(fileobj=stream, mode="r|") as archive,
    ):
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # it would keep every header
            name = Path(member.name)
            if (
                name.suffix == ".json"
                and name.stem.isdigit()
                and (f := archive.extractfile(member))
            ):
                try:
                    fields = dict(json.loads(f.read(), strict=False))
                except (ValueError, TypeError):
                    fields = {}  # counted later, as having no text
                yield fields | {"application_number": name.stem}
        while stream.read(download.MB):
            pass


def _text_row(fields: dict[str, Any]) -> dict[str, str]:
    title, abstract = (tidy(fields.get(key) or "") for key in ("title", "abstract"))
    if len(abstract.split(maxsplit=MIN_WORDS)) < MIN_WORDS:
        abstract = ""
    key = text_key(abstract)
    # HUPD has no priority claims. A continuation keeps its parent's abstract, or else its title
    # and first inventor.
    first = (fields.get("inventor_list") or [{}])[0]
    inventor = f"{first.get('inventor_name_last') or ''}{first.get('inventor_name_first') or ''}"
    return {
        "id": fields["application_number"].zfill(8),
        "title": title,
        "abstract": abstract,
        "main_cpc": fields.get("main_cpc_label") or "",
        "text_key": key,
        "family": text_key(title + inventor) if title and inventor else key,
    }
