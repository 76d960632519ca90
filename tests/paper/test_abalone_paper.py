import tomllib

import pytest
from papers import composed, prose

from statreport.paper.document import Equation, Figure, Table
from statreport.paper.plain import plain_text

ARTICLE_TABLES = """variables coding overview correlations coefficients errors variance-pls
    component-coefficients eigenvalues loadings-pls scores"""
ARTICLE_FIGURES = "factors response pairs boxes paths scree validation-pls validation-pcr"


@pytest.fixture(scope="module")
def example(root):
    return root / "examples/abalone"


@pytest.fixture(scope="module")
def english(example):
    return composed(example)


@pytest.fixture(scope="module")
def chinese(example):
    return composed(example, "language=zh")


@pytest.fixture(params=["english", "chinese"])
def paper(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("kind", "prefix", "names"), [(Table, "tbl", ARTICLE_TABLES), (Figure, "fig", ARTICLE_FIGURES)]
)
def test_exhibits_have_the_articles_numbers(paper, kind, prefix, names):
    in_body = {block.number: block.key for block in paper.blocks(kind) if block.number.isdecimal()}
    assert in_body == {str(n): f"{prefix}-{name}" for n, name in enumerate(names.split(), 1)}


def test_every_exhibit_is_referred_to(paper):
    for block in paper.blocks(Table | Figure):
        assert block.captions[0].label in paper.text, block.key


def test_published_numbers_stand_in_the_analysis_itself(paper, example):
    published = tomllib.loads((example / "report.toml").read_text("utf-8"))["published"]
    tables = [table for table in paper.blocks(Table) if table.number.isdecimal()]
    cells = " ".join(plain_text(c.content) for table in tables for row in table.rows for c in row.cells)
    for printed in published.values():
        assert printed in paper.section("analysis") + cells


def test_each_method_has_a_numbered_equation(paper):
    numbered = {equation.key for equation in paper.blocks(Equation) if equation.number}
    names = ("ols", "glm", "poisson", "ridge", "lasso", "pca", "pls", "errors", "smape", "r2")
    assert {f"eq-{name}" for name in names} <= numbered


def test_the_verdicts(english):
    assert "except those of Length (p = 0.493) and SexM (p = 0.752)." in english.text
    assert "over linear regression is too small to matter" in english.abstract
    assert "components does not help" in english.abstract
    assert "smallest value on the grid" in english.section("regression")
    assert "row 2052" in english.section("checks")
    assert "outlier in Height: its value of 1.13" in english.section("checks")


def test_the_table_of_errors_has_four_models_and_marks_the_best(english):
    rows = english.exhibit("tbl-errors").rows
    assert list(english.rows("tbl-errors")) == ["Linear", "Poisson", "Ridge", "LASSO"]
    assert [row.cells[2].strong for row in rows] == [False, False, False, True]


def test_chinese_is_bilingual_and_has_no_english_sentence(chinese):
    assert [front.language for front in chinese.document.fronts] == ["zh", "en"]
    assert "too small to matter" in prose(chinese.document.fronts[1].abstract)
    for block in chinese.blocks(Table | Figure):
        assert [caption.language for caption in block.captions] == ["zh", "en"]
    notes = " ".join(chinese.notes(key) for key in chinese.keys(Table))
    assert " the " not in chinese.text + notes
    assert "MSE 为 4.5215" in chinese.text


@pytest.mark.parametrize(
    ("formula", "language"),
    [
        ("Rings ~ Shell", "en"),
        ("log(Rings) ~ .", "zh"),
        ("Length ~ . - Rings", "en"),
        ("Rings ~ 1", "en"),
        ("Rings ~ 1", "zh"),
        ("Rings ~ 0 + Sex*poly(Shell, 2)", "en"),
        ("log(Height + 0.01) ~ Sex + Whole", "en"),
    ],
)
def test_the_note_on_replication_drops_out_with_another_formula(example, formula, language):
    paper = composed(example, f"formula={formula}", f"language={language}")
    assert formula in paper.text
    assert not any("replication" in heading or "重现" in heading for heading in paper.headings)
    assert "Rings" in formula.split("~")[0] or "predicted the number of rings" not in paper.text


def test_the_note_on_replication_stays_true_under_other_settings(example, english):
    assert "lower than that of least squares by 0.002" in english.section("replication")
    assert "Every number that we took from it is reproduced" in english.section("replication")
    note = composed(example, "models.lasso.lambda=1se", "seed=7").section("replication")
    assert "In its own figures" in note
    assert "this paper uses 7" in note
    assert "Every number" not in note
