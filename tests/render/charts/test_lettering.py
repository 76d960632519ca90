from hypothesis import given
from hypothesis import strategies as st

from statreport.render.charts.lettering import SMALLEST, fitted, runs_of

texts = st.text("abcW_ :-（年龄），$", min_size=1, max_size=120).filter(str.strip)


@given(texts, st.floats(20, 200), st.floats(10, 60))
def test_any_text_fits_its_space_and_stays_legible(text, width, height):
    block = fitted(text, 8, width, height)
    assert block.width <= width and block.height <= height and block.size >= SMALLEST


@given(texts, st.floats(20, 200))
def test_wrapping_loses_nothing(text, width):
    assert "".join(fitted(text, 8, width, 2000).lines).replace(" ", "") == text.replace(" ", "")


def test_names_that_must_be_cut_keep_their_distinct_ends():
    first, second = (
        fitted("expression_of_the_marker_gene_" * 3 + end, 8, 80).lines[0] for end in ("A1", "B2")
    )
    assert "…" in first and first.endswith("A1") and second.endswith("B2")


def test_line_breaks_and_invisible_marks_are_not_missing_glyphs():
    assert [run.text for run in runs_of("a\n\tb\u200d\ufeff")] == ["a b"]


def test_subscript_digits_come_from_the_body_font():
    base, digit = runs_of("CO₂")
    assert digit.face == base.face and digit.text == "2" and digit.rise < 0
