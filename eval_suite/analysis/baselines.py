"""Simple methods that a model has to beat, each giving a risk for the same test rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

from eval_suite.cases.library import Library
from eval_suite.cases.scores import search_texts
from eval_suite.cases.selection import Cases
from eval_suite.cases.words import Words
from patentriage.stats.ranking import Array

FOLDS = 5
FOR_TEXT = {"dual": True, "tol": 0.1, "max_iter": 1000}  # the same risks, six times sooner
CPC_LEVELS = r"^((([A-HY]\d\d)[A-Z])\d*)"  # main group, subclass and class: G06N3, G06N, G06


@dataclass(frozen=True)
class Lessons:
    """What a baseline learns from, and is then asked about."""

    rows: pd.DataFrame
    tested: int  # the first so many rows
    splits: list[tuple[Array, Array]]

    @classmethod
    def cross_validated(cls, rows: pd.DataFrame) -> "Lessons":
        fold = rows["lot"].to_numpy() % FOLDS
        return cls(rows, len(rows), [(fold != number, fold == number) for number in set(fold)])

    @classmethod
    def for_baselines(cls, cases: Cases) -> "Lessons":
        """The training split or, failing that, the rows that the model itself was trained on."""
        rows = cases.corpus.rows
        taught = rows["split"] == "train" if cases.corpus.has_split else rows["overlap"] != ""
        taught = rows[taught & ~rows["kin"].isin(cases.test["kin"])]
        if taught["adverse"].nunique() < 2 or len(taught) < len(cases.test) / 2:
            return cls.cross_validated(cases.test)
        asked = np.arange(len(cases.test) + len(taught)) < len(cases.test)
        return cls(pd.concat([cases.test, taught]), len(cases.test), [(~asked, asked)])

    @property
    def held_apart(self) -> int:
        """How many rows were only learnt from. None were under cross-validation."""
        return len(self.rows) - self.tested

    def risks(self, features: Any, **solver: Any) -> Array:
        adverse, risks = self.rows["adverse"].to_numpy(bool), np.full(len(self.rows), 0.5)
        for train, test in self.splits:
            if len(set(adverse[train])) == 2:
                head = LogisticRegression(
                    class_weight="balanced", solver="liblinear", random_state=0, **solver
                )
                head.fit(features[train], adverse[train])
                risks[test] = head.predict_proba(features[test])[:, 1]
        return risks[: self.tested]


def one_hot(columns: pd.DataFrame) -> Any:
    return OneHotEncoder().fit_transform(columns.fillna("").to_numpy(str))


def cpc_levels(rows: pd.DataFrame) -> pd.DataFrame:
    return rows["main_cpc"].str.upper().str.replace(" ", "").str.extract(CPC_LEVELS)


def baseline_risks(cases: Cases, lessons: Lessons, library: Library) -> dict[str, Array]:
    counts = csr_matrix(Words.of(search_texts(lessons.rows)).counts())
    words = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    codes = cpc_levels(lessons.rows)
    risks = {}
    if codes[0].nunique() > 1:
        fields = one_hot(codes)
        risks["CPC alone"] = lessons.risks(fields)
        risks["TF-IDF + CPC"] = lessons.risks(hstack([words, fields], format="csr"), **FOR_TEXT)
    else:
        risks["TF-IDF"] = lessons.risks(words, **FOR_TEXT)
    return risks | {"Neighbours' outcomes": library.outcome_rate(cases.test, cases.vectors)}
