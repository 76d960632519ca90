"""The Python side of lm, glm and glm.nb: what R's recorded answers do not cover."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from regression_tables import small

import statreport as sr
from statreport.models.family_text import parse_family
from statreport.models.predictors import UnsuitableResponse

FITS = {
    "lm": lambda d: sr.lm("y ~ x + g", d),
    "awkward lm": lambda d: sr.lm("y ~ x + I(2 * x) + I(z * 1e14) + offset(p)", d, weights="w0"),
    "poisson": lambda d: sr.glm("count ~ x + I(2 * x) + g + offset(log(p))", d, "poisson", weights="w0"),
    "cbind": lambda d: sr.glm("cbind(hits, n - hits) ~ x + I(z * 1e14)", d, "binomial(probit)"),
    "Gamma": lambda d: sr.glm("cost ~ x + gap", d, "Gamma(log)"),
    "negative binomial": lambda d: sr.glm_nb("count ~ x + g", d),
}


@pytest.fixture
def data():
    return small()


@pytest.fixture(params=FITS)
def fit(request, data):
    return FITS[request.param](data)


def test_the_statsmodels_result_agrees(fit):
    theirs, ours = fit.statsmodels, fit.tidy().dropna()
    assert list(theirs.params.index) == list(ours["term"])
    assert_allclose(
        np.c_[theirs.params, theirs.bse, theirs.pvalues], ours[["estimate", "std_error", "p_value"]]
    )
    assert_allclose(theirs.predict(), fit.fitted()[fit.hatvalues().notna()])
    assert (theirs.nobs, theirs.df_resid) == (fit.nobs, fit.df_residual)
    assert theirs.llf == pytest.approx(fit.log_lik())
    assert f"{theirs.params['x']:.4f}" in str(theirs.summary())


def test_statsmodels_robust_errors_and_influence_agree(data):
    fit = FITS["lm"](data)
    for kind in ("HC0", "HC1", "HC2", "HC3"):
        assert_allclose(fit.tidy(kind)["std_error"], fit.statsmodels.get_robustcov_results(kind).bse)
    assert_allclose(fit.cooks_distance(), fit.statsmodels.get_influence().cooks_distance[0])


def test_pickling_keeps_the_fit_and_its_tables(fit, data):
    assert fit.statsmodels is fit.statsmodels
    again = pickle.loads(pickle.dumps(fit))
    assert again.predict(data).equals(fit.predict(data))
    assert again.tidy("~firm").equals(fit.tidy("~firm"))
    table = FITS["lm"](data).anova()
    assert pickle.loads(pickle.dumps(table)).table.equals(table.table)


def test_results_are_copies(fit):
    before = fit.diagnostics()
    for result in (
        fit.fitted(),
        fit.residuals(),
        fit.predict(),
        fit.hatvalues(),
        fit.diagnostics(),
        fit.confint(),
    ):
        result.iloc[:] = 0
    assert fit.diagnostics().equals(before)
    assert (fit.confint() != 0).all(axis=None)


def test_rows_of_zero_weight_change_no_robust_error(data):
    with_them, without = (sr.lm("y ~ x + g", rows, weights="w0") for rows in (data, data[data["w0"] > 0]))
    for vcov in ("HC1", "HC3", "~firm + year"):
        assert_allclose(with_them.vcov(vcov), without.vcov(vcov))


def test_clusters_can_be_given_in_several_ways(data):
    fit = sr.lm("y ~ gap", data, subset="g != 'c'")
    for clusters in (data["firm"], data["firm"].to_numpy()[fit.design.rows], "~factor(firm)", data[["firm"]]):
        assert_allclose(fit.vcov(clusters), fit.vcov("~firm"))


def test_a_robust_summary_names_its_errors(data):
    fit = FITS["lm"](data)
    assert "Standard errors: clustered by firm" in fit.summary("~firm")
    assert f"{fit.tidy('HC3')['statistic'][1]:.3f}" in fit.summary("HC3")
    assert "F-statistic" not in fit.summary("HC3")


def test_ratios_change_estimates_and_bounds_only(data):
    fit = sr.glm("ill ~ x", data, "binomial")
    logs, ratios = fit.tidy(conf_int=True), fit.tidy(conf_int=True, exponentiate=True)
    changed = ["estimate", "conf_low", "conf_high"]
    assert_allclose(ratios[changed], np.exp(logs[changed]))
    assert ratios.drop(columns=changed).equals(logs.drop(columns=changed))


@pytest.mark.filterwarnings("ignore::statreport.errors.RWarning")
@pytest.mark.parametrize(
    ("formula", "family", "separated"),
    [
        ("I(x > 0) ~ x", "binomial", True),
        ("I(ill == 'Yes' | g == 'a') ~ g + x", "binomial", True),
        ("I(ill == 'Yes' | g == 'a') ~ g + x", "binomial(probit)", True),
        ("I(count * (g != 'b')) ~ g + x", "poisson", True),
        ("ill ~ g + x", "binomial", False),
        ("count ~ g * x", "poisson", False),
    ],
)
def test_separation_is_noticed(data, formula, family, separated):
    assert sr.glm(formula, data, family).separated is separated


def test_a_prediction_that_aliasing_makes_arbitrary_warns(data):
    fit = sr.lm("y ~ x + twice", data.assign(twice=2 * data["x"]))
    with pytest.warns(sr.RWarning, match="rank-deficient"):
        fit.predict(pd.DataFrame({"x": [1], "twice": [3]}))


def test_start_rescues_a_fit_with_no_valid_first_step(data):
    with pytest.raises(sr.InputError, match="valid starting values"):
        sr.glm("count ~ x", data, "gaussian(log)")
    fit = sr.glm("count ~ x", data, "gaussian(log)", start=[1, 0], epsilon=1e-14)
    assert_allclose((fit.residuals() * fit.fitted()) @ fit.design.x, 0, atol=1e-3)


def test_a_model_chosen_from_a_wider_scope_predicts_with_its_offset(data):
    chosen = sr.step(sr.lm("y ~ 1", data, offset="p", weights="w", subset="-(1:3)"), "~ x + z", k="BIC")
    direct = sr.lm("y ~ x", data, offset="p", weights="w", subset="-(1:3)")
    assert list(chosen.path["step"]) == ["", "+ x"]
    assert_allclose(chosen.predict(data), direct.predict(data))


def test_the_qq_panel_orders_rows_by_their_residuals(data):
    fit = sr.lm("y ~ x", data[:5])
    # R's qnorm(ppoints(5))
    expected = [-1.1797611, -0.4972006, 0, 0.4972006, 1.1797611]
    assert_allclose(fit.qq_quantiles()[fit.rstandard().sort_values().index], expected, atol=1e-7)


@pytest.mark.parametrize(
    ("typed", "source"),
    [
        ("binomial()", "binomial"),
        ("stats::Gamma( link='log' )", 'Gamma(link = "log")'),
        ("quasi(var = mu^2, log)", 'quasi(link = "log", variance = "mu^2")'),
        ("poisson(power(0.5))", "poisson(link = power(0.5))"),
    ],
)
def test_families_are_read_as_typed(typed, source):
    assert parse_family(typed).source == source


@pytest.mark.parametrize(
    ("formula", "family", "message"),
    [
        ("g ~ x", "gaussian", "is a factor"),
        ("~ x", "gaussian", "no response"),
        ("cbind(y, z) ~ x", "gaussian", "2 columns"),
        ("I(count - 1) ~ x", "poisson", r"negative values .* row \d+ has -1"),
        ("count ~ x", "Gamma", "only positive"),
        ("count ~ x", "binomial", "from 0 to 1"),
        ("cbind(hits, hits - n) ~ x", "binomial", "cannot be negative"),
    ],
)
def test_an_unsuitable_response_is_pointed_at(data, formula, family, message):
    with pytest.raises(UnsuitableResponse, match=f"(?s){message}.*\\^"):
        sr.glm(formula, data, family)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d, f: sr.glm("y ~ x", d, "gamma"), 'Did you mean "Gamma"'),
        (lambda d, f: sr.glm("ill ~ x", d, "binomial(probitt)"), 'Did you mean "probit"'),
        (lambda d, f: sr.glm("y ~ x", d, "poisson(system('ls'))"), "no link"),
        (lambda d, f: sr.glm("y ~ x", d, "negative.binomial"), "glm_nb"),
        (lambda d, f: sr.glm("y ~ x", d, start=[1]), "one number for each"),
        (lambda d, f: sr.lm("y ~ x", d, weights="0 * w"), "weight of 0"),
        (lambda d, f: f.tidy("hc3"), 'Did you mean "HC3"'),
        (lambda d, f: f.tidy("firm"), 'Did you mean "~firm"'),
        (lambda d, f: f.tidy("~frim"), 'Did you mean "firm"'),
        (lambda d, f: f.tidy("~gap"), "missing in row 2"),
        (lambda d, f: f.tidy("~I(0 * x)"), "at least two"),
        (lambda d, f: f.tidy([1, 2]), "each of the 36 rows"),
        (lambda d, f: f.confint(95), "between 0 and 1"),
        (lambda d, f: f.predict(d, interval="conf."), 'Did you mean "confidence"'),
        (lambda d, f: sr.glm("y ~ x", d).predict(d, interval="prediction"), "no prediction interval"),
        (lambda d, f: sr.lm("y ~ x + I(2 * x)", d).vif(), "aliased"),
        (lambda d, f: sr.anova(f, sr.lm("y ~ gap", d)), "different rows"),
        (lambda d, f: sr.anova(f, sr.lm("log(y) ~ x", d)), "different responses"),
        (lambda d, f: sr.anova(f, sr.lm("y ~ x", d, weights="w")), "different weights"),
        (lambda d, f: sr.anova(f, sr.glm("y ~ x", d)), "one kind"),
        (lambda d, f: sr.step(sr.glm("count ~ x", d, "quasipoisson")), "quasi"),
        (lambda d, f: sr.step(f, "~ . + gap"), "missing in row 2"),
        (lambda d, f: sr.step(f, "~ z"), "upper model lacks"),
    ],
)
def test_bad_input_says_what_to_do(data, call, message):
    with pytest.raises(sr.InputError, match=message):
        call(data, FITS["lm"](data))


def test_lm_needs_neither_statsmodels_nor_scipy_stats():
    code = (
        "import sys, pandas, statreport as sr; sr.glm, sr.step, sr.anova;"
        "sr.lm('y ~ x', pandas.DataFrame({'y': [1, 3, 2], 'x': [1, 2, 3]})).summary();"
        "sys.exit(bool({'statsmodels', 'scipy.stats', 'numba'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
