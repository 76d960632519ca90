import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.rbase.coefmat import Column, coefmat_lines
from statreport.rbase.formats import format_numbers, format_p_values, round_to, signif
from statreport.rbase.matrix_text import matrix_lines, vector_lines
from statreport.rbase.printed import Printed
from statreport.rbase.width import text_width

R = json.loads((Path(__file__).parents[2] / "fixtures/printing/expected.json").read_text("utf-8"))
HEADS = {"Estimate": "estimate", "Std. Error": "estimate", "t value": "statistic", "Pr(>|t|)": "p_value"}


def numbers(texts):
    return [None if text == "null" else float(text) for text in texts]


@pytest.mark.parametrize(("part", "formatter"), [("formats", format_numbers), ("p_values", format_p_values)])
def test_numbers_are_formatted_as_in_r(part, formatter):
    assert [formatter(numbers(case["x"]), case["digits"]) for case in R[part]] == [
        case["text"] for case in R[part]
    ]


def test_ties_are_rounded_as_in_r():
    for case in R["rounding"]:
        assert [round_to(x, case["digits"]) for x in numbers(case["x"])] == numbers(case["round"])
        assert [signif(x, case["digits"] + 1) for x in numbers(case["x"])] == numbers(case["signif"])


def test_tables_and_named_vectors_print_as_in_r():
    for case in R["tables"]:
        columns = [Column(*head, numbers(v)) for head, v in zip(HEADS.items(), case["columns"], strict=True)]
        assert coefmat_lines(case["names"], columns) == case["table"]
        assert vector_lines(case["names"], format_numbers(columns[0].values, 4)) == case["vector"]


@given(st.lists(st.floats(-1e200, 1e200, allow_subnormal=False), min_size=1, max_size=6), st.integers(1, 10))
def test_every_value_keeps_its_digits_in_one_width(values, digits):
    texts = format_numbers(values, digits)
    assert len(set(map(len, texts))) == 1
    assert list(map(float, texts)) == pytest.approx(values, rel=0.51 * 10.0 ** (1 - digits), abs=0)


@given(st.lists(st.text("ab年龄", min_size=1, max_size=15), min_size=1, max_size=20))
def test_a_wrapped_matrix_loses_nothing_and_fits_the_console(cells):
    lines = matrix_lines(["row"], cells, [[cell] for cell in cells])
    assert max(map(text_width, lines)) < 80
    assert [word for line in lines[1::2] for word in line.split()[1:]] == cells


def test_printed_text_shows_without_quotes():
    assert repr(Printed.of_lines(["a", "b"])) == "a\nb\n"
