import pytest
from live import inference
from live.differential import check_against_r

pytestmark = pytest.mark.live_r


def test_inference_agrees_with_r():
    check_against_r(
        "inference", inference.draw, inference.ours, inference.R_FILE, tolerances=inference.TOLERANCES
    )
