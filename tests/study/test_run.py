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
