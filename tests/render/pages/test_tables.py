"""Tables never lose anything."""

import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from render.printed import laid_out, read_back, squeezed, text_of
from render.sample_document import coefficients, correlations, document_of, labelled, paragraph

from statreport.paper import document as d
from statreport.paper.numbers import spell
from statreport.render.markup.fitting import SMALLEST_TYPE, Frame, fit_table
from statreport.render.pages.geometry import overruns

FRAME = Frame(453, 697, 9, (728, 465))
LONG = ("x" * 60, "a label of sixty characters that has some spaces in it, too..", "W" * 60, "鲍鱼年龄" * 15)
HARD = {
    "twelve models": coefficients(models=12, terms=12),
    "twelve models, few terms": coefficients(models=12, terms=2),
    "40 x 40": correlations(),
    "300 rows": coefficients(models=2, terms=150),
    "long labels": labelled("1", LONG),
    "long labels, twelve models": coefficients(models=12, terms=16, label=lambda n: f"{n:_>60}"),
}


def numbers_in(table):
    inlines = (inline for row in table.rows for cell in row.cells for inline in cell.content)
    return Counter(spell(inline)[0] for inline in inlines if isinstance(inline, d.Number))


@pytest.mark.parametrize("name", HARD)
def test_hard_tables_stay_inside_the_margins_and_keep_every_number(name):
    document = document_of(paragraph(), HARD[name], paragraph())
    assert list(overruns(laid_out(document), margins=True)) == []
    printed = Counter(re.findall(r"−?[\d,]+(?:\.\d+)?", text_of(read_back(document))))
    assert not numbers_in(HARD[name]) - printed


def test_long_labels_are_wrapped_whole():
    text = squeezed(text_of(read_back(document_of(labelled("1", LONG)))))
    assert all(text.count(squeezed(label)) >= 2 for label in LONG)


def test_a_long_table_repeats_its_header_and_says_that_it_continues():
    pages = [page.extract_text() for page in read_back(document_of(coefficients(models=2, terms=60))).pages]
    assert len(pages) == 3
    assert all("Model 2" in page for page in pages)
    assert ["(continued)" in page for page in pages] == [False, True, True]
    assert ["Standard errors" in page for page in pages] == [False, False, True]


def test_each_part_of_a_long_table_ends_in_a_rule_and_with_a_standard_error():
    for page in laid_out(document_of(coefficients(models=2, terms=60))).pages[:-1]:
        table = [box for box in page._page_box.descendants() if box.element_tag == "table"][-1]
        last = table.children[-1].children[-1]
        assert "attached" in last.element.get("class")
        assert table.border_bottom_width > 0
        assert table.content_box_y() + table.height == pytest.approx(last.position_y + last.height)


def test_a_turned_table_shrinks_rather_than_leave_a_few_rows_over():
    table = coefficients(models=12, terms=18)
    pages = laid_out(document_of(paragraph(), table, paragraph())).pages
    assert sum(page.width > page.height for page in pages) == 1


def test_a_wide_table_gets_a_landscape_page_and_the_text_returns_to_portrait():
    pages = laid_out(document_of(paragraph(), HARD["twelve models"], paragraph(40))).pages
    assert [page.width > page.height for page in pages] == [False, True, False]


def test_own_css_alone_does_not_change_what_a_table_says(tmp_path):
    (tmp_path / "own.css").write_text("")
    body = (coefficients(), labelled("2", ("Office", "AVA", "鲍鱼")))
    restyled = document_of(*body, style=d.Style(folder=tmp_path, css=tmp_path / "own.css"))
    assert squeezed(text_of(read_back(restyled))) == squeezed(text_of(read_back(document_of(*body))))


@pytest.mark.parametrize("restyled", [False, True])
def test_decimal_points_line_up(restyled, tmp_path):
    (tmp_path / "own.css").write_text("")
    style = d.Style(folder=tmp_path, css=tmp_path / "own.css") if restyled else d.Style()
    values = [(-1234.5, "***"), (0.25, ""), (-7.125, "*")]
    rows = tuple(d.Row((d.Cell(("a",)), d.Cell((d.Number(v, n + 1),), s))) for n, (v, s) in enumerate(values))
    table = d.Table("t", (), (d.Column((), "left"), d.Column(("b",))), rows)
    points = []

    def note(operator, operands, matrix, text_matrix):
        if operator == b"Tm":
            points.append(matrix[4] + matrix[0] * operands[4])

    read_back(document_of(table, style=style)).pages[0].extract_text(visitor_operand_before=note)
    # The last texts are a label and a number for each row, then the page number. STIX's minus is 0.685 em.
    starts = points[-6:-1:2]
    points = [start + 9 * whole for start, whole in zip(starts, (0.685 + 2, 0.5, 0.685 + 0.5), strict=True)]
    assert max(points) - min(points) < 0.2


@pytest.mark.parametrize(
    "css",
    [
        "table { font-size: 13pt }",
        "@page { margin: 45mm }",
        "td, th { font-family: monospace; padding: 1em }",
    ],
)
def test_tables_are_fitted_to_the_studys_own_styles(css, tmp_path):
    (tmp_path / "own.css").write_text(css)
    style = d.Style(folder=tmp_path, css=tmp_path / "own.css")
    pages = laid_out(document_of(paragraph(), coefficients(models=8, terms=2), style=style))
    assert list(overruns(pages, margins=True)) == []


def test_a_table_in_a_list_fits():
    pages = laid_out(document_of(d.Items(((paragraph(1), coefficients(models=12, terms=2)),))))
    assert list(overruns(pages, margins=True)) == []


@settings(max_examples=30)
@given(st.integers(1, 30), st.integers(1, 25), st.integers(1, 90), st.integers(0, 3))
def test_fitting_keeps_each_column_once_in_legible_type(models, terms, label, stub):
    table = replace(coefficients(models=models, terms=terms, label=lambda n: "m" * label), stub=stub)
    parts = fit_table(table, FRAME)
    own = [index for part in parts for index in part.columns if index >= stub]
    assert own == list(range(stub, models + 1))
    for part in parts:
        width = (sum(part.widths) + FRAME.padding * len(part.widths)) * part.type_size
        assert width <= (FRAME.turned[0] if part.turned else FRAME.width) + 0.01
        assert part.type_size >= SMALLEST_TYPE
        assert stub == 0 or part.columns[0] == 0
