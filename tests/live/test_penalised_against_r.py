import pytest
from live import penalised
from live.differential import check_against_r

pytestmark = pytest.mark.live_r


@pytest.mark.parametrize(
    ("name", "draw"), [("glmnet", penalised.draw_glmnet), ("components", penalised.draw_components)]
)
def test_fits_agree_with_r(name, draw):
    check_against_r(name, draw, penalised.ours, penalised.R_FILE, share=0.5, tolerances=penalised.TOLERANCES)
