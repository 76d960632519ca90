import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.datasets import longley

import statreport as sr
from statreport.formula.design import build_design
from statreport.models.glm import fit_glm
from statreport.models.least_squares import least_squares
from statreport.models.lm import fit_lm


@pytest.mark.parametrize("copies", [1, 3000])
def test_longley_gives_nists_certified_values(copies):
    certified = [
        *(-3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683),
        *(-1.03322686717359, -0.0511041056535807, 1829.15146461355),
    ]
    fit = sr.lm("TOTEMP ~ .", pd.concat([longley.load_pandas().data] * copies))
    np.testing.assert_allclose(fit.coef(), certified, rtol=1e-9)


@given(st.integers(0, 10**6), st.integers(3, 60), st.integers(1, 12), st.booleans())
def test_every_route_finds_the_same_columns_and_answer(seed, rows, width, weighted):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, width)) + rng.choice([0, 300], width)
    for column in np.flatnonzero(rng.random(width) < 0.2):
        x[:, column] = x[:, :column] @ rng.integers(-1, 2, column)
    x *= 10.0 ** rng.integers(-12, 13, width)
    y, root_weights = rng.normal(size=rows), rng.uniform(0.5, 2, rows) if weighted else None
    fast, by_column = (least_squares(x, y, root_weights, printed=printed) for printed in (False, True))
    assert fast.kept.tolist() == by_column.kept.tolist()
    np.testing.assert_allclose(fast.coefficients, by_column.coefficients, rtol=1e-7)
    np.testing.assert_allclose(
        fast.unscaled_covariance.diagonal(), by_column.unscaled_covariance.diagonal(), 1e-7
    )
    assert fast.rss == pytest.approx(by_column.rss, rel=1e-7, abs=1e-12)


@pytest.fixture(scope="module")
def long_design():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(120_000, 39))).add_prefix("x")
    table = table.assign(y=rng.poisson(np.exp(table["x0"] / 2)), firm=rng.integers(0, 50_000, len(table)))
    return build_design("y ~ . - firm", table)


@pytest.mark.parametrize("fitter", [fit_lm, lambda design: fit_glm(design, "poisson")], ids=["lm", "glm"])
def test_no_copy_of_the_design_is_made(long_design, fitter, monkeypatch):
    # Each worker holds a block of its own, which on a table this short would count for much.
    monkeypatch.setattr("statreport.models.cores._MOST_WORKERS", 2)
    fitter(long_design)
    tracemalloc.start()
    try:
        fit = fitter(long_design)
        fit.summary(), fit.tidy("HC3"), fit.tidy("~firm"), fit.vif(), fit.diagnostics()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < long_design.x.nbytes / 2


def test_many_small_clusters_agree_with_statsmodels(long_design):
    fit = fit_lm(long_design)
    theirs = fit.statsmodels.get_robustcov_results(
        "cluster", groups=pd.factorize(long_design.data["firm"])[0]
    )
    np.testing.assert_allclose(fit.tidy("~firm")["std_error"], theirs.bse, rtol=1e-9)
