"""What every model promises, whatever its method."""

import pickle

import numpy as np
import pandas as pd
import pytest
from models.recorded import synthetic

import statreport as sr
from statreport.models.base import TIDY_COLUMNS, Model

RIGHT = "x1 + x2 + `<b>x</b>` + g + gap"
MODELS = {
    "lm": lambda data: sr.lm(f"y ~ {RIGHT}", data),
    "glm": lambda data: sr.glm(f"yes ~ {RIGHT}", data, family="binomial"),
    "glm_nb": lambda data: sr.glm_nb(f"I(count * n) ~ {RIGHT}", data),
    "glmnet": lambda data: sr.glmnet(f"count ~ {RIGHT} + offset(e)", data, family="poisson"),
    "cv_glmnet": lambda data: sr.cv_glmnet(f"y ~ {RIGHT}", data),
    "cv_glmnet, binomial": lambda data: sr.cv_glmnet(f"yes ~ {RIGHT}", data, family="binomial"),
    "plsr": lambda data: sr.plsr(f"y ~ {RIGHT}", data, validation="CV", scale=True),
    "pcr": lambda data: sr.pcr(f"y ~ {RIGHT}", data, ncomp=2),
    "prcomp": lambda data: sr.prcomp(f"~ {RIGHT}", data),
}


def table():
    data = synthetic(150, 3).rename(columns={"x3": "<b>x</b>"})
    return data.set_axis([f"row {i}" for i in range(len(data))])


@pytest.fixture(scope="module", params=MODELS)
def fit(request):
    return MODELS[request.param](table())


def test_coef_and_tidy_agree(fit):
    coef, tidy = fit.coef(), fit.tidy()
    assert isinstance(fit, Model)
    assert list(coef.index[-6:]) == ["x1", "x2", "`<b>x</b>`", "gb", "gc", "gap"]
    assert tuple(tidy.columns) == TIDY_COLUMNS
    assert tidy["term"].tolist() == coef.index.tolist()
    assert tidy["estimate"].tolist() == coef.tolist()
    assert np.isfinite(coef).all()


def test_glance_is_numbers_and_counts_the_rows_used(fit):
    glance = fit.glance()
    assert glance.dtype == float
    assert glance["nobs"] == table()["gap"].count()


def test_predict_keeps_each_row_and_its_label(fit):
    new = table().iloc[[5, 2, 0]].drop(columns=["y", "yes", "count"])
    predicted = fit.predict(new)
    assert predicted.index.equals(new.index)
    assert pd.DataFrame(predicted).isna().any(axis=1).tolist() == [False, True, False]
    np.testing.assert_allclose(predicted.iloc[[0, 2]], fit.predict().loc[["row 5", "row 0"]])
    assert predicted.equals(fit.predict(fit.design.spec.new_rows(new)))


def test_an_unseen_level_is_named(fit):
    with pytest.raises(sr.InputError, match="elsewhere"):
        fit.predict(table().assign(g="elsewhere"))


def test_summary_shows_as_text(fit):
    summary = fit.summary()
    assert repr(summary) == str(summary)
    assert summary.count("\n") > 3
    assert "object at 0x" not in repr(fit)


def test_pickling_loses_nothing(fit):
    again = pickle.loads(pickle.dumps(fit))
    assert again.tidy().equals(fit.tidy())
    assert again.predict(table()).equals(fit.predict(table()))
    assert again.summary() == fit.summary()


def test_a_notebook_gets_a_table_with_names_escaped(fit):
    html = fit._repr_html_()
    assert "<table" in html
    assert "&lt;b&gt;x&lt;/b&gt;" in html
    assert "<b>" not in html


@pytest.mark.parametrize("name", MODELS)
def test_the_data_and_the_fit_leave_each_other_alone(name):
    data = table()
    fit = MODELS[name](data)
    before = fit.predict()
    assert data.equals(table())
    data.iloc[:, 0] = 0.0
    assert fit.predict().equals(before)
