"""Parsing, and writing R source that is safe to run."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rscript import rscript

from statreport.errors import InputError
from statreport.formula.deparse import deparse, deparse_name, deparse_text
from statreport.formula.design import build_design
from statreport.formula.evaluate import FUNCTIONS
from statreport.formula.parser import parse_expression, parse_formula
from statreport.formula.rename import match_columns
from statreport.formula.signatures import SIGNATURES

AWKWARD = [
    *(
        "a b",
        "2020",
        "_a",
        ".5",
        "if",
        "TRUE",
        "NA_real_",
        "a`b",
        'a"b',
        "a\\",
        "a\nb",
        "年龄",
        "m²",
        "größe",
    ),
    *("`); quit(); (`", '"); quit(); ("', "a\u202eb", "é\x01\u2028", "आयु", "อายุ", "x😀", "a#b", "...", "ﬁ"),
]


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ __import__('os').getcwd()",
        "y ~ eval('1')",
        "y ~ I(x.__class__())",
        "y ~ I([x for x in x])",
        "y ~ system('true')",
        "y ~ `system`('true')",
        "y ~ 'system'('true')",
        "y ~ (log)(x)",
        "y ~ base::log(x)",
        "y ~ splines:::ns(x)",
        "y ~ I(x <- 1)",
        "y ~ I(x %o% x)",
        "y ~ x; quit()",
        "y ~ I(function(x) 1)",
        "y ~ C(g, quit)",
        "y ~ C(g, 'quit')",
        "y ~ C(g, c('quit'))",
        "y ~ C(g, ('quit'))",
        "y ~ C(g, co = quit)",
        "y ~ poly(x, FUN = quit)",
    ],
)
def test_only_listed_functions_can_be_called(formula):
    with pytest.raises(InputError):
        parse_formula(formula)


def test_every_listed_function_exists():
    assert FUNCTIONS.keys() == SIGNATURES.keys()


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("y~x**2+I(1L+.50)  # note", "y ~ x^2 + I(1L + 0.5)"),
        ("~`x`:`a b`\n+splines::ns(x,df=2)", "~ x:`a b` + splines::ns(x, df = 2)"),
        ("in ~ I(x< -1) + I(g=='it\\'s')", '`in` ~ I(x < -1) + I(g == "it\'s")'),
        ("y ~ I(x*0.30000000000000004)", "y ~ I(x * 0.30000000000000004)"),
    ],
)
def test_deparse(typed, written):
    assert deparse(parse_formula(typed)) == written


@given(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1)
    | st.sampled_from(AWKWARD)
)
@settings(max_examples=300)
def test_any_name_or_string_reads_back_as_itself(text):
    assert parse_expression(deparse_name(text)).name == text
    assert parse_expression(deparse_text(text)).value == text


@pytest.mark.live_r
def test_r_reads_names_and_strings_back(tmp_path):
    sources = [f"as.character(quote({deparse_name(text)}))" for text in AWKWARD] + list(
        map(deparse_text, AWKWARD)
    )
    script = tmp_path / "names.R"
    script.write_text("".join(f"cat(utf8ToInt({source}), '\\n')\n" for source in sources), "utf-8")
    read = ["".join(chr(int(code)) for code in line.split()) for line in rscript(script).splitlines()]
    assert read == AWKWARD * 2


ATOMS = [
    "x",
    "g",
    "o",
    "day",
    "flag",
    "gap",
    "0",
    "1",
    "2",
    "3",
    "-1",
    "1e9",
    "Inf",
    "NA",
    "NULL",
    "T",
    "'a'",
    ".",
]
OPERATORS = ["+", "-", "*", "/", ":", "^", "%in%", "%%", "==", "<", "&", "|"]


@st.composite
def calls(draw, inner):
    function = draw(st.sampled_from(sorted(SIGNATURES)))
    names = ["", "", "", *(f"{name.rstrip('!')} = " for name in SIGNATURES[function][1:] if name != "...")]
    others = draw(st.lists(st.tuples(st.sampled_from(names), inner).map("".join), max_size=2))
    return f"{function}({', '.join([draw(inner), *others])})"


EXPRESSIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: calls(inner) | st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner),
    max_leaves=5,
)
MIXED = pd.DataFrame(
    {
        "y": [1.0, 3, 2, 5, 4, 7],
        "x": [1, 2, 3, 4, 5, 6],
        "g": list("abcabc"),
        "o": pd.Categorical(list("uuvvuv"), ordered=True),
        "day": pd.date_range("2020-01-01", periods=6),
        "flag": [True, False] * 3,
        "gap": [0.5, None, 1, 2, None, 3],
    }
)


@given(EXPRESSIONS)
@settings(max_examples=300)
def test_any_expression_gives_a_design_or_a_clear_error(expression):
    with contextlib.suppress(InputError):
        written = deparse(parse_formula(f"y ~ {expression}"))
        assert deparse(parse_formula(written)) == written
        design = build_design(written, MIXED)
        assert design.x.shape == (len(design.rows), len(design.columns))
        frozen = design.spec.new_rows(MIXED, frozen=True)
        assert np.allclose(frozen.x[design.rows], design.x)
        assert design.spec.new_rows(MIXED.iloc[:2]).x.shape == (2, len(design.columns))


@given(st.text("xy~+-*:^()`'\"\\,=.1e%! #\n"))
@settings(max_examples=300)
def test_any_text_parses_or_gets_a_caret(text):
    try:
        assert "~" in deparse(parse_formula(text))
    except InputError as error:
        assert "^" in str(error)


def test_columns_are_found_whatever_their_case():
    columns = ["Rings", "Body Mass", "sex", "SEX", "LOG", "t", "Sum"]
    typed = "rings ~ log(`body mass`) + Sex + poly(log, raw=T) + C(sex, sum)"
    assert match_columns(typed, columns) == "Rings ~ log(`Body Mass`) + Sex + poly(LOG, raw=T) + C(sex, sum)"
    assert match_columns("rings > 3 & sex == 'rings'", columns) == "Rings > 3 & sex == 'rings'"
