"""What a referee would object to in a paper on ordinary data."""

import re
from dataclasses import replace

import numpy as np
import pytest
from papers import composed, linear_data, paper_of

from statreport.paper.digits import sensible
from statreport.paper.document import Table
from statreport.paper.numbers import spell
from statreport.paper.tables.cells import alike
from statreport.study.run import run_study

POISSON = 'method = "glm";family = "poisson"'


@pytest.fixture(params=["en", "zh"])
def says(request, tmp_path):
    """Composes a paper in each language, and checks a part of it for that language's words."""

    def check(data, models, english, chinese, *overrides, part="text", **options):
        paper = paper_of(tmp_path, data, models, f"language={request.param}", *overrides, **options)
        text = getattr(paper, part) if part in ("text", "abstract") else paper.section(part)
        words = english if request.param == "en" else chinese
        assert "".join(words.split()) in "".join(text.split())
        return paper

    return check


def test_the_abstract_gives_the_direction_of_the_effects(says):
    english, chinese = "positive for x1, and negative for x2", "x1的系数为正，x2的系数为负"
    says(linear_data(slopes=(2, -1)), {"linear": "lm"}, english, chinese, part="abstract")


def test_the_abstract_counts_the_rows_that_are_used(says):
    data = linear_data()
    data.loc[[0, 1, 2, 199], "x1"] = np.nan
    english, chinese = "147 remain for fitting and 49 for testing", "147个用于拟合，49个用于检验"
    says(data, {"linear": "lm"}, english, chinese, part="abstract", train="1:150")


def test_a_level_lost_with_the_incomplete_rows_is_named(says):
    data = linear_data().assign(kind=["van"] * 20 + ["car", "bus"] * 90)
    data.loc[:19, "x1"] = np.nan
    says(data, {"linear": "lm"}, "has kind at “van”", "没有kind为“van”者", part="data")


def test_a_response_computed_from_the_predictors_is_suspected(says):
    data = linear_data().assign(y=lambda frame: (frame.x1 + frame.x2).round(2))
    paper = says(data, {"linear": "lm"}, "all but exact", "近乎完全精确", part="abstract", train=None)
    assert "100.0%" not in paper.abstract


def test_without_a_test_set_the_cross_validated_error_is_the_result(says):
    models = {"lasso": "lasso", "pls": "pls"}
    english, chinese = "cross-validated root mean squared error", "交叉验证均方根误差"
    paper = says(linear_data(), models, english, chinese, part="abstract", train=None)
    # The noise has a standard deviation of one.
    assert any(f"{value / 1000:.3g}" in paper.abstract for value in range(900, 1100))


def test_keeping_every_component_is_not_called_reduction(says):
    models = {"linear": "lm", "pcr": 'method = "pcr";ncomp = 3'}
    paper = says(linear_data(), models, "not in fact reduced", "并未降维", part="comparison")
    assert "Reducing" not in paper.abstract and "降维" not in paper.abstract
    assert "tbl-scores" not in paper.keys(Table)


def test_a_constant_column_is_given_as_the_reason_for_a_skipped_model(says):
    models = {"linear": "lm", "pls": "pls"}
    says(linear_data().assign(site=1), models, "a predictor is constant", "取值恒定", part="data")


def test_a_rare_level_in_cross_validation_is_explained(says):
    data = linear_data().assign(g=["b"] + ["a"] * 199)
    says(data, {"pls": "pls"}, "constant once a fold is held out", "留出某一折后", train=None)


def test_the_intervals_of_an_overdispersed_model_are_not_taken_at_face_value(says):
    data = linear_data().assign(y=np.random.default_rng(2).negative_binomial(1, 0.05, 200))
    says(data, {"poisson": POISSON}, "intervals too narrow", "区间偏窄", "extras.ratios=true")


def test_the_residuals_of_a_separated_model_give_no_comfort(says):
    data = linear_data().assign(y=lambda frame: frame.x1 > 0)
    models = {"logistic": 'method = "glm";family = "binomial"'}
    says(data, models, "influence say little", "参考价值有限", "extras.diagnostics=true")


def test_the_conclusion_qualifies_tests_under_unequal_variance(says):
    data = linear_data(600)
    data["y"] += np.exp(data.x1) * np.random.default_rng(2).normal(size=600)
    english, chinese = "only approximate", "只是近似的"
    says(data, {"linear": "lm"}, english, chinese, "extras.diagnostics=true", part="conclusion")


def test_all_levels_are_written_alike(tmp_path):
    data = linear_data(210).assign(city=["Austin", "El Paso", "Waco"] * 70, grade=["A", "B"] * 105)
    data["y"] += 5 * (data.city != "Austin") + 5 * (data.grade == "B")
    text = paper_of(tmp_path, data, {"linear": "lm"}).text
    assert "city (Waco)" in text and "city (El Paso)" in text and "grade (B)" in text


def test_whole_numbers_are_described_as_such(tmp_path):
    paper = paper_of(tmp_path, linear_data().assign(visits=[0, 0, 1, 1, 3] * 40), {"linear": "lm"})
    assert paper.rows("tbl-overview")["visits"][:3] == ["0", "0", "1"]
    assert [paper.rows("tbl-variables")[name][-1] for name in ("visits", "x1")] == ["Integer", "Numeric"]


def test_large_values_carry_no_idle_digits():
    shown = [spell(number)[0] for number in alike([-174464272.033, 11272.55, 0.12345], 4)]
    assert shown == ["−174,464,272", "11,272.5", "0.1235"]
    assert [spell(number)[0] for number in alike([6601.066, 0.071], 2)] == ["6601.07", "0.071"]
    assert spell(sensible(-275490346796.0)) == ("−2.75", "11")


def test_an_example_keeps_its_title_only_for_its_own_response(root):
    example, quick = root / "examples" / "breast-cancer", ["extras.vif=false"]
    own = composed(example, *quick).document
    assert "malignant" in own.fronts[0].title
    swapped = composed(example, *quick, "formula=I(area > 600) ~ texture + symmetry", "language=zh").document
    for front in swapped.fronts:
        assert "area" in front.title and "diagnosis" not in front.keywords
    assert "area" in swapped.running_title


def test_a_classifier_that_loses_to_a_constant_is_called_so(says):
    # The relation turns round in the test rows.
    data = linear_data().assign(y=lambda frame: (frame.y > 10) ^ (frame.index >= 150))
    models = {"logistic": 'method = "glm";family = "binomial"'}
    says(data, models, "than a constant prediction", "不及常数预测", part="abstract", train="1:150")


def test_negative_fitted_values_of_a_positive_response_are_pointed_out(says):
    data = linear_data(slopes=(1,)).assign(y=lambda frame: np.exp(1.5 * frame.x1))
    says(data, {"linear": "lm"}, "a linear form does not suit it", "线性形式并不合适")


def test_a_fold_that_did_not_converge_is_reported(says, monkeypatch):
    def run(project):
        study = run_study(project)
        warning = "Convergence for 20th lambda value not reached after maxit=100000 iterations"
        model = study.models["lasso"]
        study.models["lasso"] = replace(model, fit=replace(model.fit, warnings=(warning,)))
        return study

    monkeypatch.setattr("papers.run_study", run)
    says(linear_data(), {"lasso": "lasso"}, "In some fold the algorithm did not converge", "某一折中")


def test_a_formula_in_chinese_stands_apart_from_the_sentence(tmp_path):
    data = linear_data().rename(columns={"y": "房价", "x1": "面积"})
    text = paper_of(tmp_path, data, {"linear": "lm"}, "language=zh", formula="房价 ~ 面积").text
    assert re.search(r"\s房价 ~ 面积\s", text)


def test_probabilities_of_zero_or_one_are_reported_without_separation(says):
    data = linear_data().assign(y=lambda frame: frame.y > 10)
    data.loc[data.x1.idxmax(), ["x1", "y"]] = 100, True
    models = {"logistic": 'method = "glm";family = "binomial"'}
    says(data, models, "The estimates are finite", "系数的估计虽然有限", train=None)


def test_no_weaker_term_is_called_the_strongest_for_want_of_an_interval(tmp_path, monkeypatch):
    def run(project):
        study = run_study(project)
        study.models["logistic"].ratios.loc["x1", "conf_low"] = np.nan
        return study

    monkeypatch.setattr("papers.run_study", run)
    data = linear_data().assign(y=lambda frame: frame.y > 10)
    paper = paper_of(tmp_path, data, {"logistic": 'method = "glm";family = "binomial"'}, "extras.ratios=true")
    assert "strongest" not in paper.section("checks") and "exponentiated" in paper.section("checks")


def test_a_stray_significant_term_among_many_is_put_down_to_chance(says):
    data = linear_data(200, (0,) * 30, seed=3)
    says(data, {"linear": "lm"}, "could arise by chance", "可能出于偶然", part="abstract")


def test_overdispersion_is_not_mistaken_for_an_influential_row(says):
    data = linear_data().assign(y=np.random.default_rng(2).negative_binomial(2, 0.01, 200))
    paper = says(
        data, {"poisson": POISSON}, "inflates all these distances", "普遍偏大", "extras.diagnostics=true"
    )
    assert "outsized" not in paper.text and "影响过大" not in paper.text


def test_an_overdispersed_poisson_model_is_not_recommended_for_its_standard_errors(tmp_path):
    data = linear_data(slopes=(0.3, 0, 0, 0, 0, 0))
    data["y"] = np.random.default_rng(2).negative_binomial(1, 1 / (1 + np.exp(3 + data.x1 / 3)))
    models = {"poisson": POISSON, "lasso": 'method = "lasso";family = "poisson"'}
    assert "comes with standard errors" not in paper_of(tmp_path, data, models).text
    robust = paper_of(tmp_path, data, models, "vcov=HC3").text
    assert "comes with standard errors" in robust


def test_exceptions_are_the_fewer_coefficients(says):
    says(
        linear_data(slopes=(2, -1, 0, 0, 0)),
        {"linear": "lm"},
        "two of the five",
        "5个系数有2个",
        part="regression",
    )


def test_each_factor_heads_its_counts_in_the_overview(tmp_path):
    data = linear_data().assign(g=["a", "b"] * 100, h=["u", "u", "v", "v"] * 50)
    body = paper_of(tmp_path, data, {"linear": "lm"}).document.body
    [table] = [block for block in body if isinstance(block, Table) and block.key == "tbl-overview"]
    assert sum(len(row.cells) > 1 and row.cells[1].content == ("Count",) for row in table.rows) == 2
