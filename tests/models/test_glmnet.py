import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from models.recorded import synthetic

import statreport as sr
from statreport.formula.design import build_design
from statreport.models.cv_glmnet import fit_cv_glmnet
from statreport.models.elastic_net import inverse_link
from statreport.models.predictors import TooFewPredictors, UnsuitableResponse

DATA = synthetic(150, 3)
X = DATA[["x1", "x2", "x3"]]
RESPONSES = {"gaussian": DATA["y"], "binomial": (DATA["yes"] == "yes") * 1, "poisson": DATA["count"]}


@pytest.mark.parametrize(("alpha", "penalty", "mse"), [(0, 0.2076, 4.8270), (1, 0.0018, 4.5194)])
def test_the_published_abalone_numbers(abalone, alpha, penalty, mse):
    fit = sr.cv_glmnet("Rings ~ .", abalone, subset="1:3133", alpha=alpha, seed=144)
    errors = fit.predict(abalone[3133:], s="lambda.min") - abalone["Rings"][3133:]
    assert (round(fit.lambda_min, 4), round((errors**2).mean(), 4)) == (penalty, mse)


@given(st.sampled_from(list(RESPONSES)), st.floats(0, 1), st.floats(0.001, 0.5))
def test_a_tight_threshold_meets_the_optimality_conditions(family, alpha, penalty):
    y = RESPONSES[family].to_numpy()
    y = y / y.std() if family == "gaussian" else y
    options = {"alpha": alpha, "lambdas": penalty, "standardize": False, "thresh": 1e-20}
    intercept, *slopes = sr.glmnet(X, y, family, **options).coef()
    slopes = np.array(slopes)
    gradient = X.to_numpy().T @ (y - inverse_link(family, intercept + X.to_numpy() @ slopes)) / len(y)
    pull = gradient - penalty * (1 - alpha) * slopes
    np.testing.assert_allclose(pull[slopes != 0], penalty * alpha * np.sign(slopes[slopes != 0]), atol=1e-8)
    assert (np.abs(pull[slopes == 0]) <= penalty * alpha + 1e-8).all()


@pytest.mark.parametrize("family", RESPONSES)
def test_a_large_mean_costs_no_digits(family):
    plain, shifted = (
        sr.cv_glmnet((X * 1000).round() + shift, RESPONSES[family], family) for shift in (0, 1e12)
    )
    np.testing.assert_allclose(shifted.glmnet_fit.beta, plain.glmnet_fit.beta, rtol=1e-6, atol=1e-12)


def test_a_plain_x_and_y_give_the_formulas_fit():
    by_formula = sr.cv_glmnet(formula="yes ~ x1 + x2 + x3", data=DATA, family="binomial", weights="w")
    named = sr.cv_glmnet(X, DATA["yes"], "binomial", weights=DATA["w"])
    bare = sr.cv_glmnet(x=X.to_numpy(), y=DATA["yes"].tolist(), family="binomial", weights=DATA["w"])
    assert named.coef().equals(by_formula.coef())
    assert bare.coef().index.tolist() == ["(Intercept)", "V1", "V2", "V3"]
    assert named.predict(DATA[["x3", "g", "x2", "x1"]]).equals(named.predict(X))
    np.testing.assert_allclose(bare.predict(X.to_numpy()), by_formula.predict(DATA))


def test_later_edits_to_a_plain_x_do_not_reach_the_fit():
    x = np.asfortranarray(X).copy(order="F")
    fit = sr.glmnet(x, DATA["y"])
    before = fit.predict()
    x[:] = 0
    assert fit.predict().equals(before)


def test_classes_are_predicted_and_observed_by_name():
    fit = sr.cv_glmnet("I(2 + 3 * (yes == 'yes')) ~ x1 + gap", DATA, family="binomial")
    probability, classes = fit.predict(DATA, "response"), fit.predict(DATA, "class")
    assert ((classes == "5") == (probability > 0.5)).all()
    assert classes.isna().equals(probability.isna())
    np.testing.assert_array_equal(fit.observed(np.array([5, 2, 3, np.nan])), [1, 0, np.nan, np.nan])


def test_several_lambdas_give_a_column_each():
    fit = sr.glmnet(X, DATA["y"])
    assert fit.coef(s=[0.5, 0.1])[0.1].tolist() == fit.coef(s=0.1).tolist()
    assert fit.predict(X, s=[0.5, 0.1]).shape == (150, 2)


def test_a_plain_offset_must_be_given_again():
    fit = sr.glmnet(X, DATA["count"], "poisson", offset=DATA["e"])
    np.testing.assert_allclose(fit.predict(X, newoffset=DATA["e"]), fit.predict())
    with pytest.raises(sr.InputError, match="newoffset"):
        fit.predict(X)


@pytest.mark.parametrize("subset", [None, np.arange(150)[::-1]])
def test_folds_given_for_the_whole_table_follow_their_rows(subset):
    foldid = np.arange(150) % 4 + 1
    fit = sr.cv_glmnet("y ~ x1 + gap", DATA, foldid=foldid, subset=subset)
    assert fit.foldid.tolist() == foldid[fit.design.rows].tolist()


@pytest.mark.parametrize(
    ("formula", "options", "kind", "words"),
    [
        ("y ~ x1", {}, TooFewPredictors, "2 or more columns"),
        ("y ~ I(0 * x1) + I(0 * x2)", {}, TooFewPredictors, "zero variance"),
        ("I(0 * y + 0.1) ~ x1 + x2", {}, UnsuitableResponse, "constant"),
        ("I(0 * y) ~ x1 + x2", {"family": "poisson"}, UnsuitableResponse, "constant"),
        ("g ~ x1 + x2", {}, UnsuitableResponse, "found a factor"),
        ("g ~ x1 + x2", {"family": "binomial"}, UnsuitableResponse, "More than two classes"),
        ("rare ~ x1 + x2", {"family": "binomial"}, UnsuitableResponse, "1 or 0 observations"),
        ("e ~ x1 + x2", {"family": "poisson"}, UnsuitableResponse, "negative"),
        ("~ x1 + x2", {}, UnsuitableResponse, "needs a response"),
        ("y ~ x1 + x2", {"family": "binomal"}, sr.InputError, 'Did you mean "binomial"'),
        ("y ~ x1 + x2", {"family": "binomial(link='probit')"}, sr.InputError, "family"),
        ("y ~ x1 + x2", {"lambda": 1}, sr.InputError, 'Did you mean "lambdas"'),
        ("y ~ x1 + x2", {"alpha": "1"}, sr.InputError, "alpha"),
        ("y ~ x1 + x2", {"lambdas": [1, -1]}, sr.InputError, "non-negative"),
        ("y ~ x1 + x2", {"lambdas": [1]}, sr.InputError, "more than one"),
        ("y ~ x1 + x2", {"nlambda": 10**9}, sr.InputError, "nlambda"),
        ("y ~ x1 + x2", {"nfolds": 2}, sr.InputError, "at least 3"),
        ("y ~ x1 + x2", {"foldid": np.arange(150) % 5}, sr.InputError, "numbered from 1"),
        ("y ~ x1 + x2", {"weights": "as.numeric(rare)"}, sr.InputError, "in one fold"),
        ("y ~ x1 + g", {"penalty_factor": [1, 1]}, sr.InputError, r"variables \(3\)"),
        ("y ~ x1 + x2", {"penalty_factor": [0, 0]}, sr.InputError, "penalty factors"),
        ("y ~ x1 + x2", {"type_measure": "devience"}, sr.InputError, 'Did you mean "deviance"'),
    ],
)
def test_bad_input_is_explained(formula, options, kind, words):
    with pytest.raises(kind, match=words):
        sr.cv_glmnet(formula, DATA, **options)


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        (DATA[["x1", "gap"]], DATA["y"], "missing"),
        (DATA[["x1", "g"]], DATA["y"], "numbers only"),
        (X, DATA["y"][1:], r"y \(149\)"),
        (DATA["x1"], DATA["y"], "matrix"),
        (X, None, "needs a response"),
    ],
)
def test_a_bad_plain_x_or_y_is_explained(x, y, words):
    with pytest.raises(sr.InputError, match=words):
        sr.glmnet(x, y)


def test_cross_validation_holds_no_copy_of_the_design(monkeypatch):
    monkeypatch.setattr("statreport.models.cores._MOST_WORKERS", 1)
    x = np.random.default_rng(1).normal(size=(150_000, 41))
    design = build_design("x0 ~ .", pd.DataFrame(x).add_prefix("x"))
    fit_cv_glmnet(design, nlambda=3)
    tracemalloc.start()
    fit_cv_glmnet(design, type_measure="mae")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < design.x.nbytes / 2
