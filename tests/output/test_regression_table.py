import html
import re

import docx
import pytest
from pypdf import PdfReader

import statreport as sr

LABELS = {"Length": "<i>x</i> 5% & a_b", "Height": "{{ 7*7 }}", "Shell": "=SUM(A1)", "SexI": "$x$"}


@pytest.fixture
def fits(abalone):
    formula = "Rings ~ Sex + Length + Height + Shell"
    return {"OLS": sr.lm(formula, abalone), "Poisson": sr.glm(formula, abalone, family="poisson")}


def row(table, name):
    lines = str(table).splitlines()
    start = next(n for n, line in enumerate(lines) if line.startswith(name + " "))
    return lines[start].removeprefix(name).split(), lines[start + 1].split()


def test_errors_and_stars_follow_vcov(fits):
    table = sr.regression_table(fits, vcov=["HC3", None], stars=[0.01])
    robust = fits["OLS"].tidy(vcov="HC3").set_index("term").loc["Height"]
    estimates, errors = row(table, "Height")
    assert estimates[0] == f"{robust.estimate:.4f}" + "*" * int(robust.p_value < 0.01)
    assert errors[0] == f"({robust.std_error:.4f})"
    assert "HC3" in str(table)


def test_keep_orders_and_drop_takes_whole_terms(fits):
    table = sr.regression_table(*fits.values(), keep=["Shell", "Sex"], drop="SexM").table
    assert [row.cells[0].content for row in table.rows[:4:2]] == [("Shell",), ("SexI",)]
    assert table.rows[4].rule_above


def test_every_method_has_a_column(abalone):
    formula = "Rings ~ Length + Height + Shell"
    lasso, pls = sr.cv_glmnet(formula, abalone), sr.plsr(formula, abalone, ncomp=2, scale=True)
    others = sr.glm_nb("Rings ~ 1", abalone), sr.pcr(formula, abalone, ncomp=1)
    table = sr.regression_table([lasso, pls, *others], s="lambda.min")
    expected = [f"{lasso.coef(s='lambda.min')['Shell']:.4f}", f"{pls.coef()['Shell']:.4f}", "–"]
    assert row(table, "Shell")[0][:3] == expected
    assert "of (2) are for predictors scaled" in " ".join(str(table).split())


def test_every_format_has_the_same_numbers_and_labels(fits, tmp_path):
    table = sr.regression_table(fits, labels=LABELS, caption="Rings")
    files = {
        kind: table.save(tmp_path / f"a.{kind}") for kind in ("txt", "csv", "tex", "html", "docx", "pdf")
    }
    texts = {kind: files[kind].read_text("utf-8-sig") for kind in ("txt", "csv", "tex")}
    texts["html"] = html.unescape(
        re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", files["html"].read_text("utf-8"))
    )
    texts["docx"] = " ".join(docx.Document(files["docx"]).element.xpath("//w:t/text()"))
    texts["pdf"] = PdfReader(files["pdf"]).pages[0].extract_text()
    numbers = {
        kind: re.findall(r"-?\d+\.\d{4,}", re.sub(r"−|\$-\$", "-", text)) for kind, text in texts.items()
    }
    assert f"{fits['OLS'].coef()['SexI']:.4f}" in numbers["txt"]
    assert all(found == numbers["txt"] for found in numbers.values())
    assert r"\textless{}i\textgreater{}x\textless{}/i\textgreater{} 5\% \& a\_b" in texts.pop("tex")
    assert "'=SUM(A1)" in texts["csv"]
    for kind, text in texts.items():
        assert all(label in text for label in LABELS.values()), kind


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": ["Shel"]}, 'Did you mean "Shell"'),
        ({"labels": {"Hieght": "a"}}, 'Did you mean "Height"'),
        ({"names": ["a"]}, "found 1 for 2 fits"),
        ({"vcov": ["HC1"]}, "one for each fit"),
        ({"stars": [5]}, "cut-offs"),
    ],
)
def test_bad_options(fits, options, message):
    with pytest.raises(sr.InputError, match=message):
        sr.regression_table(fits, **options)


def test_bad_fits_and_files(fits, abalone, tmp_path):
    with pytest.raises(sr.InputError, match="fit 1 is a DataFrame"):
        sr.regression_table(abalone)
    with pytest.raises(sr.InputError, match="must end in"):
        sr.regression_table(fits).save(tmp_path / "a.xlsx")
