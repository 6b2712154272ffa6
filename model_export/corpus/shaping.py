"""The steps between labelled rows and a corpus: deduplicate, split and balance."""

import pandas as pd

from model_export.corpus import splits
from model_export.corpus.table import Corpus


def deduplicate(corpus: Corpus) -> Corpus:
    """The first filing of each abstract. Needs the column `text_key`."""
    rows = corpus.rows
    agreed = rows.groupby("text_key")["adverse"].transform("nunique") == 1
    corpus = corpus.keep(agreed, "one abstract with both outcomes")
    repeated = corpus.rows.sort_values("filing_date", kind="stable").duplicated("text_key")
    return corpus.keep(~repeated.sort_index(), "a repeated abstract")


def split(corpus: Corpus, seed: int, test_from: str | None) -> Corpus:
    """By time where there is a date that the test rows start from, else at random."""
    rows = corpus.rows
    names = splits.by_time(rows, seed, test_from) if test_from else splits.at_random(rows, seed)
    corpus = Corpus(rows.assign(split=names), corpus.target, corpus.dropped)
    return corpus.keep(names != "", "a test row with an earlier relative")


def balance(corpus: Corpus, seed: int) -> Corpus:
    """Equal outcomes within each split and filing year, so that the era tells nothing."""
    return corpus.keep(_places(corpus.rows, seed).notna(), "surplus of the commoner outcome")


def limit(corpus: Corpus, seed: int, pairs: dict[str, int]) -> Corpus:
    """At most this many rows of each outcome from each year. Splits keep their shares."""
    rows = corpus.rows.assign(place=_places(corpus.rows, seed))
    rows = rows.sort_values(["place", "split"], kind="stable")
    years = rows["filing_date"].str[:4]
    wanted = rows.groupby([years, "adverse"]).cumcount() < years.map(pairs)
    return corpus.keep(wanted.sort_index(), "more than --size asks for")


def _places(rows: pd.DataFrame, seed: int) -> pd.Series:
    """Each row's place, from 0 to 1, in a shuffle of its kind. A row with no partner has none."""
    rows = rows[["split", "adverse"]].assign(year=rows["filing_date"].str[:4])
    rows = rows.sample(frac=1, random_state=seed)
    cells = rows.groupby(["split", "year"])["adverse"]
    adverse = cells.transform("sum")
    pairs = adverse.clip(upper=cells.transform("size") - adverse)
    number = rows.groupby(["split", "year", "adverse"]).cumcount()
    return (number / pairs).where(number < pairs).sort_index()
