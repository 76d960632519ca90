import pytest

import statreport as sr

FILES = [
    "linear-summary.csv",
    "linear-summary.txt",
    "linear-tidy.csv",
    "logistic-summary.csv",
    "logistic-summary.txt",
    "logistic-tidy.csv",
    "lasso.csv",
]


@pytest.fixture
def check(root, tmp_path):
    def run(name, edit=lambda text: text, model=None, encoding="utf-8", overrides=()):
        text = (root / "fixtures/studies/handed_in" / name).read_text("utf-8")
        (tmp_path / name).write_text(edit(text), encoding)
        model = model or name.replace(".", "-").partition("-")[0]
        return sr.check(root / "fixtures/studies/mixed", tmp_path / name, model=model, overrides=overrides)

    return run


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_what_r_wrote_agrees(check, name, encoding):
    checked = check(name, lambda text: text.replace("\n", "\r\n"), encoding=encoding)
    assert checked, checked


@pytest.mark.parametrize("name", FILES)
def test_a_dropped_term_fails(check, name):
    checked = check(name, lambda text: "".join(line for line in text.splitlines(True) if "gb" not in line))
    assert not checked
    assert "coefficients.gb: ours" in str(checked)


@pytest.mark.parametrize("name", FILES)
def test_a_swapped_reference_level_fails(check, name):
    checked = check(name, overrides=['variables.g.levels=["b", "a", "c", "d"]'])
    assert not checked
    assert "coefficients.gb: ours missing" in str(checked)


def test_a_summary_is_compared_to_its_last_digit(check):
    checked = check("logistic-summary.txt", lambda text: text.replace("1.17733207", "1.17733208"))
    assert [d.what for d in checked.comparison.agreements[0].differences] == ["coefficients.x"]
    assert not check("logistic-summary.txt", lambda text: text.replace("AIC: 100.9", "AIC: 100.8"))


def test_a_coefficient_off_by_1e_5_fails(check):
    assert not check("logistic-tidy.csv", lambda text: text.replace("1.17733", "1.17734"))


@pytest.mark.parametrize("text", ["", "term,estimate\n", "Coefficients:\n", "a,b\n1,2\n"])
def test_a_file_with_no_coefficients_is_bad_input(check, text):
    with pytest.raises(sr.InputError, match=r"linear-tidy\.csv"):
        check("linear-tidy.csv", lambda _: text)


def test_an_unknown_model_gets_the_nearest(check):
    with pytest.raises(sr.InputError, match='Did you mean "linear"'):
        check("linear-tidy.csv", model="liner")


def test_pasted_robust_errors_are_compared_with_the_models_own(check):
    assert check("logistic-coeftest.txt", overrides=["models.logistic.vcov=HC3"])
    assert not check("logistic-coeftest.txt", overrides=["models.logistic.vcov=HC0"])
    assert check("logistic-summary.txt", overrides=["models.logistic.vcov=HC3"])


def test_a_whole_fixture_is_told_from_one_model(root):
    study = root / "fixtures/studies/mixed"
    with pytest.raises(sr.InputError, match="without --model"):
        sr.check(study, study / "fixture.json", model="linear")
