import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from patentriage.stats.ranking import auroc_within, matched_weights
from patentriage.triage.routing import confidence_of, is_adverse, risk_of


@given(st.integers(0, 1000))
def test_one_stratum_gives_the_ordinary_auroc(seed):
    rng = np.random.default_rng(seed)
    adverse, scores = np.arange(40) < 12, rng.integers(0, 9, 40)
    assert auroc_within(adverse, scores, np.zeros(40)) == pytest.approx(
        roc_auc_score(adverse, scores)
    )


def test_a_score_that_only_knows_the_stratum_gets_no_credit():
    strata = np.repeat([0, 1, 2], 10)
    adverse = np.concatenate([np.arange(10) < count for count in (0, 2, 9)])
    assert roc_auc_score(adverse, strata) > 0.9
    assert auroc_within(adverse, strata, strata) == 0.5
    weights = matched_weights(adverse, strata)
    assert weights[adverse].sum() == pytest.approx(3) == weights[~adverse].sum()


@given(st.floats(-1e6, 1e6), st.floats(0.02, 400))
def test_risk_is_a_symmetric_probability(logit, temperature):
    risk = risk_of(logit, temperature)
    assert 0 <= risk <= 1
    assert risk + risk_of(-logit, temperature) == pytest.approx(1)
    assert confidence_of(risk) == pytest.approx(risk if is_adverse(risk) else 1 - risk)
