import os

import numpy as np
import pandas as pd
import pytest

import statreport as sr
from statreport.cli.main import main
from statreport.study.load import load_project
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


def test_a_level_that_only_incomplete_rows_have_gets_na(study):
    with (study / "data.csv").open("a") as file:
        file.write(",X,1.5,no\n")
    assert predict_file(study, study / "data.csv").prediction.isna().tolist() == [False] * 60 + [True]


@pytest.mark.filterwarnings("error")
def test_a_wide_file_with_row_names_is_scored_without_a_warning(study):
    wide = pd.DataFrame(np.ones((2, 150)), ["a", "b"]).add_prefix("w").assign(x=[1.5, 2.5], g="F")
    wide.to_csv(study / "new.csv")
    scored = predict_file(study, study / "new.csv")
    assert list(scored) == ["index", *wide, "prediction", "lower", "upper"]
    assert scored["index"].tolist() == ["a", "b"]


def test_classes_keep_the_numbers_that_code_them(study):
    coded = ["formula=I(1 + (y > 0)) ~ x + g", "models.lasso.family=binomial"]
    scored = predict_file(load_project(study, coded), study / "new.csv", "lasso")
    assert scored["class"].dropna().tolist() == ["2", "1"]
    assert scored.attrs["notes"][1].endswith(" is 2")


@pytest.mark.filterwarnings("error")
def test_warnings_become_notes(study):
    scored = predict_file(load_project(study, ["models.linear.weights=abs(x)"]), study / "new.csv")
    assert scored.attrs["notes"][-1].startswith("Warning: Assuming constant prediction variance")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_output_goes_through_a_link_or_a_pipe_and_leaves_it_standing(study):
    command = ["predict", str(study), str(study / "new.csv"), "-o"]
    (study / "link.csv").symlink_to(study / "real.csv")
    assert main([*command, str(study / "link.csv")]) == 0
    assert (study / "link.csv").is_symlink()
    os.mkfifo(study / "pipe")
    with os.fdopen(os.open(study / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert main([*command, str(study / "pipe")]) == 0
        assert pipe.read() == (study / "real.csv").read_bytes()


def test_output_is_not_passed_off_as_a_workbook(study, capsys):
    assert main(["predict", str(study), str(study / "new.csv"), "-o", str(study / "scored.xlsx")]) == 2
    assert "scored.csv" in capsys.readouterr().err


@pytest.mark.parametrize("rows", [12, 600])
@pytest.mark.parametrize("columns", [["x"], ["x", "g"]])
@pytest.mark.parametrize("name", ["new.csv", "new.xlsx"])
def test_empty_rows_keep_their_place(study, rows, columns, name):
    new = pd.DataFrame({"x": np.arange(rows) / 8, "g": "F"})[columns]
    new.iloc[[0, 4, 5, -2]] = np.nan
    (new.to_csv if name == "new.csv" else new.to_excel)(study / name, index=False)
    formula = f"y ~ {' + '.join(columns)}"
    scored = predict_file(load_project(study, [f"formula={formula}"]), study / name)
    np.testing.assert_allclose(
        scored.prediction, sr.lm(formula, sr.read_data(study / "data.csv")).predict(new)
    )
    assert predictions_csv(scored).count(b"\n") == rows + 1


@pytest.mark.parametrize(
    ("text", "empty"),
    [
        ("x\n1\n\n2\n\n\n", [False, True, False]),
        ("x,g\n\n1,F\n\n,\n2,M\n,\n\n", [False, True, False, True]),
        (",x\nann,1\n,\nbob,2\n", [False, True, False]),
    ],
)
def test_a_blank_line_is_a_row_only_within_one_column(study, text, empty):
    (study / "new.csv").write_text(text)
    scored = predict_file(load_project(study, ["formula=y ~ x"]), study / "new.csv")
    assert scored.prediction.isna().tolist() == empty
    assert predictions_csv(scored).count(b"\n") == len(empty) + 1
