import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from models.recorded import synthetic

import statreport as sr


@given(st.integers(2, 30), st.integers(1, 30), st.booleans())
def test_axes_are_orthonormal_signed_by_the_rule_and_rebuild_the_data(n, p, scale):
    x = np.random.default_rng([n, p]).normal(5, 2, (n, p))
    fit = sr.prcomp(x, scale=scale)
    rotation = fit.rotation.to_numpy()
    np.testing.assert_allclose(rotation.T @ rotation, np.eye(min(n, p)), atol=1e-8)
    assert (rotation.max(axis=0) >= -rotation.min(axis=0) - 1e-8).all()
    np.testing.assert_allclose(fit.scores.std(), fit.sdev, atol=1e-8)
    rebuilt = (
        fit.scores.to_numpy() @ rotation.T * (fit.scale.to_numpy() if scale else 1) + fit.center.to_numpy()
    )
    np.testing.assert_allclose(rebuilt, x, atol=1e-7)


def test_of_equal_loadings_the_first_is_positive():
    fit = sr.prcomp("~ x1 + x2", synthetic(50, 2), scale=True)
    np.testing.assert_allclose(fit.rotation, np.array([[1, 1], [1, -1]]) / np.sqrt(2))


def test_pcr_has_the_same_axes(abalone):
    axes = sr.prcomp("~ . - Rings", abalone, scale=True)
    np.testing.assert_allclose(sr.pcr("Rings ~ .", abalone, scale=True).loadings, axes.rotation, atol=1e-9)
    assert round(axes.importance["cumulative"][2], 3) == 0.884


def test_a_response_is_refused(abalone):
    with pytest.raises(sr.InputError, match=r"~ \. - Rings"):
        sr.prcomp("Rings ~ .", abalone)
