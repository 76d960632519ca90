import io
import re
import zipfile
from concurrent.futures import Future
from dataclasses import replace

import docx
import pytest
from lxml import etree
from render.sample_document import AWKWARD, coefficients, correlations, document_of, picture, sample_document

from statreport.errors import InputError
from statreport.paper.document import Footnote, Link, Paragraph, Style
from statreport.render.docx import render
from statreport.render.word.omml import equation
from statreport.render.word.xml_text import NAMESPACES


class Pictures:
    def request(self, chart, format, language):
        drawn = Future()
        drawn.set_result(picture().graphic.content)
        return drawn


def saved(document):
    return io.BytesIO(render(document, Pictures())["report.docx"])


@pytest.fixture(scope="module")
def paper():
    return docx.Document(saved(sample_document()))


def test_headings_and_captions_have_their_styles(paper):
    styled = [(paragraph.style.name, paragraph.text) for paragraph in paper.paragraphs]
    assert ("Title", "Penalised regression for correlated measurements") in styled
    assert ("Heading 2", "Least squares") in styled
    assert ("Caption", "Table A1\u2002Coefficients of the models") in styled
    assert paper.sections[0].header.paragraphs[0].text == "Penalised regression"
    assert len(paper.inline_shapes) == 3


def test_every_style_and_reference_leads_somewhere(paper):
    body = paper.element
    assert set(body.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val")) <= {
        style.style_id for style in paper.styles
    }
    bookmarks = body.xpath("//w:bookmarkStart/@w:name")
    anchors = body.xpath("//w:hyperlink/@w:anchor")
    assert len(anchors) == 4
    assert set(anchors) <= set(bookmarks)
    assert len(set(bookmarks)) == len(bookmarks)
    assert " SEQ Table \\* ARABIC " in body.xpath("//w:instrText/text()")


def test_labels_stay_text(paper):
    table = next(table for table in paper.tables if table.cell(0, 0).text == "Label")
    assert tuple(cell.text for cell in table.rows[0].cells[1:]) == AWKWARD


@pytest.mark.parametrize(
    ("table", "count"), [(coefficients(models=12, terms=300), 7200), (correlations(), 1600)]
)
def test_a_large_table_loses_nothing(table, count):
    word = docx.Document(saved(document_of(table)))
    assert (
        len([text for text in word.element.xpath("//w:tc//w:t/text()") if re.search(r"\d\.\d", text)])
        == count
    )
    room = max(section.page_width - section.left_margin - section.right_margin for section in word.sections)
    for part in word.tables:
        assert sum(column.width for column in part.columns) <= room * 1.002
        assert part._tbl.xpath("w:tr[1]/w:trPr/w:tblHeader")
    assert len(word.element.xpath("//w:tab[@w:val='decimal']")) == count


def test_a_footnote_has_its_own_links_and_every_part_is_xml():
    note = Footnote(("a\x00<", Link("https://example.org/?a&b", ("b",))))
    with zipfile.ZipFile(saved(document_of(Paragraph(("text", note))))) as package:
        parts = {name: etree.fromstring(package.read(name)) for name in package.namelist()}
    assert "".join(parts["word/footnotes.xml"].itertext()) == " a\ufffd<b"
    assert parts["word/_rels/footnotes.xml.rels"][0].get("Target") == "https://example.org/?a&b"


def test_letter_and_chinese():
    word = docx.Document(saved(replace(sample_document("zh"), style=Style("Letter"))))
    assert word.sections[0].page_width.inches == pytest.approx(8.5)
    captions = [
        paragraph.text.split("\u2002")[0]
        for paragraph in word.paragraphs
        if paragraph.style.name == "Caption"
    ]
    assert captions[:2] == ["表 1", "Table 1"]
    # The second caption repeats the number, and must not count again.
    assert word.element.xpath("//w:instrText/text()").count(" SEQ Table \\* ARABIC ") == 2


def test_a_studys_own_styles_must_be_xml(tmp_path):
    (tmp_path / "word").mkdir()
    (tmp_path / "word/styles.xml").write_text("<a>")
    with pytest.raises(InputError, match="not valid XML"):
        saved(document_of(style=Style(folder=tmp_path, templates=tmp_path)))


@pytest.mark.parametrize(
    ("latex", "path", "text"),
    [
        (r"\frac{a}{b}", "m:f/m:den", "b"),
        (r"\sum_{i=1}^n x_i y + z", "m:nary/m:e", "xiy"),
        (r"(a + b)^2", "m:sSup/m:e/m:d", "a+b"),
        (r"\lVert b \rVert_1", "m:sSub/m:e/m:d", "b"),
        (r"P(y | x)", "m:d", "y|x"),
        (r"\hat\beta", "m:acc", "β"),
        (r"\sqrt[3]{x}", "m:rad/m:deg", "3"),
        (r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}", "m:d/m:e/m:m/m:mr[2]", "cd"),
        (r"\text{a < b}", "m:r", "a\xa0<\xa0b"),
    ],
)
def test_equations_are_native(latex, path, text):
    root = etree.fromstring(f"<w:p {NAMESPACES}>{equation(latex, display=False)}</w:p>")
    [found] = root.xpath(f"m:oMath/{path}", namespaces=root.nsmap)
    assert "".join(found.itertext()) == text
