"""Calls as R's users guess them, and fits handed on to statsmodels."""

import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal
from regression_tables import small

import statreport as sr


@pytest.fixture(name="d")
def table():
    return small()


def test_the_family_may_come_before_the_data(d):
    expected = sr.glm("count ~ x", data=d, family="poisson").coef()
    for fit in (
        sr.glm("count ~ x", "poisson", d),
        sr.glm("count ~ x", "poisson", data=d),
        sr.glm("count ~ x", d, "poisson"),
    ):
        assert_series_equal(fit.coef(), expected)
    assert sr.glm("cost ~ x", d, "inverse_gaussian(log)").family == "inverse.gaussian"
    for unnamed in (["poisson"], [d, d], [d, "poisson", "gaussian"]):
        with pytest.raises(sr.InputError, match="one table, and one family"):
            sr.glm("count ~ x", *unnamed)


def test_the_start_of_a_choice_will_do(d):
    fit = sr.glm("count ~ x + g", d, "poisson")
    assert_frame_equal(
        fit.predict(d, "resp", interval="conf"), fit.predict(d, "response", interval="confidence")
    )
    assert fit.anova("Chi") == fit.anova("Chisq")
    with pytest.raises(sr.InputError, match="no prediction interval"):
        fit.predict(d, interval="pred")
    with pytest.raises(sr.InputError, match="Give one of"):
        fit.residuals("p")


def test_a_dict_serves_as_a_table(d):
    fit = sr.lm("y ~ x + g", d.to_dict("list"))
    assert_series_equal(
        fit.predict({"x": d.x[0], "g": d.g[0]}), sr.lm("y ~ x + g", d).fitted()[:1], check_names=False
    )
    with pytest.raises(sr.InputError, match="do not make a table"):
        fit.predict({"x": [1, 2], "g": ["a"]})


def test_arguments_have_rs_names(d):
    fit = sr.lm("y ~ x + z", d)
    assert_frame_equal(fit.confint(parm="x"), fit.confint().loc[["x"]])
    assert_allclose(fit.tidy(conf_int=True, conf_level=0.8).conf_low, fit.confint(0.8).conf_low)
    assert sr.step(sr.lm("y ~ 1", d), fit).design.formula == sr.step(fit).design.formula
    x = d[["x", "z", "p"]].to_numpy()
    lasso = sr.cv_glmnet(x, d.y)
    assert_series_equal(lasso.predict(newx=x[:3]), lasso.predict(x[:3]))
    assert_series_equal(lasso.predict(type="coefficients", s=0.1), lasso.coef(0.1))
    assert_allclose(sr.prcomp(x, scale_=True).sdev, sr.prcomp(x, scale=True).sdev)
    pls = sr.plsr("y ~ x + z", d)
    assert_allclose(pls.residuals(), fit.residuals())
    assert_allclose(pls.coef(intercept=False), fit.coef()[1:])


@pytest.mark.parametrize("family", [None, "poisson"])
@pytest.mark.parametrize("shift", ["", " + offset(log(p))"])
def test_statsmodels_predicts_from_the_variables(d, family, shift):
    formula = f"count ~ poly(x, 2) + g + z + I(2 * z){shift}"
    fit = sr.glm(formula, d, family) if family else sr.lm(formula, d)
    rows = d.iloc[5:9]
    expected = fit.predict(rows, "response", se_fit=True)
    assert_series_equal(fit.statsmodels.predict(rows), expected.fit, check_names=False)
    found = fit.statsmodels.get_prediction(rows).summary_frame()
    assert_allclose(found[["mean", "mean_se"]], expected)


def test_statsmodels_gives_the_influence_of_a_weighted_fit(d):
    fit = sr.lm("y ~ x + g", d, weights="w")
    assert_allclose(fit.statsmodels.get_influence().cooks_distance[0], fit.cooks_distance())


@pytest.mark.parametrize(("response", "family"), [("ill", "binomial"), ("count", "quasipoisson")])
def test_submodels_end_where_fits_of_their_own_do(d, response, family):
    table = sr.glm(f"{response} ~ z + g + x + p", d, family).anova().table
    alone = [sr.glm(f"{response} ~ {right}", d, family).deviance for right in ("z", "z + g", "z + g + x")]
    assert_allclose(table.residual_deviance[1:4], alone, rtol=1e-10)
