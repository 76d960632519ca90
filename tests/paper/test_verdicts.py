"""The prose follows the results."""

import numpy as np
import pandas as pd
import pytest
from papers import composed, linear_data, paper_of

from statreport.paper.document import Bibliography, Equation, Figure, Table
from statreport.paper.facts.contest import Gap

LOGISTIC = 'method = "glm";family = "binomial"'
POISSON = 'method = "glm";family = "poisson"'


def lm(formula):
    return f'method = "lm";formula = "{formula}"'


@pytest.mark.parametrize(("slopes", "winner"), [((3, 0), "a"), ((0, 3), "b")])
def test_the_winner_follows_the_data(tmp_path, slopes, winner):
    paper = paper_of(tmp_path, linear_data(slopes=slopes), {"a": lm("y ~ x1"), "b": lm("y ~ x2")})
    assert f"Model “{winner}” has the lower test MSE" in paper.abstract
    assert "the lead is more than noise" in paper.text


@pytest.mark.parametrize(
    ("difference", "low", "verdict"),
    [
        (1, 0.5, "clear"),
        (1, -0.1, "unclear"),
        (0.002, 0.001, "negligible"),
        (0, 0, "tie"),
        (1, np.nan, "unclear"),
    ],
)
def test_a_lead_counts_only_if_it_is_both_sure_and_sizeable(difference, low, verdict):
    assert Gap("a", "b", 4.5, difference, low, 2 * difference).verdict == verdict


def test_equal_models_tie(tmp_path):
    paper = paper_of(tmp_path, linear_data(), {"a": lm("y ~ x1 + x2"), "b": lm("y ~ x2 + x1")})
    assert "have the same test MSE" in paper.text
    assert "Its lead" not in paper.text


@pytest.mark.parametrize(
    ("slopes", "found"), [((2, -1, 0), "x1, and negative for x2"), ((-1, 2, 0), "x2, and negative for x1")]
)
def test_signs_and_significance(tmp_path, slopes, found):
    text = paper_of(tmp_path, linear_data(slopes=slopes), {"m": "lm"}).text
    assert f"positive for {found}" in text
    assert "except that of x3" in text


def test_reduction_helps_when_one_component_holds_the_signal(tmp_path):
    random = np.random.default_rng(2)
    signal = random.normal(size=400)
    data = pd.DataFrame({f"x{j}": signal + random.normal(size=400) for j in range(30)})
    data["y"] = signal + random.normal(size=400)
    models = {"m": "lm", "pcr": 'method = "pcr";ncomp = 1'}
    assert "components helps" in paper_of(tmp_path, data, models, train="1:40").abstract
    assert "components does not help" in paper_of(tmp_path, linear_data(), models).abstract


def test_scales_are_never_ranked_together(tmp_path):
    paper = paper_of(tmp_path, linear_data(), {"raw": lm("y ~ x1"), "logged": lm("log(y) ~ x1")})
    assert list(paper.rows("tbl-errors")) == ["raw"]
    assert list(paper.rows("tbl-errors-2")) == ["logged"]
    assert "cannot be compared" in paper.text
    assert "lead" not in paper.text


def test_without_a_test_set_nothing_wins(tmp_path):
    paper = paper_of(tmp_path, linear_data(), {"a": lm("y ~ x1"), "b": lm("y ~ .")}, train=None)
    assert "test MSE" not in paper.text
    assert "model “b” has the lower AIC" in paper.text
    assert not any(cell.strong for row in paper.exhibit("tbl-errors").rows for cell in row.cells)


def test_only_the_methods_in_use_are_explained(tmp_path):
    paper = paper_of(tmp_path, linear_data(), {"m": "lm"})
    assert paper.keys(Equation) == ["eq-linear", "eq-ols", "eq-errors", "eq-smape", "eq-r2"]
    assert "tbl-coding" not in paper.keys(Table)


def test_a_binary_response(tmp_path):
    data = linear_data()
    data["y"] = np.where(data["y"] > 10, "yes", "no")
    paper = paper_of(tmp_path, data, {"logit": LOGISTIC, "lasso": "lasso"})
    assert "probability that y is “yes”" in paper.text
    assert "multiplies the odds" in paper.text
    assert "MSE" not in paper.text
    assert "eq-logistic" in paper.keys(Equation)
    assert "fig-roc" in paper.keys(Figure)


def test_separation_silences_the_tests(tmp_path):
    data = linear_data(40)
    paper = paper_of(tmp_path, data.assign(y=(data["x1"] > 0).astype(int)), {"m": LOGISTIC}, train=None)
    assert "separate the outcomes" in paper.section("regression")
    assert "significant" not in paper.text
    assert "separated" in paper.notes("tbl-coefficients")


def test_dropped_rows_and_aliased_terms(tmp_path):
    data = linear_data().assign(twice=lambda d: 2 * d["x1"])
    data.loc[[0, 1, 2, 199], "x2"] = np.nan
    text = paper_of(tmp_path, data, {"m": "lm"}, train="1:150").text
    assert "leave out the 3 incomplete training rows" in text
    assert "leave out 1 test row " in text
    assert "twice is aliased" in text


def test_a_negative_test_r2_is_explained(tmp_path):
    data = linear_data()
    data.loc[150:, "y"] += 20
    paper = paper_of(tmp_path, data, {"m": "lm"}, train="1:150")
    assert "test R² is negative" in paper.text
    assert "no better on the test rows than a constant" in paper.abstract


def test_an_uncentred_r2_is_labelled(tmp_path):
    paper = paper_of(tmp_path, linear_data(), {"m": "lm"}, formula="y ~ 0 + x1")
    assert "is uncentred" in paper.text
    assert "Uncentred training R²" in paper.rows("tbl-coefficients")
    assert "Training R²" not in paper.rows("tbl-coefficients")


def test_skipped_and_capped_models(tmp_path):
    assert "The LASSO was planned but could not be fitted, since the formula gives too few" in (
        paper_of(tmp_path, linear_data(), {"m": "lm", "lasso": "lasso"}, formula="y ~ x1").text
    )
    paper = paper_of(tmp_path, linear_data(), {"pls": 'method = "pls";ncomp = 8'})
    assert "We planned eight components for PLS regression, but the data allow only three" in paper.text


def test_more_columns_than_rows(tmp_path):
    paper = paper_of(tmp_path, linear_data(40, (5, *[0] * 119)), {"m": "lm", "lasso": "lasso"})
    assert "no degrees of freedom for tests" in paper.text
    assert "The LASSO keeps" in paper.abstract
    assert len([term for term in paper.rows("tbl-coefficients") if term.startswith("x")]) == 120
    assert "Of 121 variables" in paper.notes("tbl-overview")


@pytest.mark.parametrize(
    ("spread", "verdict"), [(1e6, "no clear departure from the Poisson"), (1, "are overdispersed")]
)
def test_dispersion(tmp_path, spread, verdict):
    random, data = np.random.default_rng(3), linear_data(3000)
    data["y"] = random.poisson(np.exp(1 + data["x1"] / 2) * random.gamma(spread, 1 / spread, 3000))
    paper = paper_of(
        tmp_path, data, {"m": POISSON}, "extras.diagnostics=true", "extras.negative_binomial=true"
    )
    assert verdict in paper.text
    assert ("better described as overdispersed" in paper.text) == (spread == 1)


def test_an_outlier_is_named_only_when_there_is_one(tmp_path):
    data = linear_data()
    assert "no single row dominates" in paper_of(tmp_path, data, {"m": "lm"}, "extras.diagnostics=true").text
    data.loc[6, "x1"] = 40
    paper = paper_of(tmp_path, data, {"m": "lm"}, "extras.diagnostics=true", train=None)
    assert "It is an outlier in x1" in paper.text
    assert "Row 7 has an outsized influence" in paper.section("conclusion")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("appendix", ["true", "false"])
def test_every_extra_has_its_table(tmp_path, language, appendix):
    data = linear_data().assign(g=list("abcd") * 50)
    data["y"] = data["y"].round().astype(int)
    switches = "confint ratios coefficient_plot anova vif diagnostics lead negative_binomial"
    extras = [f"{name}=true" for name in switches.split()]
    extras += ["by=g", "robust=~g", "step=BIC", 'nested=[["a", "b"]]', f"appendix={appendix}"]
    models = {"a": lm("y ~ x1"), "b": lm("y ~ ."), "c": POISSON}
    paper = paper_of(tmp_path, data, models, f"language={language}", *(f"extras.{extra}" for extra in extras))
    names = "groups intervals ratios anova-b nested vif influence robust stepwise negative-binomial lead"
    for name in names.split():
        table = paper.exhibit(f"tbl-{name}")
        assert table.number.startswith("A") == (appendix == "true")
        assert table.captions[0].label in paper.section("checks")
        assert {len(row.cells) for row in table.rows} == {len(table.columns)}


def test_plain_overdispersion_is_told_without_being_asked_for(tmp_path):
    random, data = np.random.default_rng(3), linear_data()
    data["y"] = random.poisson(20 * np.exp(data["x1"] / 2) * random.gamma(1, 1, len(data)))
    assert "overstate the evidence" in paper_of(tmp_path, data, {"m": POISSON}).abstract


def test_levels_that_stand_in_for_the_intercept_are_no_finding(tmp_path):
    data = linear_data().assign(region=["north", "south"] * 100)
    data["y"] += 5 * (data["region"] == "south")
    assert "region" not in paper_of(tmp_path, data, {"m": "lm"}, formula="y ~ 0 + region + x1").abstract
    paper = paper_of(tmp_path, data, {"m": "lm"}, formula="y ~ region")
    assert "the coefficient of region (south) is positive" in paper.abstract
    assert "regionsouth" in paper.rows("tbl-coefficients")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("example", ["breast-cancer", "fermentation"])
def test_the_other_examples_credit_their_data(root, example, language):
    paper = composed(root / "examples" / example, f"language={language}")
    assert "[1]" in paper.section("introduction")
    assert not paper.results["skipped"]
    assert paper.blocks(Bibliography)[0].sources[0].key in ("ref-wolberg1995", "ref-cabaneros")
