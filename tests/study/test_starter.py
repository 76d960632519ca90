import re
import shlex

import numpy as np
import pandas as pd
import pytest

from statreport.cli.main import main
from statreport.data.options import ReadOptions
from statreport.errors import InputError
from statreport.study.load import load_project
from statreport.study.run import run_study
from statreport.study.starter import copy_example, start_study


def table(rows=120, columns=2):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=frame.x0 + rng.normal(size=rows))


def start(tmp_path, frame, response="y"):
    frame.to_csv(tmp_path / "data.csv", index=False)
    started = start_study(tmp_path / "study", tmp_path / "data.csv", response, ReadOptions())
    return load_project(tmp_path / "study"), "\n".join(started.notes)


@pytest.mark.parametrize(
    ("recode", "models"),
    [
        (lambda y: y, ["linear", "ridge", "lasso"]),
        (lambda y: y.abs().mul(3).round(), ["linear", "poisson", "ridge", "lasso"]),
        (lambda y: np.where(y > 0, "yes", "no"), ["logistic", "ridge", "lasso"]),
        (lambda y: np.where(y > 0, 2, 1), ["logistic", "ridge", "lasso"]),
    ],
)
def test_the_methods_suit_the_response(tmp_path, recode, models):
    project, _ = start(tmp_path, table().assign(y=lambda frame: recode(frame.y)), "Y")
    study = run_study(project)
    assert list(study.models) == models
    assert len(study.data.test) == 30


def test_a_wide_table_gets_no_least_squares_and_no_test_set(tmp_path):
    study = run_study(start(tmp_path, table(24, 60))[0])
    assert list(study.models) == ["ridge", "lasso", "pls", "pcr"]
    assert not len(study.data.test)


def test_useless_columns_are_left_out_and_named(tmp_path):
    frame = table().rename(columns={"x1": 'a "b" `c` \\ 性别'})
    useless = {
        "n": range(120),
        "ticket": [f"A{i}" if i % 4 == 0 else i for i in range(120)],
        "site": "one",
        "sparse": frame.x0.where(frame.x0 > 1),
        "logged": np.exp(frame.y),
    }
    project, notes = start(tmp_path, frame.assign(**useless))
    assert all(f'"{name}"' in notes for name in useless)
    assert set(run_study(project).description.variables) == set(frame)


def test_a_rare_level_is_not_the_reference(tmp_path):
    project, _ = start(tmp_path, table().assign(组=["a"] + ["b"] * 49 + ["c"] * 70))
    assert project.config.variables["组"].levels == ["c", "a", "b"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": list("abc") * 40}, "3 categories"),
        ({"x1": ["oops", *np.arange(119) / 7]}, 'line 2, column "x1"'),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        start(tmp_path, table().assign(**change))
    assert not (tmp_path / "study").exists()


def test_no_file_is_overwritten(tmp_path):
    (tmp_path / "abalone.csv").write_text("mine")
    with pytest.raises(InputError, match="never overwrites"):
        copy_example(tmp_path, "abalone")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["breast-cancer", "fermentation"])
def test_the_examples_run(tmp_path, name):
    copy_example(tmp_path, name)
    study = run_study(load_project(tmp_path))
    assert "lasso" in study.models
    assert (tmp_path / "CREDIT.md").exists()


def test_overdispersed_counts_get_a_negative_binomial_model(tmp_path):
    counts = np.random.default_rng(2).negative_binomial(1, 0.1, 120)
    assert "negative_binomial" in run_study(start(tmp_path, table().assign(y=counts))[0]).models


def test_the_column_that_a_binary_response_was_cut_from_is_left_out(tmp_path):
    project, notes = start(tmp_path, table().assign(low=lambda frame: frame.y < 0), "low")
    assert 'cut in two): "y"' in notes
    assert not run_study(project).models["logistic"].separated


def test_few_events_for_many_coefficients_get_only_penalised_models(tmp_path):
    project, notes = start(tmp_path, table(120, 40).assign(y=lambda frame: frame.y > 0))
    assert list(project.config.models) == ["ridge", "lasso"]
    assert "rarer outcome" in notes


def test_dummy_variables_get_no_components(tmp_path):
    project, _ = start(tmp_path, table().assign(g=list("abcdefgh") * 15))
    assert list(project.config.models) == ["linear", "ridge", "lasso"]


def test_levels_are_counted_against_the_complete_rows(tmp_path):
    frame = table(60).assign(g=list("abcdefghijkl") * 5, x1=lambda frame: frame.x1.where(frame.index < 36))
    assert 'too many levels for these rows): "g"' in start(tmp_path, frame)[1]


def test_a_skewed_response_is_pointed_out_and_the_title_is_left_to_follow_the_study(tmp_path):
    project, notes = start(tmp_path, table().assign(y=lambda frame: np.exp(frame.y)))
    assert "log(y)" in notes
    assert not project.config.title


@pytest.mark.parametrize(
    ("cells", "options"),
    [(["no answer", *np.arange(119) % 4], 3), (["(1.5)", *np.arange(119) % 4], 3), (["a", "A", "b"] * 40, 2)],
)
def test_each_way_out_of_a_faulty_column_is_an_option_that_works(tmp_path, capsys, cells, options):
    table().assign(**{"my column": cells}).to_csv(tmp_path / "data.csv", index=False)
    given = ["--data", str(tmp_path / "data.csv"), "--response", "y"]
    assert main(["init", str(tmp_path / "refused"), *given]) == 2
    message = capsys.readouterr().err
    ways_out = re.findall(r"--\w+='[^']*'", message)
    assert len(ways_out) == options and "[" not in message
    for number, option in enumerate(ways_out):
        assert main(["init", str(tmp_path / str(number)), *given, *shlex.split(option)]) == 0
        used = run_study(load_project(tmp_path / str(number))).description.variables
        assert ("my column" in used) != option.startswith("--drop")


@pytest.mark.parametrize("rare", [["a"] * 118 + ["b"] * 2, [0] * 118 + [1, 2]])
def test_no_components_where_a_fold_could_leave_a_column_constant(tmp_path, rare):
    assert list(start(tmp_path, table(120, 5).assign(g=rare))[0].config.models) == [
        "linear",
        "ridge",
        "lasso",
    ]


@pytest.mark.parametrize("column", [{"height": range(58, 80)}, {"year": range(1790, 2010, 10)}])
def test_evenly_spaced_settings_are_predictors(tmp_path, column):
    growth = np.arange(22.0) ** 2 + 300.5
    if "height" in column:
        growth[[3, 4]] = growth[[4, 3]]
    project, notes = start(tmp_path, pd.DataFrame(column).assign(y=growth))
    assert "Left out" not in notes and list(project.config.models) == ["linear"]


def test_a_dose_with_a_strong_effect_is_kept_and_a_band_of_the_response_is_not(tmp_path):
    frame = table().assign(dose=[1, 2, 4, 8] * 30)
    frame["y"] = 200 + 20 * np.log2(frame.dose) + frame.x0
    project, notes = start(tmp_path, frame.assign(band=frame.y.rank() // 25))
    assert 'copy of the response): "band"\n' in notes + "\n"
    assert "dose" in project.config.formula
