"""The Office Action Research Dataset: which applications drew a §102 or a §103 rejection."""

import shutil
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path, PurePath

import duckdb

from model_export.corpus import portal
from model_export.corpus.download import discarding_if_damaged
from patentriage import home
from patentriage.errors import UserError
from patentriage.render.console import notice

PRODUCT, FILE = "PTOFFACT", "office_actions.csv"
PAGE = "https://data.uspto.gov/bulkdata/datasets/ptoffact"
PUBLISHED_ROWS = 4_384_532
SPREADSHEET_ROWS = 1_048_575
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, duckdb.Error)

# The sources spell an application number with or without "US", a slash, commas and zeros.
NUMBER = "lpad(regexp_replace({}::VARCHAR, '\\.0$|\\D', '', 'g'), 8, '0')"


def downloaded() -> Path:
    return home.root() / "downloads" / f"{FILE}.zip"


def require_access(saved: Path | None) -> None:
    if not (saved or downloaded().exists() or portal.has_key()):
        raise UserError(
            "§103 labels need the USPTO's Office Action Research Dataset. Do one of these:\n"
            f"- Save {FILE}.zip (83 MB) from {PAGE} in a browser, and add --oard FILE.\n"
            f"- Set {portal.KEY_VARIABLE} to a free key from {portal.KEY_PAGE}.\n"
            "- Add --labels not-granted, which needs neither. That model measures abandonment "
            "on any ground, not §103."
        )


def load_rejections(database: duckdb.DuckDBPyConnection, saved: Path | None) -> None:
    """Makes the table `rejections`, with one row for each application that has an action."""
    if saved:
        try:
            _load(database, saved)
        except UNREADABLE as error:
            cause = str(error).partition("\n")[0]
            raise UserError(f"{saved} is not a whole {FILE} or its zip: {cause}") from error
        return
    if not downloaded().exists():
        with closing(portal.Portal()) as uspto:
            uspto.bulk_file(PRODUCT, downloaded())
    with discarding_if_damaged(downloaded(), *UNREADABLE):
        _load(database, downloaded())


def _load(database: duckdb.DuckDBPyConnection, file: Path) -> None:
    with tempfile.TemporaryDirectory(dir=home.folder("downloads", "scratch")) as scratch:
        table = _unzipped(file, Path(scratch)) if file.suffix.lower() == ".zip" else file
        database.execute(
            f"""
            CREATE TABLE rejections AS
            SELECT {NUMBER.format("app_id")} AS id, count(*) AS actions,
                bool_or(rejection_102::DOUBLE = 1) AS under_102,
                bool_or(rejection_103::DOUBLE = 1) AS under_103
            FROM read_csv(?, header = true, all_varchar = true)
            WHERE app_id IS NOT NULL GROUP BY 1
            """,
            [str(table)],
        )
    [(rows,)] = database.sql("SELECT coalesce(sum(actions), 0) FROM rejections").fetchall()
    # An action that is missing turns a rejected application into one that never was.
    if rows in (0, SPREADSHEET_ROWS):
        raise UserError(f"{file} has been cut short, as a spreadsheet does. Download it again.")
    if rows != PUBLISHED_ROWS:
        notice(f"{file.name} has {rows:,} actions; the published file has {PUBLISHED_ROWS:,}.")


def _unzipped(file: Path, folder: Path) -> Path:
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if PurePath(name).name.lower() == FILE]
        if not names:
            raise zipfile.BadZipFile(f"it holds no {FILE}")
        with archive.open(names[0]) as source, (folder / FILE).open("wb") as target:
            shutil.copyfileobj(source, target)
    return folder / FILE
