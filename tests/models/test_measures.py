import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.models.measures import auc, binary_scores, regression_scores, roc_curve


def test_regression_scores():
    scores = regression_scores([0, 2, 4], [0, 1, 7])
    assert scores == pytest.approx({"mae": 4 / 3, "mse": 10 / 3, "smape": (2 / 3 + 6 / 11) / 3, "r2": -0.25})


def test_r2_of_a_constant_and_auc_of_one_class_are_undefined():
    assert np.isnan(regression_scores([0.1, 0.1, 0.1], [1, 2, 3])["r2"])
    assert np.isnan(binary_scores([1, 1], [0.2, 0.7])["auc"])


def test_binary_scores():
    scores = binary_scores([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.8])
    log_loss = -np.log([0.9, 0.5, 0.5, 0.8]).mean()
    assert scores == pytest.approx({"auc": 0.875, "accuracy": 0.75, "log_loss": log_loss})
    assert np.isfinite(binary_scores([0, 1], [1, 0])["log_loss"])


def test_tied_probabilities_make_one_point_of_the_curve():
    false, true = roc_curve([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.8])
    assert (false.tolist(), true.tolist()) == ([0, 0, 0.5, 1], [0, 0.5, 1, 1])


@given(*[st.lists(st.integers(0, 5), min_size=1, max_size=12)] * 2)
def test_auc_is_the_share_of_pairs_in_order(cases, others):
    pairs = [(case > other) + (case == other) / 2 for case in cases for other in others]
    assert auc([1] * len(cases) + [0] * len(others), cases + others) == pytest.approx(np.mean(pairs))
