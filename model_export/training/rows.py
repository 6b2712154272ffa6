"""Readies a corpus for training: no giveaways, no leaks, and rows to validate and test on."""

from dataclasses import replace

import pandas as pd

from model_export.corpus import splits
from model_export.corpus.table import Corpus, left_out
from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.triage.classifier import model_input


def prepare(corpus: Corpus, seed: int, cross_validate: bool = False) -> Corpus:
    """Adds the column `stratum`. Splits stay empty only where cross-validation replaces them."""
    corpus = corpus.keep(corpus.rows["text_kind"] != "grant", "a grant's text, which tells all")
    if corpus.has_split:
        corpus = corpus.keep(~splits.leaking(corpus.rows), "a relative in an earlier split")
    corpus = _matched(corpus)
    rows = corpus.rows
    if not corpus.has_split and not cross_validate:
        rows = rows.assign(split=splits.at_random(rows, seed))
    elif corpus.has_split and "validation" not in set(rows["split"]):
        carved = splits.at_random(rows[rows["split"] == "train"], seed, test_share=0)
        rows = rows.assign(split=carved.combine_first(rows["split"]))
    learning = rows[rows["split"].isin(["train", ""])]
    if learning["adverse"].nunique() < 2:
        target, where = corpus.target, ' in the split "train"' * corpus.has_split
        found = ", ".join(learning["status"].unique()) or "none"
        raise UserError(
            f"Training needs both {target.favourable} and {target.adverse} rows, and has "
            f"{found}{where}. {left_out(corpus.dropped)}".strip()
        )
    if not _has_both(learning, learning["stratum"]).any():
        rows = rows.assign(stratum="")
    return replace(corpus, rows=rows)


def _matched(corpus: Corpus) -> Corpus:
    """Source and filing year predict outcomes, so rows are compared only where they share both."""
    rows = corpus.rows
    strata = rows["source"] + " " + rows["filing_date"].str[:4]
    mixed = _has_both(rows, strata)
    pairs = pd.crosstab(strata, rows["adverse"]).min(axis=1).sum()
    if pairs < rows["adverse"].value_counts().min() / 2:
        notice(
            "Few rows share a source and filing year with the other outcome, so all are compared "
            "together. The model may learn the era or the source in place of the merit."
        )
        return replace(corpus, rows=rows.assign(stratum=""))
    corpus = replace(corpus, rows=rows.assign(stratum=strata))
    if not mixed.any():  # one outcome in all, which `prepare` explains
        return corpus
    return corpus.keep(mixed, "only one outcome in their source and filing year")


def _has_both(rows: pd.DataFrame, strata: pd.Series) -> pd.Series:
    return rows["adverse"].groupby(strata).transform("nunique") == 2


def texts_of(corpus: Corpus) -> list[str]:
    return [model_input(idea) for idea in corpus.ideas()]
