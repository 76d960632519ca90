"""lm, glm and glm.nb against the answers that fixtures/regression/record.py took from R."""

import json
from pathlib import Path

import pytest
from live import inference, regressions
from live.differential import Draw, differences, our_answer
from regression_tables import TABLES

FOLDER = Path(__file__).parents[2] / "fixtures/regression"


def cases(name):
    found = json.loads((FOLDER / name).read_text("utf-8"))["cases"]
    return [
        pytest.param(c["settings"], c["answer"], id=f"{i}-{c['settings'].get('topic', 'fit')}")
        for i, c in enumerate(found)
    ]


@pytest.mark.parametrize(("settings", "answer"), cases("fits.json"))
def test_fit_and_summary_equal_r(settings, answer):
    assert "error" not in answer
    assert not differences(our_answer(regressions.ours, Draw(TABLES[settings["table"]](), settings)), answer)


@pytest.mark.parametrize(("settings", "answer"), cases("inference.json"))
def test_inference_equals_r(settings, answer):
    assert "error" not in answer
    ours = our_answer(inference.ours, Draw(TABLES[settings["table"]](), settings))
    assert not differences(ours, answer, inference.TOLERANCES)
