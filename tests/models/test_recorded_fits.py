"""glmnet, pls and prcomp against values recorded from R: numbers, sweeps, warnings and printed text."""

import json

import pytest
from live import penalised
from live.differential import differences, our_answer
from models.recorded import FOLDER, recorded_draws

DRAWS = recorded_draws()
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", DRAWS)
def test_fit_is_rs(name):
    assert "error" not in EXPECTED[name]
    assert differences(our_answer(penalised.ours, DRAWS[name]), EXPECTED[name], penalised.TOLERANCES) == {}
