import pytest
from live import designs, regressions
from live.differential import check_against_r

pytestmark = pytest.mark.live_r


def test_design_matrices_agree_with_r():
    check_against_r("designs", designs.draw, designs.ours, designs.R_FILE, tolerances=designs.TOLERANCES)


def test_lm_and_glm_agree_with_r():
    check_against_r("lm and glm", regressions.draw, regressions.ours, regressions.R_FILE)
