"""Assigns rows to train, validation and test. A family is never on two sides."""

import numpy as np
import pandas as pd

VALIDATION_SHARE = TEST_SHARE = 0.15
MIN_FAMILIES = 20  # of each outcome; with fewer, all are needed for training


def at_random(rows: pd.DataFrame, seed: int, test_share: float = TEST_SHARE) -> pd.Series:
    """Each outcome gives the same share of its families to each split."""
    adverse = rows.groupby("family")["adverse"].max().sample(frac=1, random_state=seed)
    if min(adverse.sum(), (~adverse).sum()) < MIN_FAMILIES:
        return pd.Series("train", rows.index)
    by_outcome = adverse.groupby(adverse)
    place = rows["family"].map(by_outcome.cumcount() / by_outcome.transform("size"))
    held_out = [place < test_share, place < test_share + VALIDATION_SHARE]
    return pd.Series(np.select(held_out, ["test", "validation"], "train"), rows.index)


def by_time(rows: pd.DataFrame, seed: int, test_from: str) -> pd.Series:
    """Later filings are the test. One with an earlier relative gets "", and must be dropped."""
    late = rows["filing_date"] >= test_from
    splits = at_random(rows[~late], seed, test_share=0).reindex(rows.index, fill_value="test")
    return splits.mask(late & ~late.groupby(rows["family"]).transform("all"), "")


def latest_share_from(dates: pd.Series) -> str:
    """The date from which the last TEST_SHARE of the rows were filed."""
    return str(dates.sort_values().iloc[int(len(dates) * (1 - TEST_SHARE))])


def leaking(rows: pd.DataFrame) -> pd.Series:
    """Held-out rows with a relative in a split that is used before theirs."""
    order = rows["split"].map({"train": 0, "validation": 1, "test": 2})
    return order > order.groupby(rows["family"]).transform("min")
