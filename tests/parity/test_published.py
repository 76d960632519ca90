import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.parity.printed import read_printed
from statreport.parity.published import compare_published

RESULTS = {"models": {"a.b": {"Sepal.Length": 0.79364, "aic": 14254.6, "p": 2e-5, "slope": -0.5}}}


@pytest.mark.parametrize(
    ("key", "printed", "agrees"),
    [
        ("Sepal.Length", "0.7936", True),
        ("Sepal.Length", "0.7937", False),
        ("Sepal.Length", "0.79360", False),
        ("Sepal.Length", ".79", True),
        ("Sepal.Length", "79.4 %", True),
        ("aic", "14,255", True),
        ("aic", "14254", False),
        ("aic", "1.43e4", True),
        ("p", "< 0.001", True),
        ("p", "> 0.05", False),
        ("slope", "−0.50", True),
        ("absent", "1", False),
    ],
)
def test_a_number_is_checked_to_its_printed_digits(key, printed, agrees):
    [number] = compare_published({f"models.a.b.{key}": printed}, RESULTS)
    assert number.agrees is agrees


@given(st.floats(-1e5, 1e5), st.integers(0, 6))
def test_a_number_matches_its_own_print_and_not_one_two_units_off(value, decimals):
    assert read_printed(f"{value:,.{decimals}f}").matches(value)
    assert not read_printed(f"{value + 2 * 10**-decimals:.{decimals}f}").matches(value)
