import io
import subprocess
import sys
from dataclasses import replace

import pytest
from pypdf import PdfReader
from render.printed import laid_out, read_back, squeezed, text_of
from render.sample_document import AWKWARD, document_of, labelled, paragraph, picture, sample_document
from weasyprint.css import AnonymousStyle, ComputedStyle

from statreport.errors import InputError
from statreport.paper import document as d
from statreport.render import fonts, pdf
from statreport.render.pages import press
from statreport.render.pages.geometry import overruns
from statreport.render.studio import Studio


@pytest.fixture(scope="module")
def sample():
    with Studio(["pdf"]) as studio:
        pdf.render(document_of(d.Paragraph(("An earlier paper: 鲍鱼 ș ", d.Math(r"\Gamma")))), studio)
        return pdf.render(sample_document(), studio)["report.pdf"]


def test_the_text_can_be_read_back(sample):
    text = text_of(PdfReader(io.BytesIO(sample)))
    for expected in (
        "1 Introduction",
        "Table 1 Coefficients of the models",
        "Figure 2",
        "−4.5194",
        "(4)",
        "Iași",
    ):
        assert expected in text
    assert text.count("Components") == 2, "the charts' own labels"
    assert "RMSE" in squeezed(text)


def test_metadata_bookmarks_and_links(sample):
    reader = PdfReader(io.BytesIO(sample))
    assert reader.metadata.title == "Penalised regression for correlated measurements"
    assert reader.metadata.author == "Ann Author, Bo Writer"
    assert reader.metadata.keywords == "regression, LASSO"
    assert reader.root_object["/Lang"] == "en"
    assert [mark.title for mark in reader.outline[:2]] == ["1 Introduction", "2 Methods"]
    links = [note.get_object() for note in reader.pages[0]["/Annots"]]
    assert {link.get("/Dest") for link in links} >= {"tbl-1", "fig-1", "eq-1", "ref-hoerl"}
    assert {"tbl-1", "fig-1", "eq-1", "ref-hoerl"} <= set(reader.named_destinations)


def test_every_font_is_embedded(sample):
    for font in PdfReader(io.BytesIO(sample)).pages[0]["/Resources"]["/Font"].values():
        descriptor = font.get_object()["/DescendantFonts"][0].get_object()["/FontDescriptor"]
        assert "/FontFile2" in descriptor or "/FontFile3" in descriptor


def test_the_same_document_gives_the_same_bytes_whatever_was_printed_before(sample):
    with Studio(["pdf"]) as studio:
        assert pdf.render(sample_document(), studio)["report.pdf"] == sample


@pytest.mark.parametrize(("size", "points"), [("A4", (595, 842)), ("Letter", (612, 792))])
def test_page_size(size, points):
    box = read_back(document_of(paragraph(), style=d.Style(size))).pages[0].mediabox
    assert (round(box.width), round(box.height)) == points


@pytest.mark.parametrize("label", [*AWKWARD, 'a "quoted" \\ </style> label'])
def test_a_label_stays_plain_text(label):
    body = (
        d.Heading(1, (label,), label),
        labelled("1", (label,)),
        d.Paragraph((d.Link(f"#{label}", ("x",)),)),
    )
    reader = read_back(document_of(*body, paragraph(40), title=label, authors=(d.Author(label),)))
    assert reader.metadata.title == reader.metadata.author == reader.outline[0].title == label
    assert squeezed(reader.pages[0].extract_text()).count(squeezed(label)) == 6
    assert label in reader.pages[1].extract_text(), "the running header"


def test_european_greek_and_chinese_names_print():
    names = "Iași Łódź Ærø Ελλάδα Київ CO₂ x⁴ 10\u2009kg 5\u202f% Việt ≥ € 鲍鱼的年龄"
    styled = (d.Styled(style, (names,)) for style in ("strong", "emphasis", "code"))
    text = text_of(read_back(document_of(d.Paragraph((names, *styled)))))
    assert squeezed(text).count(squeezed(names)) == 4


def test_chinese_is_justified_between_its_characters():
    text = "惩罚回归 LASSO 以少量偏差换取方差的显著降低，" * 6
    page = laid_out(document_of(d.Paragraph((text,)))).pages[0]._page_box
    first = next(box for box in page.descendants() if getattr(box, "text", "").startswith("惩"))
    assert first.position_x + first.width == pytest.approx(page.content_box_x() + page.width)
    assert 0 < first.style["letter_spacing"] < 2
    assert first.pango_layout.justification_spacing == 0


def test_stray_line_ends_in_a_label_print_as_spaces():
    assert "a b c" in text_of(read_back(document_of(d.Paragraph(("a\u2028b\vc",)))))


def test_quick_styles_change_nothing(monkeypatch):
    body = tuple(picture(b.number) if isinstance(b, d.Figure) else b for b in sample_document().body)

    def content():
        return [page.get_contents().get_data() for page in read_back(document_of(*body)).pages]

    quick = content()
    for kind in (AnonymousStyle, ComputedStyle):
        monkeypatch.setattr(kind, "__missing__", kind.__missing__.__wrapped__)
    assert content() == quick


def test_a_list_starts_at_its_own_number():
    items = d.Items(((d.Paragraph(("third",)),),), ordered=True, start=3)
    assert "3." in text_of(read_back(document_of(items)))


def test_a_missing_glyph_names_the_character():
    with pytest.raises(InputError, match=r"U\+10FFF0"):
        read_back(document_of(d.Paragraph(("a \U0010fff0",))))


def test_missing_chinese_names_the_extra(monkeypatch):
    monkeypatch.setattr(fonts, "_package_folder", lambda name: None)
    assert '"鲍" (U+9C8D' in str(fonts.missing_glyph("鲍"))
    assert "statreport[chinese]" in str(fonts.missing_glyph("鲍"))


def test_a_dangling_link_fails():
    with pytest.raises(InputError, match="#tbl-no such"):
        read_back(document_of(d.Paragraph((d.Link("#tbl-no such", ("Table",)),))))


@pytest.mark.parametrize(
    "content", [b"\x89PNG\r\n\x1a\nbroken", b"<svg", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n"]
)
def test_a_broken_picture_fails(content):
    with pytest.raises(InputError, match="picture"):
        read_back(document_of(d.Figure("", (), d.Image(content, "image/png"))))


def test_long_formulas_code_and_titles_stay_inside_the_margins():
    terms = [rf"\beta_{{{n}}} x_{{{n}}}" for n in range(40)]
    body = (
        d.Equation("y = " + " + ".join(terms), number="1"),
        d.Equation(rf"\frac{{{' + '.join(terms)}}}{{2}}", number="2"),
        d.Paragraph(
            (d.Math(" + ".join(terms)), " ", d.Styled("code", ("y~" + "+".join(["variable"] * 40),)))
        ),
        d.Paragraph(
            ("See ", d.Styled("code", ("x" * 300,)), " ", d.Link("https://example.org", ("y" * 300,)))
        ),
        d.Listing("z" * 300),
        d.Heading(1, ("h" * 200,)),
        paragraph(20),
    )
    assert list(overruns(laid_out(document_of(*body, title="T" * 300)), margins=True)) == []


def test_what_would_be_cut_off_fails(tmp_path):
    (tmp_path / "own.css").write_text("p { white-space: nowrap }")
    document = replace(document_of(paragraph()), style=d.Style(folder=tmp_path, css=tmp_path / "own.css"))
    with pytest.raises(InputError, match=r"page 1: .* does not fit"):
        laid_out(document)


@pytest.mark.parametrize(("system", "line"), [("darwin", "brew install pango"), ("win32", "MSYS2")])
def test_the_advice_on_pango_suits_the_system(system, line, monkeypatch):
    monkeypatch.setattr(sys, "platform", system)
    assert line in press.pango_advice()


def test_without_pango_the_pdf_says_what_to_install_and_html_is_made(root):
    script = """
import cffi
def refuse(self, name, flags=0): raise OSError("cannot load library")
cffi.FFI.dlopen = refuse
from render.sample_document import *
from statreport.errors import InputError
from statreport.render import html, studio
from statreport.render.pages import press
print(len(html.render(document_of(d.Equation("x")), studio.Studio())))
try: press.begin("job", document_of())
except InputError as error: print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=root / "tests", capture_output=True, text=True)
    assert run.stdout.startswith("1\na PDF needs Pango"), run.stderr
