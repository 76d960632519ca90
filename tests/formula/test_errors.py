import numpy as np
import pytest

from statreport.errors import InputError
from statreport.formula.design import build_design
from statreport.formula.terms import columns_used


def message(formula, table, **options):
    with pytest.raises(InputError) as raised:
        build_design(formula, table, **options)
    return str(raised.value)


def underlined(text):
    lines = text.split("\n")
    return "".join(character for character, mark in zip(lines[1], lines[2], strict=False) if mark == "^")


def test_an_unknown_column_gets_carets_and_the_nearest_name(table):
    assert message("y ~ g + Lenght", table).split("\n") == [
        'no column "Lenght" in the data',
        "    y ~ g + Lenght",
        "            ^^^^^^",
        'Did you mean "Length"?',
    ]


def test_carets_count_chinese_as_double_width(table):
    assert message("y ~ 年龄 + 年令", table).split("\n")[2] == " " * 15 + "^^^^"


def test_a_long_formula_is_shown_around_the_fault(table):
    text = message("y ~ " + "k +\n" * 500 + "oops" + " + k" * 500, table)
    assert underlined(text) == "oops"
    assert len(text.split("\n")[1]) < 100


@pytest.mark.parametrize(
    ("formula", "part", "words"),
    [
        ("y ~ lgo(k)", "lgo", 'Did you mean "log"'),
        ("y ~ tan(k)", "tan", "The functions are: abs,"),
        ("y ~ stats::poly(k)", "stats::poly", "prefix"),
        ("y ~ poly(k, dgree = 2)", "dgree = 2", 'Did you mean "degree"'),
        ("y ~ log(k, 2, 3)", "3", "takes no more"),
        ("y ~ log(k, base = 2, base = 3)", "base = 3", "twice"),
        ("y ~ ifelse(k > 1, 2)", "ifelse(k > 1, 2)", '"no"'),
        ("y ~ (k + g", "(", "never closed"),
        ("y ~ `k", "`", "never closed"),
        ("y ~ body mass", "mass", "backticks"),
        ("y ~ table$k", "$", "no meaning"),
        ("y ~ k − 1", "−", "plain -"),
        ("y ~ k ＋", "＋", "plain +"),
        ("y = k", "=", "~"),
        ("y ~ k ~ g", "~", "one ~"),
        ("y ~ I(k > 1 && k < 3)", "&&", "Use &"),
        ("y ~ I(1 < k < 3)", "<", "chain"),
        ("y ~ k^0.5", "0.5", "I(x^0.5)"),
        ("y ~ k + 2", "2", "I()"),
        ("y ~ 'body mass'", "'body mass'", "`body mass`"),
        ("y ~ log(g)", "g", "numbers are needed"),
        ("y ~ I(factor(k) > 1)", "factor(k)", "without an order"),
        ("y ~ log(k) + g", "log(k)", "(Inf) in row 1 and 5 more"),
        ("I(1/k) ~ g", "I(1/k)", "Inf"),
        ("y ~ g + offset(log(k))", "offset(log(k))", "Inf"),
        ("y ~ I(k*1e200):I(k*1e300)", "I(k*1e200):I(k*1e300)", "Inf"),
        ("y ~ k + factor(k > 9)", "factor(k > 9)", 'only one level, "FALSE"'),
        ("y ~ g + sqrt(-Length)", "sqrt(-Length)", "no rows are left"),
        ("y ~ relevel(g, 'A')", "'A'", 'Did you mean "a"'),
        ("y ~ relevel(k, 1)", "k", "factor()"),
        ("y ~ C(g, contr.summ)", "contr.summ", 'Did you mean "contr.sum"'),
        ("y ~ C(g, contr.sum(4))", "contr.sum(4)", "has 3"),
        ("y ~ contr.sum(3)", "contr.sum(3)", "inside C()"),
        ("y ~ mean(k)", "mean(k)", "24 rows"),
    ],
)
def test_the_caret_is_under_the_fault(table, formula, part, words):
    text = message(formula, table)
    assert underlined(text) == part
    assert words in text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"subset": "k > 9"}, "selects none"),
        ({"subset": "kk > 1"}, 'subset: no column "kk"'),
        ({"subset": "-1:5"}, "-(1:5)"),
        ({"subset": "g"}, "numbers are needed"),
        ({"subset": [True, False]}, "the mask has 2"),
        ({"subset": [0, 24]}, "0 to 23"),
        ({"subset": 0.75}, "boolean mask"),
        ({"subset": "g == 'a'"}, "only one level"),
        ({"weights": "k - 1"}, "row 1 has -1"),
        ({"weights": "Lenght"}, 'weights: no column "Lenght"'),
        ({"weights": [1, 2]}, "2 values"),
        ({"weights": np.full(24, np.inf)}, "Inf"),
        ({"offset": ["a"] * 24}, "array of numbers"),
    ],
)
def test_bad_subsets_weights_and_offsets(table, options, words):
    assert words in message("y ~ g", table, **options)


def test_bad_tables(table):
    assert "no rows" in message("y ~ k", table.iloc[:0])
    assert "DataFrame" in message("y ~ k", [1])
    assert '2 columns called "k"' in message("y ~ k", table.rename(columns={"g": "k"}))
    assert "float and str" in message("y ~ m", table.assign(m=[1.5] * 23 + ["n/a"]))
    assert "complex" in message("y ~ m", table.assign(m=1j))


def test_a_name_that_needs_backticks_is_offered_with_them(table):
    assert "Did you mean `k1-k2`?" in message("y ~ k1-k2", table.assign(**{"k1-k2": 1}))


def test_a_model_can_point_at_the_response(table):
    error = build_design("I(k - 1) ~ g", table).response_error("a count is negative", "Check it.")
    assert underlined(str(error)) == "I(k - 1)"


def test_checking_needs_only_the_names():
    assert columns_used("log(y) ~ pi + C(b, sum) + . - a", ["a", "y", 3, "b"]) == ["y", "b", "a", "3"]
    with pytest.raises(InputError, match='no column "c"'):
        columns_used("y ~ I(c^2)", ["y"])
