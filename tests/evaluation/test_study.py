"""The study's figures, recomputed from its own counts by the code that makes the report."""

import numpy as np
import pytest
from pytest import approx

from eval_suite.analysis.calibration import reliability
from eval_suite.analysis.escalation import routing_strategies
from eval_suite.analysis.methods import duel
from eval_suite.analysis.routing import sweep
from patentriage.stats.classification import class_rates, clopper_pearson


def percent(*shares):
    return [round(100 * share, 1) for share in shares]


def test_interval_for_87_percent_follows():
    assert percent(*clopper_pearson(1746, 2000)) == [85.8, 88.7]


def test_interval_for_92_percent_is_wider_than_the_printed_90_8_to_93_1():
    assert percent(*clopper_pearson(1840, 2000)) == [90.7, 93.2]


@pytest.fixture
def table_9():
    """Of 2,000 rows, 1,710 right. Of the 580 escalated, 377 right, with 183 wins and 38 losses."""
    kinds = [(1, 1, 1), (1, 0, 1), (0, 1, 1), (0, 0, 1), (1, 1, 0), (0, 0, 0)]
    return np.repeat(np.array(kinds, bool), [339, 38, 183, 20, 1333, 87], axis=0).T


def test_gain_on_escalated_cases_follows(table_9):
    right, llm_right, sent = table_9
    figures = duel(llm_right[sent], right[sent])
    assert (figures["n"], figures["wins"], figures["losses"]) == (580, 183, 38)
    assert percent(right[sent].mean(), figures["gain"]) == [65.0, 25.0]
    assert figures["p"] < 0.001


def test_those_wins_and_losses_give_neither_the_printed_92_0_nor_an_oracle_of_93_5(table_9):
    figures = routing_strategies(*table_9)
    assert (figures["classifier"], figures["call_rate"]) == (0.855, 0.29)
    assert figures["confidence"] == approx(0.9275)
    assert figures["oracle"] == approx(0.9465)  # and no less, whatever the other rows' replies
    assert figures["randomisation"]["reached"] == 0


@pytest.fixture
def table_2():
    """Its gaps are measured from the middle of each band. 301 rows have a confidence of 1."""
    bands = [(0.55, 0.527, 1225), (0.65, 0.582, 1305), (0.75, 0.661, 1614), (0.85, 0.738, 2476)]
    bands += [(0.95, 0.928, 13079), (1, 1, 301)]
    confidence = np.concatenate([np.full(n, middle) for middle, _, n in bands])
    right = np.concatenate([np.arange(n) < round(accuracy * n) for _, accuracy, n in bands])
    return right, confidence


def test_share_below_0_9_follows_but_not_its_printed_accuracy_of_67_5(table_2):
    [row] = [row for row in sweep(*table_2) if row["threshold"] == 0.9]
    assert percent(1 - row["coverage"], row["uncertain_accuracy"]) == [33.1, 65.0]


def test_calibration_error_follows(table_2):
    right, confidence = (column[:-301] for column in table_2)
    # Each row once with either outcome, as the classes are even.
    figures = reliability(np.r_[confidence, 1 - confidence], np.r_[right, ~right])
    assert round(figures["ece"], 3) == 0.042
    assert percent(*(band["gap"] for band in figures["bands"])) == [2.3, 6.8, 8.9, 11.2, 2.2]


def test_per_class_figures_of_table_10_follow():
    adverse = np.repeat([False, True], 1000)
    rates = class_rates(adverse, np.repeat([False, True, True, False], [960, 40, 880, 120]))
    assert percent(*rates["favourable"].values()) == [88.9, 96.0, 92.3]
    assert percent(*rates["adverse"].values()) == [95.7, 88.0, 91.7]
    assert percent(*rates["macro"].values()) == [92.3, 92.0, 92.0]
