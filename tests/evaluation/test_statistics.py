import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import hypergeom
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from eval_suite.analysis.calibration import before_and_after, reliability
from eval_suite.analysis.methods import pairs
from eval_suite.benchmarks.guarantee import World, simulate
from patentriage.stats import selective
from patentriage.stats.classification import auroc_interval
from patentriage.stats.guarantee import threshold_for_accuracy, threshold_for_budget
from patentriage.triage.routing import risk_of


@pytest.mark.parametrize(
    ("world", "target"),
    [(World((0.9,)), 0.8), (World((0.9,), 0.65), 0.75), (World((0.5, 1.4)), 0.8)],
    ids=["like the study", "over-confident", "two centres"],
)
def test_the_target_holds_and_keeps_half_of_the_oracles_coverage(world, target):
    outcome = simulate(world, target, trials=100)
    assert outcome.held >= 0.95
    assert outcome.coverage >= outcome.oracle / 2 > 0.1


@pytest.mark.parametrize("rows", [20, 300, 3000])
def test_trying_many_thresholds_does_not_pass_a_model_just_short_of_the_target(rows):
    rng = np.random.default_rng(rows)
    trials = [(rng.uniform(0.5, 1, rows), rng.random(rows) < 0.799) for _ in range(300)]
    assert np.mean([threshold_for_accuracy(*trial, 0.8) is not None for trial in trials]) <= 0.05


def test_the_budget_holds_and_is_mostly_used():
    rng = np.random.default_rng(0)
    thresholds = [threshold_for_budget(rng.uniform(0.5, 1, 1000), 0.2) for _ in range(2000)]
    escalated = 2 * np.array(thresholds) - 1
    assert np.mean(escalated <= 0.2) >= 0.95
    assert escalated.mean() > 0.17
    assert threshold_for_budget(np.array([0.6, 0.9]), 0.2) == 0.5


def test_risk_coverage_by_hand():
    errors = selective.error_by_coverage(np.array([0, 1, 1, 0], bool), np.array([6, 9, 7, 8]) / 10)
    assert errors == approx([0, 1 / 2, 1 / 3, 2 / 4])


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0.5, 0.6, 0.9])), min_size=1))
def test_the_order_of_tied_rows_decides_nothing(rows):
    right, confidence = map(np.array, zip(*rows, strict=True))
    errors = selective.error_by_coverage(right, confidence)
    assert errors == approx(selective.error_by_coverage(right[::-1], confidence[::-1]))
    assert errors[-1] == approx(1 - right.mean())


def test_the_randomisation_test_agrees_with_the_exact_one():
    right, chosen = np.arange(200) < 120, np.isin(np.arange(200), np.r_[:35, 185:200])
    exact = hypergeom.sf(34, 200, 120, 50)
    assert selective.against_random(right, chosen)["p"] == approx(exact, abs=0.005)


def test_pairs_agree_with_statsmodels():
    rng = np.random.default_rng(0)
    duels = pairs({str(skill): rng.random(200) < skill for skill in (0.5, 0.6, 0.7)})
    exact = [mcnemar([[0, d["wins"]], [d["losses"], 0]]).pvalue for d in duels]
    assert [d["p"] for d in duels] == approx(exact)
    assert [d["p_holm"] for d in duels] == approx(multipletests(exact, method="holm")[1])


def test_calibration_weighs_a_rare_outcome_equally():
    sample, _ = World((1.2,)).draw(np.random.default_rng(0), 100_000)
    kept = ~sample.adverse | (np.arange(100_000) % 10 == 0)
    even, rare = (reliability(sample.risk[rows], sample.adverse[rows]) for rows in (..., kept))
    assert rare["ece"] < 0.01
    assert rare["brier"] == approx(even["brier"], abs=0.003)


def test_scaling_is_undone_for_the_figures_before_it():
    logits, adverse = np.array([-3, -1, 0.5, 2]), np.array([0, 1, 0, 1], bool)
    raw = before_and_after(risk_of(logits, 2), adverse, 2)["raw"]
    assert raw["brier"] == approx(reliability(risk_of(logits, 1), adverse)["brier"], abs=1e-3)


def test_the_auroc_interval_covers_the_truth():
    rng, adverse = np.random.default_rng(0), np.arange(300) < 60
    ends = np.array([auroc_interval(adverse, rng.normal(size=300)) for _ in range(300)])
    assert 0.92 < np.mean((ends[:, 0] < 0.5) & (ends[:, 1] > 0.5)) < 0.98


def test_a_few_rows_in_perfect_order_prove_little():
    positive = np.arange(6) >= 3
    assert auroc_interval(positive, np.arange(6)) == pytest.approx((0.025 ** (1 / 3), 1))
    assert auroc_interval(positive, -np.arange(6)) == pytest.approx((0, 1 - 0.025 ** (1 / 3)))
