import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from papers import linear_data, paper_of

from statreport.models.lm import lm
from statreport.paper.numbers import MINUS, spell
from statreport.paper.plain import plain_text
from statreport.paper.tables.cells import alike
from statreport.paper.tables.estimates import Estimates, estimates_of, estimates_table
from statreport.paper.wording import Wording

sizes = st.builds(lambda sign, power: sign * 10**power, st.sampled_from([-1, 1]), st.floats(-12, 14))


@given(st.lists(sizes, min_size=1, max_size=8), st.integers(1, 10))
def test_every_value_keeps_two_digits_and_stays_short(values, digits):
    for number in alike(values, digits):
        mantissa, power = (part.replace(MINUS, "-").replace(",", "") for part in spell(number))
        assert abs(float(f"{mantissa}e{power or 0}") / number.value - 1) <= 0.05
        assert len(mantissa) <= digits + 13


def column(label, estimates, **options):
    return Estimates(label, pd.DataFrame({"estimate": estimates}), **options)


def test_zero_aliased_absent_and_small_all_differ():
    columns = [column("lm", {"a": np.nan, "b": 2e-9}), column("lasso", {"a": 0.0, "c": 1.0}, selects=True)]
    table = estimates_table(columns, Wording())
    assert [[plain_text(cell.content) for cell in row.cells] for row in table.rows] == [
        ["a", "NA", "0"],
        ["b", "2.00 × 10⁻⁹", "–"],
        ["c", "–", "1.0000"],
    ]
    assert len(table.notes) == 3


def test_a_plain_fit_gives_its_own_errors():
    fit = lm("y ~ x1", linear_data())
    table = estimates_table([estimates_of(fit, "A"), estimates_of(fit, "B", "HC3")], Wording())
    shown = [cell.content[0].value for cell in table.rows[3].cells[1:]]
    assert shown == [fit.tidy(vcov)["std_error"][1] for vcov in (None, "HC3")]
    assert "classical for A; heteroscedasticity-consistent (HC3) for B" in plain_text(table.notes[0])


def test_stars_and_their_note_follow_the_cutoffs(tmp_path):
    data = linear_data()
    paper = paper_of(tmp_path, data, {"m": "lm"}, "stars=[0.999, 0.05]")
    assert "* p < 0.999; ** p < 0.05." in paper.notes("tbl-coefficients")
    assert [paper.rows("tbl-coefficients")[term][0].count("*") for term in ("x1", "x3")] == [2, 1]
    paper = paper_of(tmp_path, data, {"m": "lm"}, "stars=[]")
    assert "*" not in paper.notes("tbl-coefficients") + paper.rows("tbl-coefficients")["x1"][0]


def test_labels_stay_plain_text(tmp_path):
    label = "<i>x</i> *5%* {{ 7*7 }} $x$ @tbl-a"
    paper = paper_of(
        tmp_path,
        linear_data(),
        {"m": f"method = 'lm';label = '{label}'", "ridge": "ridge"},
        f"variables.x1.label='{label}'",
        f"variables.y.label='{label}'",
    )
    assert label in paper.rows("tbl-coefficients")
    assert label in paper.rows("tbl-errors")
    assert label in plain_text(paper.exhibit("tbl-errors").captions[0].content)
    assert f"We model {label} in" in paper.abstract


def test_three_hundred_coefficients_stay_whole(tmp_path):
    data = linear_data(1200, (1,)).assign(g=[f"g{n % 300:03}" for n in range(1200)])
    rows = paper_of(tmp_path, data, {"m": "lm"}, train=None).rows("tbl-coefficients")
    assert sum(term.startswith("gg") for term in rows) == 299


def test_the_coding_is_the_one_in_use(tmp_path):
    data = linear_data().assign(g=list("abcd") * 50)
    assert paper_of(tmp_path, data, {"m": "lm"}, formula="y ~ g").rows("tbl-coding")["a"] == ["0"] * 3
    assert paper_of(tmp_path, data, {"m": "lm"}, formula="y ~ 0 + g").rows("tbl-coding")["a"] == list("1000")
    paper = paper_of(tmp_path, data, {"m": "lm"}, formula="y ~ C(g, sum)")
    assert paper.rows("tbl-coding")["d"] == [f"{MINUS}1"] * 3
    assert "reference" not in paper.text
