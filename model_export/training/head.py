"""Trains a linear head on fixed features, and tests that whole procedure on unseen rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from model_export.release.calibrate import Calibration, calibrate
from model_export.training.labels import Labels
from patentriage.stats.ranking import Array, auroc_within
from patentriage.triage.routing import is_confident, risk_of


@dataclass(frozen=True)
class Learner:
    """Logistic regression after one preparing step, with the values of C to choose from."""

    prepare: Any
    choices: tuple[float, ...]

    def fit(self, features: Array, labels: Labels, c: float) -> Pipeline:
        head = LogisticRegression(C=c, max_iter=1000)
        pipeline = Pipeline([("prepare", self.prepare()), ("head", head)])
        return pipeline.fit(features, labels.adverse, head__sample_weight=labels.weights)

    def unseen_logits(self, features: Array, labels: Labels, c: float) -> Array:
        logits = np.zeros(len(features))
        for train, test in labels.folds():
            pipeline = self.fit(features[train], labels[train], c)
            logits[test] = pipeline.decision_function(features[test])
        return logits


ON_ENCODER = Learner(StandardScaler, (0.0001, 0.0003, 0.001, 0.003))
ON_TFIDF = Learner(lambda: TfidfVectorizer(sublinear_tf=True, min_df=2), (0.1, 0.3, 1.0, 3.0))


@dataclass(frozen=True)
class Head:
    pipeline: Pipeline
    c: float
    calibration: Calibration

    def linear(self) -> tuple[Array, float]:
        """Weights and bias on unscaled features."""
        scaler, head = self.pipeline["prepare"], self.pipeline["head"]
        weights = head.coef_[0] / scaler.scale_
        return weights, float(head.intercept_[0] - weights @ scaler.mean_)


def train_head(learner: Learner, features: Array, labels: Labels) -> Head:
    """Choose C, temperature and threshold on cross-validated logits, then fit on every row."""
    if not labels.foldable:
        c = learner.choices[-1]  # the loss is a sum over rows, so a few rows need the most room
        return Head(learner.fit(features, labels, c), c, Calibration())
    unseen = {c: learner.unseen_logits(features, labels, c) for c in learner.choices}
    c = max(unseen, key=lambda c: auroc_within(labels.adverse, unseen[c], labels.strata))
    return Head(learner.fit(features, labels, c), c, calibrate(unseen[c], labels))


def held_out_scores(learner: Learner, features: Array, labels: Labels) -> tuple[Array, Array]:
    """Each row's risk, and whether it is confident, from a head whose settings it never touched."""
    risks, confident = np.zeros(len(features)), np.zeros(len(features), bool)
    for train, test in labels.folds():
        head = train_head(learner, features[train], labels[train])
        logits = head.pipeline.decision_function(features[test])
        risks[test] = risk_of(logits, head.calibration.temperature)
        confident[test] = is_confident(risks[test], head.calibration.threshold)
    return risks, confident
