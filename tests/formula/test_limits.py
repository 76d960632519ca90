"""Oversized input is refused before the memory is taken, and large real input is not refused."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from statreport.errors import InputError
from statreport.formula.design import build_design


def wide(rows, columns):
    values = np.random.default_rng(1).normal(size=(rows, columns + 1))
    return pd.DataFrame(values, columns=["y", *(f"x{i}" for i in range(columns))])


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def assert_refused(formula, table, words):
    def attempt():
        with pytest.raises(InputError, match=words):
            build_design(formula, table)

    assert peak_bytes(attempt) < 150e6


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ .^8", "100,000 terms"),
        ("y ~ " + "*".join(f"x{i}" for i in range(40)), "100,000 terms"),
        ("y ~ .^2" + "*1" * 5000, "1,000,000 pairs"),
        ("y ~ " + ":".join(f"x{i}" for i in range(40)), "32 variables"),
        ("y ~ " + "x1 + " * 60_000 + "x2", "250,000"),
        ("y ~ " + "(" * 5000 + "x1" + ")" * 5000, "nested"),
        ("y ~ " + "-" * 5000 + "x1", "nested"),
        ("y ~ I(" + "2^" * 5000 + "x1)", "nested"),
        ("y ~ I(" + "(" * 40 + "x1" + "^2*3+4>5&6|7)" * 40 + ")", "nested"),
        ("y ~ I(x1 %in% 1:1e12)", "vector of 1,000,000,000,000"),
        ("y ~ I(1:Inf)", "vector of"),
        ("y ~ I(x1 %in% c(" + "1:400000, " * 100 + "1))", "vector of"),
        ("y ~ poly(x1, 1e9)", "from 1 to 200"),
        ("y ~ poly(x1, x2, x3, x4, degree = 100, raw = TRUE)", "200 columns"),
        ("y ~ ns(x1, 1e9)", "to 200"),
        ("y ~ bs(x1, degree = 1e9)", "to 20"),
        ("y ~ cut(x1, 1e9)", "50,000"),
        ("y ~ factor(x1, levels = 1:500000)", "50,000"),
        ("y ~ C(factor(x1), contr.sum(1e6))", "5,000"),
    ],
    ids=lambda text: text[:30],
)
def test_oversized_formulas(formula, words):
    assert_refused(formula, wide(20, 60), words)


@pytest.mark.parametrize("term", ["id", "factor(n)", "C(id, sum)", "interaction(a, b)"])
def test_a_factor_with_100_000_levels(term):
    n = np.arange(100_000)
    table = pd.DataFrame({"y": 1.0, "n": n, "id": n.astype(str), "a": n % 1000, "b": n // 1000})
    assert_refused(f"y ~ {term}", table, "100,000 levels")


def test_a_design_of_too_many_cells():
    n = np.arange(100_000)
    table = pd.DataFrame({"y": 1.0, "a": n % 200, "b": n // 500})
    assert_refused("y ~ factor(a)*factor(b)", table, "100,000 rows and 40,000 columns")


def test_an_identifier_may_be_removed_or_subset():
    table = pd.DataFrame({"y": 1.0, "x": 2.0, "id": np.arange(100_000).astype(str)})
    assert build_design("y ~ . - id", table).columns == ("(Intercept)", "x")
    assert build_design("y ~ id", table, subset="1:3").columns == ("(Intercept)", "id1", "id2")


def test_thousands_of_columns_by_dot_or_typed():
    table = wide(5, 6000)
    assert np.array_equal(build_design("y ~ .", table).predictors, table.iloc[:, 1:])
    typed = " + ".join(table.columns[1:2001])
    design = pickle.loads(pickle.dumps(build_design(f"y ~ {typed} + I({typed})", table)))
    assert np.allclose(design.x[:, -1], design.x[:, 1:-1].sum(axis=1))


def test_a_huge_power_stops_when_nothing_is_new():
    assert len(build_design("y ~ .^1000000000", wide(5, 4)).columns) == 16


def test_the_deepest_formula_allowed_can_be_pickled():
    design = build_design("y ~ " + "abs(" * 48 + "x1" + ")" * 48, wide(5, 2))
    assert pickle.loads(pickle.dumps(design)).columns == design.columns


@pytest.mark.parametrize("subset", [None, "x1 > -1"])
def test_little_memory_is_taken_beyond_the_matrix(subset):
    table = wide(100_000, 39)
    assert peak_bytes(lambda: build_design("y ~ .", table, subset=subset)) < 1.3 * 100_000 * 40 * 8
