"""Makes a corpus of a firm's own table. Its rows are few, so none is dropped for balance."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from model_export.corpus import shaping, splits
from model_export.corpus.store import Origin, about_table, require_writable, write_corpus
from model_export.corpus.table import COLUMNS, read_corpus, text_key
from patentriage.errors import UserError


def import_corpus(table: Path, output: Path, split: str | None, seed: int) -> None:
    """With no `split`, the table's own is kept; if it has none, families are split at random."""
    require_writable(output)
    corpus = read_corpus(table)
    corpus = replace(
        corpus, rows=corpus.rows.assign(text_key=corpus.rows["abstract"].map(text_key))
    )
    corpus = shaping.deduplicate(corpus)
    if split == "time":
        corpus = corpus.keep(corpus.rows["filing_date"] != "", "no filing date")
    if corpus.rows.empty:
        raise UserError(f"No row of {table} is left: {', '.join(corpus.dropped)}.")
    if split or not corpus.has_split:
        start = splits.latest_share_from(corpus.rows["filing_date"]) if split == "time" else None
        corpus = shaping.split(corpus, seed, start)
    if split == "time" and not (corpus.rows["split"] == "train").any():
        raise UserError(f"The filing dates in {table} leave no earlier row to train on.")
    corpus = corpus.keep(~splits.leaking(corpus.rows), "a relative in an earlier split")

    rows = corpus.rows[list(COLUMNS)]
    if (rows["split"] == "train").all():  # too few to hold any out, which is left to `train`
        rows = rows.assign(split="")
    origin = Origin(
        about_table(table), len(rows) + sum(corpus.dropped.values()), corpus.dropped, []
    )
    write_corpus(output, pa.Table.from_pandas(rows).to_batches(), origin)
