import numpy as np
import pandas as pd
import pytest

import statreport as sr
from statreport.study.predict import predict_file, predictions_csv

CONFIG = """
formula = "y ~ x + g"
data.path = "data.csv"
models.linear.method = "lm"
models.lasso.method = "lasso"
models.pls.method = "pls"
models.logistic = { method = "glm", family = "binomial", formula = "sick ~ x + g" }
"""


@pytest.fixture
def study(tmp_path):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({"x": rng.normal(size=60), "g": ["F", "M"] * 30})
    frame["y"] = frame.x + rng.normal(size=60)
    frame.assign(sick=np.where(frame.y > 0, "yes", "no")).to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "report.toml").write_text(CONFIG)
    (tmp_path / "new.csv").write_text("id;X;G;note\n007;2,5;F;=SUM(A1)\n008;;F;x\n009;-3;f;\n")
    return tmp_path


def test_lm_gives_intervals_for_each_row(study):
    scored = predict_file(study, study / "new.csv")
    fit = sr.lm("y ~ x + g", sr.read_data(study / "data.csv"))
    expected = fit.predict(pd.DataFrame({"x": [2.5, np.nan, -3], "g": "F"}), interval="prediction")
    np.testing.assert_allclose(scored[["prediction", "lower", "upper"]], expected)
    lines = predictions_csv(scored).decode().splitlines()
    assert lines[1].startswith(f"007,2.5,F,'=SUM(A1),{float(scored.prediction[0])!r},")
    assert lines[2] == "008,NA,F,x,NA,NA,NA"


@pytest.mark.parametrize("model", ["lasso", "pls"])
def test_other_models_predict_at_their_chosen_size(study, model):
    high, gap, low = predict_file(study, study / "new.csv", model).prediction
    assert high > 1 > -1 > low
    assert np.isnan(gap)


def test_a_binary_response_gets_probability_and_class(study):
    scored = predict_file(study, study / "new.csv", "logistic")
    assert scored["class"].fillna("NA").tolist() == ["yes", "NA", "no"]
    assert scored.probability[0] > 0.9


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,g\n1,F\n2,Other\n", 'row 2, column "g".*"Other"'),
        ("x,h\n1,F\n", 'no column "g"'),
        ("x,g\nbig,F\n2,M\n", 'line 2, column "x"'),
    ],
)
def test_bad_new_data(study, text, message):
    (study / "new.csv").write_text(text)
    with pytest.raises(sr.InputError, match=message):
        predict_file(study, study / "new.csv")
