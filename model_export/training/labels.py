"""Which rows are compared with which, so that a model learns from text and not from confounds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold

from patentriage.stats.ranking import Array, matched_weights

FOLDS = 5
MIN_PAIRS = 10


@dataclass(frozen=True)
class Labels:
    adverse: Array
    families: Array  # relatives share text, so they are never split
    strata: Array  # rows are compared only within a stratum

    @classmethod
    def of(cls, rows: pd.DataFrame) -> "Labels":
        families, strata = (pd.factorize(rows[column])[0] for column in ("family", "stratum"))
        return cls(rows["adverse"].to_numpy(bool), families, strata)

    def __getitem__(self, rows: Array) -> "Labels":
        return Labels(self.adverse[rows], self.families[rows], self.strata[rows])

    @property
    def weights(self) -> Array:
        return matched_weights(self.adverse, self.strata)

    @property
    def enough(self) -> bool:
        """Whether anything can be chosen or measured on these rows."""
        sides = (np.unique(self.families[self.adverse == side]) for side in (False, True))
        return min(map(len, sides)) >= MIN_PAIRS and self.weights.sum().round() >= 2 * MIN_PAIRS

    @property
    def foldable(self) -> bool:
        return self.enough and all(self[train].enough for train, _ in self.folds())

    def folds(self) -> Iterator[tuple[Array, Array]]:
        splitter = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0)
        yield from splitter.split(self.adverse, self.adverse, self.families)
