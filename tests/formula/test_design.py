import datetime
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.errors import InputError
from statreport.formula.design import build_design
from statreport.formula.subset import select_rows


def test_the_parts_of_a_design(abalone):
    design = build_design("Rings ~ Sex*Length", abalone, subset="1:3133")
    assert design.columns == ("(Intercept)", "SexI", "SexM", "Length", "SexI:Length", "SexM:Length")
    assert design.assign == (0, 1, 1, 2, 3, 3)
    assert design.term_labels == ("Sex", "Length", "Sex:Length")
    assert design.x.shape == (3133, 6) and design.x.flags.f_contiguous
    assert np.shares_memory(design.predictors, design.x)
    assert design.spec.variables == ("Rings", "Sex", "Length")
    assert design.spec.factors["Sex"].levels == ("F", "I", "M")
    assert design.spec.column_parts[4] == (("Sex", "I"), ("Length", ""))


@pytest.mark.parametrize(
    ("left", "kind", "levels", "first"),
    [
        ("k", "numeric", None, [0, 1]),
        ("k > 0", "logical", None, [0, 1]),
        ("g", "factor", ("a", "b", "c"), [1, 0]),
        ("cbind(k, 3 - k)", "matrix", None, [[0, 3], [1, 2]]),
    ],
)
def test_responses(table, left, kind, levels, first):
    design = build_design(f"{left} ~ Length", table)
    assert (design.response.kind, design.response.levels) == (kind, levels)
    assert design.response.values[:2].tolist() == first
    assert design.spec.new_rows(table.iloc[:2], response=True).response.tolist() == first


def test_the_response_is_dropped_from_the_terms_with_rs_warning(table):
    design = build_design("y ~ y*h", table)
    assert design.columns == ("(Intercept)", "hv", "y:hv")
    assert design.warnings[0] == "the response appeared on the right-hand side and was dropped"


@pytest.mark.parametrize(
    ("values", "dtypes", "names", "column"),
    [
        ([3, None, 1], ["Int8", "UInt64", "Float32", "float32", object, "int64[pyarrow]"], "x", [3, 1]),
        ([3, np.nan, 1], ["Sparse[float]"], "x", [3, 1]),
        ([Decimal(3), None, Decimal(1)], [object], "x", [3, 1]),
        ([True, None, False], ["boolean", object, "bool[pyarrow]", "category"], "xTRUE", [1, 0]),
        ([True, np.nan, False], [object], "xTRUE", [1, 0]),
        (["B", None, "a"], ["str", "string[python]", object], "xB", [1, 0]),
        (["B", None, "a"], ["category"], "xa", [0, 1]),
        ([2.0, None, 1.0], ["category"], "x2", [1, 0]),
        (["1970-01-04", None, "1970-01-02"], ["datetime64[ns]", "datetime64[s, UTC]"], "x", [3, 1]),
        (["1970-01-01 00:03", None, "1970-01-01 00:00"], ["datetime64[us]"], "x", [180, 0]),
        (
            [datetime.date(1970, 1, 4), None, datetime.date(1970, 1, 2)],
            [object, "date32[pyarrow]"],
            "x",
            [3, 1],
        ),
        (["3 days", None, "1 days"], ["timedelta64[ns]"], "x", [3, 1]),
    ],
)
def test_every_sort_of_column(values, dtypes, names, column):
    for dtype in dtypes:
        design = build_design("~ x", pd.DataFrame({"x": pd.Series(values, dtype=dtype)}))
        assert (design.predictor_names, design.x[:, 1].tolist(), design.dropped) == ((names,), column, 1), (
            dtype
        )


def test_odd_column_names_and_indexes():
    index = pd.MultiIndex.from_tuples([("a", 1), ("a", 1), ("b", 2)])
    table = pd.DataFrame([[1, 2, 0, 0], [2, None, 0, 0], [4, 5, 0, 0]], index, [0, 1.5, "twice", "twice"])
    design = build_design("`0` ~ `1.5`", table)
    assert (design.response.label, design.predictor_names) == ("0", ("`1.5`",))
    assert design.index.tolist() == [("a", 1), ("b", 2)]


def test_later_edits_to_the_table_change_nothing(table):
    table["g"], weights = table["g"].astype("category"), np.ones(24)
    design = build_design("y ~ g + Length:k + offset(Length)", table, weights=weights)
    before = pickle.loads(pickle.dumps(design))
    table.loc[:, ["y", "Length"]], table.loc[:, "k"], table.loc[:, "g"], weights[:] = 0.0, 0, "a", 0
    for part in ("x", "weights", "offset", "data"):
        assert np.array_equal(getattr(design, part), getattr(before, part))
    assert np.array_equal(design.response.values, before.response.values)
    assert np.array_equal(design.with_terms(design.term_labels).x, before.x)


TERMS = ["g", "h", "Length", "(k > 1)", "poly(y, 2)", "g:h", "g:Length", "h:(k > 1)", "g:h:poly(y, 2)"]


@given(st.lists(st.integers(0, len(TERMS) - 1), unique=True), st.sampled_from(["", " - 1"]))
def test_with_terms_is_the_design_of_the_smaller_formula(chosen, ending):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"y": rng.random(30), "Length": rng.random(30), "k": np.arange(30) % 4, "z": 1})
    table = table.assign(g=np.resize(list("abc"), 30), h=np.resize(list("uv"), 30))
    whole = build_design(f"z ~ {' + '.join(TERMS)} + offset(k){ending}", table, subset="-2")
    smaller = whole.with_terms([whole.term_labels[i] for i in chosen])
    right = " + ".join([TERMS[i] for i in chosen] + ["offset(k)"])
    direct = build_design(f"z ~ {right}{ending}", table, subset="-2")
    assert (smaller.columns, smaller.assign) == (direct.columns, direct.assign)
    assert np.array_equal(smaller.x, direct.x)
    assert np.allclose(smaller.spec.new_rows(table.iloc[2:5]).x, direct.x[1:4])
    assert build_design(smaller.formula, table, subset="-2").columns == direct.columns


def test_tiles_join_up_on_a_large_table():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(9000, 70))).add_prefix("x").assign(g=rng.integers(0, 200, 9000))
    rows = rng.permutation(9000)[:8000]
    design = build_design("~ . - g + factor(g):x0 - 1", table, subset=rows)
    used = table.iloc[rows]
    assert np.array_equal(design.x[:, :70], used.iloc[:, :70])
    assert np.array_equal(design.x[:, 70:], np.eye(200)[used["g"]] * used[["x0"]].to_numpy())


def test_new_rows_keep_their_places(table):
    design = build_design("y ~ g + scale(Length)", table, offset="k")
    new = table.iloc[[5, 3, 0]].drop(columns="y").assign(Length=[table["Length"][5], None, 1], k=[1, 1, None])
    rows = design.spec.new_rows(new)
    assert rows.complete.tolist() == [True, False, False]
    assert np.array_equal(rows.x[0], design.x[5]) and np.isnan(rows.x[1:]).any(axis=1).all()
    assert design.spec.new_rows(new.iloc[:0]).x.shape == (0, 4)


@pytest.mark.parametrize(
    "right",
    [
        "as.numeric(g)",
        "relevel(g, 'c')",
        "relevel(factor(k), '3')",
        "C(g, sum)",
        "cut(y, 3)",
        "poly(y, k, degree=2)",
    ],
)
def test_one_new_row_is_coded_as_it_was_in_the_fit(table, right):
    design = build_design(f"~ {right}", table)
    for row in (0, 1):
        assert np.allclose(design.spec.new_rows(table.iloc[[row]]).x, design.x[[row]])


def test_new_times_keep_the_unit_of_the_fit():
    table = pd.DataFrame({"at": pd.to_datetime(["2020-01-01 00:00", "2020-01-02 12:00"])})
    design = build_design("~ at", table)
    assert np.array_equal(design.spec.new_rows(table.iloc[:1]).x, design.x[:1])


@pytest.mark.parametrize("right", ["g", "as.numeric(g)", "relevel(g, 'b')"])
def test_an_unseen_level_is_named_or_marked(table, right):
    spec, new = build_design(f"y ~ {right}", table).spec, pd.DataFrame({"g": ["a", "cc", None]})
    with pytest.raises(InputError, match=r'(?s)never saw: "cc".*\^.*Did you mean "c"'):
        spec.new_rows(new)
    rows = spec.new_rows(new, unseen="missing")
    assert (rows.unseen.tolist(), rows.complete.tolist()) == ([False, True, False], [True, False, False])


def test_new_data_of_the_wrong_sort_is_refused(table):
    spec = build_design("y ~ k", table).spec
    with pytest.raises(InputError, match="numbers are needed"):
        spec.new_rows(pd.DataFrame({"k": ["one"]}))
    with pytest.raises(InputError, match='no column "k"'):
        spec.new_rows(pd.DataFrame({"K": [1]}))
    with pytest.raises(InputError, match="offset was an array"):
        build_design("y ~ k", table, offset=np.ones(24)).spec.new_rows(table)


def test_select_rows(table):
    assert select_rows("c(3, 1, 1)", table).tolist() == [2, 0, 0]
    assert select_rows("-(3:24)", table).tolist() == [0, 1]
    assert select_rows("g == 'a' & k == 1", table).tolist() == [1, 13]
    assert select_rows((table["g"] == "a") & (table["k"] == 1), table).tolist() == [1, 13]
    assert select_rows(range(2, 4), table).tolist() == [2, 3]
    with pytest.raises(InputError, match="row 30, but the data has 24"):
        select_rows("1:30", table)


def test_unused_levels_can_be_kept(table):
    assert build_design("y ~ g", table, subset="g != 'a'").predictor_names == ("gc",)
    assert build_design("y ~ g", table, subset="g != 'a'", keep_unused=True).predictor_names == ("gb", "gc")


def test_polynomial_contrasts_stay_orthogonal_up_to_rs_limit():
    x = build_design("~ ordered(k)", pd.DataFrame({"k": range(95)})).x
    assert np.allclose(x.T @ x, np.diag([95] + [1] * 94))
    assert np.allclose(np.diff(x[:, 1]), np.diff(x[:, 1])[0]) and x[-1, 1] > 0


@pytest.mark.parametrize(
    "right",
    [
        "I((y - mean(y))/sd(y)) + I(y > median(y)) + I(y/(max(y) - min(y)))",
        "I(scale(y)^2) + I(poly(y, 2)) + I(ns(y, 2))",
        "cut(y, 3, labels = c('low', 'mid', 'high')) + as.numeric(cut(y, 4))",
        "as.numeric(factor(k)) + as.integer(as.factor(k)) + factor(g, labels = c('A', 'B', 'C'))",
        "as.numeric(relevel(g, 'c'))",
    ],
)
def test_frozen_rows_do_not_depend_on_each_other(table, right):
    design = build_design(f"~ {right}", table, offset="k - mean(k)")
    for row in range(4):
        new = design.spec.new_rows(table.iloc[[row]], frozen=True)
        assert np.allclose(new.x, design.x[[row]]) and np.allclose(new.offset, design.offset[row])
