import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from render.charts.lettered import faults

from statreport.paper.chart import Axis, Chart, Line, Panel, Pen
from statreport.render.charts.ticks import Scale, round_ticks

RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")
ranges = st.tuples(st.floats(-50, 50), st.floats(0.01, 50), st.integers(-12, 13)).map(
    lambda drawn: (drawn[0] * 10.0 ** drawn[2], (drawn[0] + drawn[1]) * 10.0 ** drawn[2])
)


def labels(low, high, kind="number", length=150):
    return [text for _, text in round_ticks(Scale(low, high, 0, length), kind, 8, across=True)]


@pytest.mark.parametrize(
    ("low", "high", "kind", "expected"),
    [
        (-0.25, 0.45, "number", ["−0.2", "0.0", "0.2", "0.4"]),
        (0.8, 3.2, "whole", ["1", "2", "3"]),
        (1988, 2022, "whole", ["1990", "2000", "2010", "2020"]),
        (0, 70_000, "number", ["0", "20,000", "40,000", "60,000"]),
        (0, 3.3e-9, "number", ["0", "1×10⁻⁹", "2×10⁻⁹", "3×10⁻⁹"]),
        (0, 1.05, "percent", ["0%", "20%", "40%", "60%", "80%", "100%"]),
        (17_800, 18_900, "date", ["2019", "2020", "2021"]),
        (17_890, 17_965, "date", ["2019-01", "2019-02", "2019-03"]),
    ],
)
def test_ticks_are_round_and_spelled_alike(low, high, kind, expected):
    assert labels(low, high, kind) == expected


@given(ranges)
def test_each_label_reads_as_the_value_it_marks(limits):
    ticks = round_ticks(Scale(*limits, 0, 200), "number", 8, across=True)
    assert len(ticks) >= 2
    for value, text in ticks:
        assert float(re.sub("×10", "e", text.translate(RAISED))) == pytest.approx(value, rel=1e-12, abs=0)


@given(ranges, ranges, st.floats(50, 160))
def test_labels_never_touch_or_leave_the_chart(x, y, width):
    assert not faults(Chart((Panel((Line(x, y, Pen()),), Axis("x"), Axis("y")),), width, 40))


@pytest.mark.parametrize("kind", ["number", "whole"])
@pytest.mark.parametrize("value", [0.0, -3.0, 1e12, 1e300])
def test_a_constant_still_gets_an_axis(value, kind):
    same = np.full(2, value)
    assert not faults(Chart((Panel((Line(same, same, Pen()),), Axis(kind=kind), Axis(kind=kind)),), 80, 40))
