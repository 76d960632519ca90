import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import models, small_table, write_study

from statreport.errors import InputError
from statreport.study.describe import describe
from statreport.study.load import load_project
from statreport.study.results import study_results
from statreport.study.run import run_study
from statreport.study.summaries import summaries_text

ALL = models("lm", "ridge", "lasso", "pls", "pcr")


@pytest.fixture
def run(tmp_path):
    def study(table=None, formula="y ~ x + z + g", train="1:60", **config):
        table = small_table() if table is None else table
        config = {"models": ALL, "formula": formula, "data": {"train": train}} | config
        return run_study(load_project(write_study(tmp_path, table, **config)))

    return study


def test_nothing_is_learned_from_the_test_rows(run):
    formula = (
        "y ~ scale(x) + splines::ns(z, 2) + g + I(firm - mean(firm)) + cut(firm, 2, labels = c('a', 'b'))"
    )
    table = small_table()
    before = run(table, formula)
    table.loc[70:, ["y", "x", "z", "firm"]] *= 50
    for name, model in run(table, formula).models.items():
        pd.testing.assert_frame_equal(model.coefficients, before.models[name].coefficients)
        np.testing.assert_allclose(
            model.test.predicted[:10], before.models[name].test.predicted[:10], rtol=1e-12
        )


def test_models_are_ranked_only_on_one_scale_and_on_shared_rows(run):
    table = small_table()
    table.loc[[65, 66], "z"] = np.nan
    others = {
        name: {"method": "lm", "formula": f} for name, f in {"few": "y ~ x", "log": "log(y) ~ x"}.items()
    }
    study = run(table, models=models("lm", **others))
    raw, logged = study.rankings
    assert (set(raw.scores), raw.rows, set(logged.scores), logged.rows) == ({"lm", "few"}, 18, {"log"}, 20)
    few = study.models["few"].test
    shared = ~np.isin(few.rows, [65, 66])
    assert raw.scores["few"]["mse"] == pytest.approx(np.mean((few.observed - few.predicted)[shared] ** 2))


def test_test_rows_that_cannot_be_scored_are_counted(run):
    table = small_table()
    table.loc[61, "g"], table.loc[62, "x"], table.loc[63, "y"] = "new", np.nan, np.nan
    for model in run(table).models.values():
        assert (len(model.test.rows), model.unseen_test_rows, model.incomplete_test_rows) == (17, 1, 2)


def test_a_method_that_cannot_take_the_shared_formula_is_left_out(run):
    study = run(formula="y ~ x", models=ALL | {"pls": {"method": "pls", "ncomp": 3}})
    assert {name: why.cause for name, why in study.skipped.items()} == dict.fromkeys(
        ("ridge", "lasso"), "too_few_predictors"
    )
    assert (study.models["pls"].components.ncomp, study.models["pls"].components.rule) == (1, "capped")


def test_a_model_with_its_own_formula_or_the_only_one_is_an_error(run):
    with pytest.raises(InputError, match=r"models\.own: "):
        run(models=models("lm", own={"method": "lasso", "formula": "y ~ x"}))
    with pytest.raises(InputError, match="negative"):
        run(formula="x ~ z", models={"counts": {"method": "glm", "family": "poisson"}})


def test_columns_are_found_in_any_case_and_all_unknown_ones_are_named(run):
    study = run(formula="Y ~ X + G", variables={"G": {"levels": ["C", "a", "b"]}}, models=models("lm"))
    assert list(study.models["lm"].coefficients.index) == ["(Intercept)", "x", "ga", "gb"]
    with pytest.raises(
        InputError, match=r'(?s)formula: no column "frim".*\^{4}.*"firm".*variables.sik.*"sick"'
    ):
        run(formula="y ~ frim", variables={"sik": {"label": "Sick"}})


def test_a_level_left_off_the_list_is_an_error_and_not_a_lost_row(run):
    with pytest.raises(InputError, match=r'variables\.g\.levels: row \d+ has "c"'):
        run(variables={"g": {"levels": ["a", "b"]}})


@pytest.mark.parametrize(
    ("train", "message"), [("1:999", "80 rows"), ("c(1:9, 3)", "row 3"), ("x > 99", "none")]
)
def test_a_split_that_cannot_be_meant_is_an_error(run, train, message):
    with pytest.raises(InputError, match=f"data.train: .*{message}"):
        run(train=train)


def test_a_fixed_lambda_is_never_swapped_for_another(run):
    assert run(models={"a": {"method": "lasso", "lambda": 0.1}}).models["a"].penalty.value == 0.1
    with pytest.raises(InputError, match="below the smallest"):
        run(models={"a": {"method": "lasso", "lambda": 1e-9}})


def test_results_keep_aliased_terms_and_terms_of_one_name(run):
    table = small_table().assign(gb=lambda t: t.z)
    results = study_results(
        run(table, "y ~ g + gb + I(2 * gb)", models=models("lm"), extras={"confint": True})
    )
    coefficients = results["models"]["lm"]["coefficients"]
    assert list(coefficients) == ["(Intercept)", "gb", "gc", "gb.1", "I(2 * gb)"]
    assert coefficients["I(2 * gb)"] is None


@given(st.integers(0, 999), st.sampled_from([0, 0.3]), st.sampled_from([0, 1e9]))
def test_the_description_agrees_with_pandas(seed, gaps, shift):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(40, 3)) + shift, columns=list("abc")).mask(
        rng.random((40, 3)) < gaps
    )
    described = describe(table, "abc", "a")
    np.testing.assert_allclose(described.correlations, (table - shift).corr(), atol=1e-9)
    theirs = table.describe().T[["min", "25%", "50%", "mean", "75%", "max", "std"]]
    np.testing.assert_allclose(described.numeric, theirs, rtol=1e-6, atol=1e-12)


def test_a_penalised_model_of_counts_predicts_the_successes_as_glm_does(run):
    table = small_table().assign(won=lambda d: d["count"].clip(upper=9))
    binomial = {method: {"method": method, "family": "binomial"} for method in ("glm", "lasso")}
    glm, lasso = run(table, "cbind(won, 9 - won) ~ x + z", models=binomial).models.values()
    np.testing.assert_allclose(lasso.coefficients["estimate"], glm.coefficients["estimate"], atol=0.1)
    np.testing.assert_array_equal(lasso.train.observed, table.won[:60] / 9)
    np.testing.assert_array_equal(lasso.test.observed, glm.test.observed)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("column", ["x", "y"])
def test_an_infinite_test_row_is_counted_and_spoils_no_score(run, column):
    table = small_table()
    expected = run(table.drop(70))
    table.loc[70, column] = np.inf
    for name, model in run(table).models.items():
        assert model.incomplete_test_rows == 1
        assert model.test.scores == pytest.approx(expected.models[name].test.scores)


def test_a_companion_never_takes_the_name_of_a_model(run):
    study = run(models=models("lm", lm_step={"method": "lm", "formula": "y ~ z"}), extras={"step": "AIC"})
    assert {name: refit.plan.companion_of for name, refit in study.companions.items()} == {
        "lm_step_2": "lm",
        "lm_step_step": "lm_step",
    }


@pytest.mark.filterwarnings("error")
def test_a_warning_of_the_summary_goes_into_the_summaries(run):
    study = run(small_table().assign(y=lambda d: 1 + 2 * d.x), "y ~ x", models=models("lm"))
    assert "Warning: essentially perfect fit" in summaries_text(study)


def test_choices_are_taken_as_r_users_type_them(run):
    chosen = {"lm": {"method": "lm", "vcov": "hc3"}, "lasso": {"method": "lasso", "lambda": "lambda.1se"}}
    lm, lasso = run(models=chosen).models.values()
    assert (lm.plan.settings.vcov, lasso.penalty.rule) == ("HC3", "1se")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"models": {"": {"method": "lm"}}}, "a model needs a name"),
        ({"models": models("lasso", laso={"lambda": "1se"})}, 'Did you mean "lasso"'),
        ({"paper": {"css": "a\0"}}, "paper.css: found a null character"),
        ({"variables": {"x": {"label": "A"}, "X": {"unit": "m"}}}, "two tables"),
        ({"data": {"train": 60}}, 'a share such as 0.75, or rows in quotes such as "1:100"'),
    ],
)
def test_a_slip_in_the_config_is_named(run, config, message):
    with pytest.raises(InputError, match=message):
        run(**config)


def test_a_data_file_may_start_with_a_tilde(run):
    assert len(run(data={"path": "~draft copy.csv"}, models=models("lm")).data.frame) == 80


def test_a_constant_response_gives_no_paper(run):
    with pytest.raises(InputError, match=r"models\.lm: y is constant"):
        run(small_table().assign(y=3))


def test_bad_weights_are_blamed_on_their_model(run):
    with pytest.raises(InputError, match=r"models\.lm: weights cannot be negative"):
        run(models={"lm": {"method": "lm", "weights": "x"}})


def test_a_test_row_of_neither_class_is_not_scored(run):
    table = small_table().assign(y=lambda d: (d.sick == "yes").astype(int))
    binomial = {"glm": {"method": "glm", "family": "binomial"}}
    expected = run(table.drop(70), models=binomial).models["glm"].test.scores
    table.loc[70, "y"] = 9
    model = run(table, models=binomial).models["glm"]
    assert (model.test.scores, model.incomplete_test_rows) == (pytest.approx(expected), 1)
