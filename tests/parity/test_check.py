"""The check passes on R's own fixtures, and fails whenever it should."""

import json
import shutil

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import statreport as sr
from statreport.cli.main import main
from statreport.parity.compare import compare_fixture
from statreport.parity.fingerprint import fingerprint
from statreport.parity.fixture import read_fixture
from statreport.study.load import load_project
from statreport.study.results import study_results
from statreport.study.run import run_study


@pytest.fixture
def study(root, tmp_path):
    return shutil.copytree(root / "fixtures/studies/mixed", tmp_path / "study")


@pytest.fixture(scope="module")
def compare(root):
    """Compares the mixed study, fitted once, with its fixture after an edit."""
    fitted = run_study(load_project(root / "fixtures/studies/mixed"))
    results, ours = study_results(fitted), fingerprint(fitted)

    def after(edit):
        fixture = read_fixture(fitted.project.fixture_file, "fixture.json")
        edit(fixture.values)
        comparison = compare_fixture(fitted, results, fixture, ours)
        return comparison.status, [f"{a.name}:{d.what}" for a in comparison.agreements for d in a.differences]

    return after


def test_the_example_agrees_with_r_and_with_the_article(root, capsys):
    assert main(["check", str(root / "examples/abalone")]) == 0
    printed = capsys.readouterr().out
    assert "All agree with R." in printed
    assert "28 of 28 published numbers agree" in printed


def test_every_method_and_extra_agrees_with_r(compare):
    assert compare(lambda fixture: None) == ("agrees", [])


@pytest.mark.parametrize(
    "path",
    [
        "models/linear/coefficients/x",
        "models/clustered/std_errors/gb",
        "models/logged/statistics/r_squared",
        "models/logistic/test/auc",
        "models/logistic/conf_high/x",
        "models/poisson/ratios/x/estimate",
        "models/small/anova/x/F value",
        "models/clustered/vif/g/gvif",
        "models/lasso/coefficients/z",
        "models/lasso/lambdas/3",
        "models/ridge/cvm/50",
        "models/pls/rmsep/2/adjCV",
        "models/pcr/loadings/x/1",
        "companions/poisson_negative_binomial/statistics/theta",
        "companions/small_robust/std_errors/x",
        "pca/variance/2/eigenvalue",
        "groups/means/x/yes",
    ],
)
def test_a_value_off_by_1e_5_fails(compare, path):
    *parents, last = path.split("/")

    def edit(values):
        for key in parents:
            values = values[key]
        values[int(last) if isinstance(values, list) else last] *= 1 + 1e-5

    status, differences = compare(edit)
    assert status == "differs"
    assert len(differences) == 1
    assert parents[2] in differences[0] or parents[1] in differences[0]


def test_missing_and_further_terms_and_models_fail(compare):
    def edit(values):
        models = values["models"]
        models["small"]["coefficients"]["w"] = models["small"]["coefficients"].pop("z")
        models["other"] = models.pop("net")
        del models["pls"]["test"]

    expected = ["small:coefficients.w", "small:coefficients.z", "net:model", "pls:test", "other:model"]
    assert compare(edit) == ("differs", expected)


def test_terms_in_another_order_fail(compare):
    def edit(values):
        model = values["models"]["small"]
        model["coefficients"] = dict(reversed(model["coefficients"].items()))

    assert compare(edit) == ("differs", ["small:order of coefficients"])


def test_a_component_may_point_either_way(compare):
    def edit(values):
        for row in values["models"]["pcr"]["loadings"].values():
            row["2"] *= -1

    assert compare(edit) == ("agrees", [])


@given(st.sampled_from([None, "text", [], {}, True, [1, "a"], {"x": {}}, 10**400]), st.data())
def test_no_damage_to_a_fixture_passes_or_crashes(compare, damage, data):
    def edit(values):
        model = values["models"][data.draw(st.sampled_from(sorted(values["models"])))]
        model[data.draw(st.sampled_from(sorted(model)))] = damage

    assert compare(edit)[0] == "differs"


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("formula=y ~ x + z", "another formula"),
        ("seed=8", "another formula, split, seed or setting of lasso"),
        ("data.train=2:91", "split"),
        ('variables.g.levels=["b", "a", "c", "d"]', "other data"),
    ],
)
def test_a_changed_study_makes_the_fixture_stale(study, capsys, override, cause):
    assert main(["check", str(study), "--set", override, "--set", "extras.nested=[]"]) == 1
    printed = capsys.readouterr().out
    assert "stale" in printed
    assert cause in printed
    assert "statreport export-r" in printed


def test_the_fingerprint_follows_the_values_and_not_their_spelling(study):
    table = pd.read_csv(study / "data.csv")
    table.to_csv(study / "data.csv", index=False, sep=";", decimal=",")
    assert sr.check(study, overrides=["formula=Y~x+z  +g", "models.small.label=Small"])
    table.loc[3, "x"] += 1e-9
    table.to_csv(study / "data.csv", index=False)
    assert sr.check(study).comparison.stale == ("data",)


def test_the_config_sets_the_tolerance(study):
    values = json.loads((study / "fixture.json").read_text())
    values["models"]["small"]["coefficients"]["x"] *= 1 + 1e-5
    (study / "fixture.json").write_text(json.dumps(values))
    assert "small, coefficients.x: ours" in str(sr.check(study))
    assert sr.check(study, overrides=["check.tolerance=1e-4"])


@pytest.mark.parametrize("text", ["", "{}", "[]", '{"format": 1, "models": {}}', '{"format": 2}', "a,b\n1,2"])
def test_an_empty_or_foreign_fixture_is_bad_input(study, capsys, text):
    (study / "fixture.json").write_text(text)
    assert main(["check", str(study)]) == 2
    assert "fixture.json" in capsys.readouterr().err


def test_without_r_live_says_what_to_install(study, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(sr.InputError, match=r"Install R(.|\n)*install.packages"):
        sr.check(study, live=True)


def test_an_export_holds_no_result_and_overwrites_only_an_export(study):
    script, _ = sr.export_r(study, study / "r")
    estimate = json.loads((study / "fixture.json").read_text())["models"]["small"]["coefficients"]["x"]
    assert f"{estimate:.8f}"[:5] not in script.read_text()
    sr.export_r(study, study / "r")
    before = (study / "data.csv").read_bytes()
    with pytest.raises(sr.InputError, match="would be lost"):
        sr.export_r(study, study)
    assert (study / "data.csv").read_bytes() == before


@pytest.mark.parametrize("name", ["analysis.R", "data.csv"])
@pytest.mark.parametrize("edit", [lambda text: text + b"summary(d)\n", lambda text: text.replace(b"x", b"w")])
def test_an_edited_export_is_not_overwritten(study, name, edit):
    small = ["models={lm={method='lm'}}", "extras={}"]
    sr.export_r(study, study / "r", small)
    edited = edit((study / "r" / name).read_bytes())
    (study / "r" / name).write_bytes(edited)
    with pytest.raises(sr.InputError, match=f"{name} is not as an earlier export left it"):
        sr.export_r(study, study / "r", small)
    assert (study / "r" / name).read_bytes() == edited


def test_a_fixture_may_be_named_by_its_folder(study):
    assert sr.check(study, study)
