"""Joins HUPD and OARD into a corpus. The texts stay on disk; only keys are held in memory."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pandas as pd
from filelock import FileLock

from model_export.corpus import hupd, oard, portal, shaping
from model_export.corpus.office_actions import fetch_texts
from model_export.corpus.rules import Order
from model_export.corpus.store import Origin, require_writable, write_corpus
from model_export.corpus.table import STATUSES, Corpus, families
from patentriage import home
from patentriage.errors import UserError
from patentriage.render.console import notice

MEMORY_LIMIT = "1GB"  # beyond it DuckDB works on disk
SPARE = 1.15  # read beyond --size, for what deduplicating and balancing will drop


def require_access(order: Order) -> None:
    if order.rule.needs_oard:
        oard.require_access(order.oard)
    if order.oa_text and not portal.has_key():
        raise UserError(f"--oa-text needs a key from {portal.KEY_PAGE} in {portal.KEY_VARIABLE}.")


def build_corpus(order: Order, output: Path) -> None:
    require_writable(output)
    require_access(order)
    with _workspace() as (database, scratch):
        _label_filings(database, order)
        _read_texts(database, order, scratch)
        notice("Deduplicating, splitting and balancing.")
        labelled = _labelled(database, order)
        corpus = _shape(labelled, order)
        rows = corpus.rows
        notes = _notes(rows, order)
        texts = {}
        if order.oa_text:  # only the index uses it, and that holds only training rows
            asked = rows["id"][rows["adverse"] & (rows["split"] == "train")]
            texts = fetch_texts(asked.tolist())
            notes.append(f"{len(texts):,} of {len(asked):,} rejected training rows have §103 text.")
        database.register("chosen", rows.assign(oa_text=rows["id"].map(lambda n: texts.get(n, ""))))
        joined = database.sql(
            """
            SELECT id, title, abstract, status, filing_date, chosen.family, main_cpc, art_unit,
                split, 'hupd' AS source, 'publication' AS text_kind, oa_text
            FROM texts JOIN chosen USING (id) QUALIFY row_number() OVER (PARTITION BY id) = 1
            ORDER BY id
            """
        )
        origin = Origin(
            order.about, len(rows) + sum(corpus.dropped.values()), corpus.dropped, notes
        )
        write_corpus(output, joined.to_arrow_reader(hupd.ROWS_AT_ONCE), origin)


@contextmanager
def _workspace() -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    with FileLock(home.folder("downloads") / ".lock"):
        shutil.rmtree(home.root() / "downloads" / "scratch", ignore_errors=True)  # a killed run's
        scratch = home.folder("downloads", "scratch")
        settings: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": MEMORY_LIMIT,
            "threads": 2,  # each needs its share of that memory
            "temp_directory": str(scratch),
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=settings) as database:
                database.execute("SET enable_progress_bar = false")  # it draws on stdout
                yield database, scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _label_filings(database: duckdb.DuckDBPyConnection, order: Order) -> None:
    """Makes the table `labels`. OARD comes first, as it is small and the likelier to fail."""
    if order.rule.needs_oard:
        oard.load_rejections(database, order.oard)
    else:
        database.execute(
            "CREATE TABLE rejections (id TEXT, actions INT, under_102 BOOL, under_103 BOOL)"
        )
    hupd.load_filings(database, order.years)
    database.execute(
        f"""
        CREATE TABLE labels AS
        SELECT id, filed, art_unit, actions, {order.rule.sql} AS status FROM (
            SELECT filings.*, coalesce(actions, 0) AS actions,
                coalesce(under_102, false) AS under_102, coalesce(under_103, false) AS under_103
            FROM filings LEFT JOIN rejections USING (id)
        );
        DROP TABLE filings; DROP TABLE rejections
        """
    )
    found = {status for (status,) in database.sql("SELECT DISTINCT status FROM labels").fetchall()}
    _require_both(found, order)


def _require_both(statuses: set[str], order: Order) -> None:
    target = order.rule.target
    if missing := {target.favourable, target.adverse} - statuses:
        raise UserError(f"No application of these filing years has the label {min(missing)}.")


def _read_texts(database: duckdb.DuckDBPyConnection, order: Order, scratch: Path) -> None:
    files = [hupd.read_year(year, _enough(database, order, year), scratch) for year in order.years]
    database.read_parquet(list(map(str, files))).create_view("texts")


def _enough(database: duckdb.DuckDBPyConnection, order: Order, year: int) -> Callable[[str], bool]:
    """Told of each application that is read, it says when both outcomes have their share."""
    if (pairs := order.pairs_from(year)) is None:
        return lambda number: False
    query = "SELECT id, status FROM labels WHERE year(filed) = ?"
    statuses = dict(database.execute(query, [year]).fetchall())
    target, counts = order.rule.target, Counter[str | None]()

    def enough(number: str) -> bool:
        counts[statuses.get(number)] += 1
        return min(counts[target.favourable], counts[target.adverse]) >= pairs * SPARE

    return enough


def _labelled(database: duckdb.DuckDBPyConnection, order: Order) -> Corpus:
    rows = database.sql(
        """
        SELECT DISTINCT ON (id) id, filed::VARCHAR AS filing_date, art_unit, actions, text_key,
            family, CASE WHEN status IS NULL THEN 'not in the metadata for these years'
                WHEN abstract = '' THEN 'no usable text' ELSE status END AS status
        FROM texts LEFT JOIN labels USING (id) ORDER BY id
        """
    ).df()
    usable = rows["status"].isin(STATUSES)
    dropped = {str(reason): int(n) for reason, n in rows["status"][~usable].value_counts().items()}
    rows = rows[usable].reset_index(drop=True)
    _require_both(set(rows["status"]), order)
    target = order.rule.target
    rows = rows.assign(
        adverse=rows["status"] == target.adverse, family=families(rows["family"], rows["text_key"])
    )
    return Corpus(rows, target, dropped)


def _shape(corpus: Corpus, order: Order) -> Corpus:
    test_from = str(order.years[-1]) if order.split == "time" else None
    corpus = shaping.split(shaping.deduplicate(corpus), order.seed, test_from)
    corpus = shaping.balance(corpus, order.seed)
    if order.size:
        pairs = {str(year): order.pairs_from(year) or 0 for year in order.years}
        corpus = shaping.limit(corpus, order.seed, pairs)
    _require_both(set(corpus.rows["status"]), order)
    return corpus


def _notes(rows: pd.DataFrame, order: Order) -> list[str]:
    notes = []
    if order.rule.needs_oard:
        notes.append(
            f"{(rows['actions'] == 0).sum():,} {order.rule.target.favourable} rows have no office "
            "action on record: they were allowed at once, or OARD missed them."
        )
    if order.size and len(rows) < order.size * 0.99:
        notes.append(f"These years gave fewer rows than the {order.size:,} asked for.")
    return notes
