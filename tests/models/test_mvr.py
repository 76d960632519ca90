import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from models.recorded import synthetic

import statreport as sr
from statreport.formula.design import build_design
from statreport.models.mvr import fit_mvr, most_components
from statreport.models.predictors import TooFewPredictors, UnsuitableResponse

DATA = synthetic(150, 4)
FORMULA = "y ~ x1 + x2 + x3 + g"
both = pytest.mark.parametrize("method", [sr.plsr, sr.pcr])


@pytest.mark.parametrize(
    ("method", "ncomp", "mse"), [(sr.plsr, 2, 5.0441), (sr.plsr, 3, 4.8048), (sr.pcr, 2, 6.4085)]
)
def test_the_published_abalone_numbers(abalone, method, ncomp, mse):
    fit = method("Rings ~ .", abalone, subset="1:3133", scale=True)
    errors = fit.predict_all(abalone[3133:])[:, ncomp - 1] - abalone["Rings"][3133:]
    assert round((errors**2).mean(), 4) == mse


@both
@given(scale=st.booleans(), power=st.integers(-6, 12))
def test_all_components_give_least_squares_whatever_the_units(method, scale, power):
    data = DATA.assign(x1=DATA["x1"] * 10.0**power)
    fit = method(FORMULA, data, scale=scale)
    np.testing.assert_allclose(fit.coef(original=True), sr.lm(FORMULA, data).coef(), rtol=1e-6)


@both
def test_scores_and_loadings_rebuild_the_predictors_and_the_fit(method):
    fit = method(FORMULA, DATA, scale=True)
    np.testing.assert_allclose(
        fit.scores @ fit.loadings.T * fit.x_scales + fit.x_means, fit.design.predictors, atol=1e-10
    )
    np.testing.assert_allclose(fit.scores.iloc[:, :2] @ fit.y_loadings[:2] + fit.y_mean, fit.predict(ncomp=2))
    np.testing.assert_allclose(fit.scores_of([7, 3]), fit.scores.iloc[[7, 3]])


@both
def test_components_past_the_rank_add_nothing(method):
    fit = method("y ~ x1 + x2 + I(x1 + x2) + I(2 * x1)", DATA, validation="CV")
    assert (fit.ncomp, fit.rank, fit.best_ncomp) == (4, 2, 2)
    assert fit.explvar.sum() == pytest.approx(100)
    np.testing.assert_allclose(fit.predict(), sr.lm("y ~ x1 + x2", DATA).predict())


@both
def test_a_column_constant_in_one_training_set_leaves_the_errors_finite(method):
    with pytest.warns(sr.RWarning, match="zero standard deviation"):
        fit = method("y ~ x1 + rare", DATA[:30], scale=True, validation="LOO")
    errors = [
        DATA["y"][i] - sr.lm("y ~ x1" if i == 3 else "y ~ x1 + rare", DATA[:30].drop(i)).predict(DATA)[i]
        for i in range(30)
    ]
    assert fit.msep()["CV"][2] == pytest.approx(np.mean(np.square(errors)))


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_column_whose_square_overflows_is_refused():
    with pytest.raises(sr.InputError, match="Rescale"):
        sr.plsr("y ~ x1 + I(x2 * 1e200)", DATA)


def test_small_blocks_and_batches_change_nothing(monkeypatch):
    data = synthetic(2000, 4)
    whole = sr.plsr(FORMULA, data, validation="CV", segments=3)
    monkeypatch.setattr("statreport.models.roots._BLOCK_CELLS", 1)
    monkeypatch.setattr("statreport.models.roots._BATCH_CELLS", 1)
    np.testing.assert_allclose(
        sr.plsr(FORMULA, data, validation="CV", segments=3).msep(), whole.msep(), rtol=1e-12
    )


def test_the_default_is_the_most_components_that_every_training_set_has():
    design = build_design("y ~ (x1 + x2 + x3 + x4)^3", DATA[:12])
    fit = fit_mvr(design, method="pls", validation="CV")
    assert fit.ncomp == most_components(design, validation="CV") == 9
    assert not fit.warnings


def test_an_offset_is_ignored_as_in_r_but_not_in_silence():
    with pytest.warns(sr.RWarning, match="offset"):
        assert sr.plsr(f"{FORMULA} + offset(e)", DATA).coef().equals(sr.plsr(FORMULA, DATA).coef())
    with pytest.raises(UnsuitableResponse, match="offset"):
        fit_mvr(build_design(f"{FORMULA} + offset(e)", DATA), method="pls")


@pytest.mark.parametrize(
    ("formula", "options", "kind", "words"),
    [
        ("y ~ 1", {}, TooFewPredictors, "at least one"),
        ("y ~ x1 + I(0 * x2 + 0.1)", {"scale": True}, TooFewPredictors, r"unit variance: I\(0"),
        ("g ~ x1", {}, UnsuitableResponse, "factor"),
        ("I(0 * y) ~ x1", {}, UnsuitableResponse, "constant"),
        ("y ~ x1 + x2", {"ncomp": 3}, sr.InputError, "from 1 to 2"),
        ("y ~ x1", {"validation": "cv"}, sr.InputError, 'Did you mean "CV"'),
        ("y ~ x1", {"validation": "CV", "segments": 151}, sr.InputError, "More segments"),
    ],
)
def test_bad_input_is_explained(formula, options, kind, words):
    with pytest.raises(kind, match=words):
        sr.pcr(formula, DATA, **options)
