import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from render.printed import blocks_by_page, gaps, laid_out, read_back, text_of
from render.sample_document import coefficients, document_of, paragraph, picture

from statreport.paper import document as d


def keys_by_page(pages):
    return [[key for block in page if (key := block.element.get("id"))] for page in blocks_by_page(pages)]


def test_text_fills_the_page_that_a_table_does_not_fit():
    pages = laid_out(document_of(paragraph(22), coefficients(terms=10), paragraph(30)))
    assert keys_by_page(pages)[:2] == [[], ["tbl-1"]]
    assert blocks_by_page(pages)[1][0].element.get("id") == "tbl-1"
    assert gaps(pages)[0] < 0.05


def test_a_small_table_waits_behind_a_large_one():
    body = (paragraph(22), coefficients("1", terms=10), coefficients("2", terms=1), paragraph(30))
    assert keys_by_page(laid_out(document_of(*body)))[:2] == [[], ["tbl-1", "tbl-2"]]


def test_with_no_text_left_a_table_is_split_rather_than_leave_a_gap():
    assert gaps(laid_out(document_of(paragraph(16), coefficients(terms=13))))[0] < 0.1


def test_a_waiting_table_does_not_come_between_a_heading_and_its_text():
    body = (paragraph(20), coefficients(terms=10), d.Heading(2, ("Next",)), paragraph(30))
    first, second = blocks_by_page(laid_out(document_of(*body)))[:2]
    assert [block.element_tag for block in first] == ["p", "h3", "p"]
    assert [block.element_tag for block in second] == ["figure", "p"]


def test_a_backlog_is_cleared_before_the_next_section():
    figures = [picture(str(n), (100, 150)) for n in range(4)]
    body = (paragraph(16), *figures, d.Heading(1, ("Conclusion",), "sec-end"), paragraph(40))
    keys = [key for page in keys_by_page(laid_out(document_of(*body))) for key in page]
    assert keys.index("sec-end") > keys.index("fig-2")


def test_nothing_floats_into_the_references():
    sources = d.Bibliography((d.Source("ref-a", "1", ("A source",)),))
    body = (paragraph(16), picture("1", (100, 200)), d.Heading(1, ("References",), "sec-references"), sources)
    assert keys_by_page(laid_out(document_of(*body))) == [[], ["fig-1", "sec-references"]]


def test_nothing_floats_past_a_page_break(tmp_path):
    (tmp_path / "own.css").write_text("h2 { break-before: page }")
    body = (paragraph(26), coefficients(terms=6), d.Heading(1, ("Next",), "sec-next"), paragraph())
    pages = laid_out(document_of(*body, style=d.Style(folder=tmp_path, css=tmp_path / "own.css")))
    assert keys_by_page(pages) == [[], ["tbl-1"], ["sec-next"]]


def block_of(kind, size, n):
    words = tuple(f"w{n}x{k} and some more words to fill up the line " for k in range(4 * size))
    return {
        "text": lambda: d.Paragraph((*words, d.Footnote((f"note{n}x",)))),
        "heading": lambda: d.Heading(1, (f"w{n}x0",)),
        "equation": lambda: d.Equation("a = b", number=str(n)),
        "table": lambda: coefficients(f"t{n}x", 1, 2 * size),
        "wide": lambda: coefficients(f"t{n}x", 12, 9),
        "figure": lambda: picture(f"f{n}x", (100, 18 * size)),
    }[kind]()


KINDS = st.sampled_from(["text", "text", "heading", "equation", "table", "table", "wide", "figure"])


@pytest.mark.parametrize(
    "css",
    [
        None,
        "h2 { break-before: page } main { padding-bottom: 3cm }",
        "h2::after { content: ' p. ' counter(page) ' of ' counter(pages) }",
    ],
)
@settings(max_examples=5, phases=[Phase.generate])
@given(plan=st.lists(st.tuples(KINDS, st.integers(1, 12)), min_size=5, max_size=9))
def test_everything_is_printed_once_and_in_the_order_of_its_kind(css, plan, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "own.css").write_text(css or "")
    style = d.Style(folder=folder, css=folder / "own.css") if css else d.Style()
    blocks = [block_of(kind, size, n) for n, (kind, size) in enumerate(plan)]
    text = text_of(read_back(document_of(*blocks, style=style)))
    written = " ".join(map(repr, blocks))
    for pattern in (r"w\d+x\d+", r"note\d+x", r"Figure f\d+x"):
        assert re.findall(pattern, text) == re.findall(pattern, written)
    assert re.findall(r"\((\d)\)", text) == re.findall(r"number='(\d)'", written)
    assert re.findall(r"Table (t\d+x) Coef", text) == re.findall(r"Table (t\d+x)", written)
