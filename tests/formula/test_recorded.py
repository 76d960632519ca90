"""Replays what fixtures/formula/record.py recorded from R."""

import json
from pathlib import Path

import pytest
from live import designs
from live.differential import Draw, differences, our_answer

FIXTURES = Path(__file__).parents[2] / "fixtures/formula"
DESIGNS = json.loads((FIXTURES / "designs.json").read_text("utf-8"))


@pytest.mark.parametrize("case", DESIGNS["cases"], ids=lambda case: case["settings"]["formula"])
def test_design_is_rs(case):
    draw = Draw.from_json({"columns": DESIGNS["columns"], "settings": case["settings"]})
    assert differences(our_answer(designs.ours, draw), case["answer"], designs.TOLERANCES) == {}


def test_the_comparison_can_fail():
    want = {"names": ["a", "b"], "x": {"numbers": ["1", "NaN"]}}
    assert differences({"names": ["a", "b"], "x": [1 + 1e-7, None]}, want) == {}
    assert differences({"names": ["b", "a"], "x": [1 + 1e-5, None]}, want).keys() == {"names", "x"}
    assert differences({"names": ["a", "b"]}, want).keys() == {"x"}
    assert differences({"error": "refused"}, want).keys() == {"error"}
    assert differences({"crash": "KeyError"}, {"error": "refused"}).keys() == {"crash"}
