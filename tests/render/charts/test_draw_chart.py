import io
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from render.charts.lettered import faults, lettered

from statreport.errors import InputError
from statreport.paper.chart import Axis, Chart, Cloud, Labels, Line, Panel, Pen, Rectangles
from statreport.render.charts.draw import draw_chart

FORMATS = ["pdf", "svg", "png"]


def scatter(label="x", points=500):
    x, y = np.random.default_rng(1).normal(size=(2, points))
    pen = Pen("#d55e00", dash="dashed", symbol="square")
    panel = Panel(
        (Cloud(x, y), Line((-2.0, 2.0), (-1.0, 1.0), pen, "trend")), Axis(label), Axis("y"), "Title"
    )
    return Chart((panel,), 100, 60, legend=(("Fit", pen),))


def pdf_page(chart):
    (page,) = PdfReader(io.BytesIO(draw_chart(chart, "pdf"))).pages
    return page


def test_the_page_is_the_size_of_the_chart():
    box = pdf_page(scatter()).mediabox
    assert (box.width, box.height) == pytest.approx((100 * 72 / 25.4, 60 * 72 / 25.4))


@pytest.mark.parametrize(
    "label", ["$x$", "_a", "<i>x</i> 5% & a_b", r"\alpha -- {{ 7*7 }}", "鲍鱼的年龄", "ș"]
)
def test_a_label_stays_plain_text(label):
    assert label in pdf_page(scatter(label)).extract_text()
    picture = ElementTree.fromstring(draw_chart(scatter(label), "svg"))
    assert not [element for element in picture.iter() if element.tag.endswith(("}i", "}text"))]


def test_negative_ticks_have_true_minus_signs():
    text = pdf_page(scatter()).extract_text()
    assert "−2" in text and "-" not in text


def test_a_missing_glyph_is_named_with_its_cure():
    with pytest.raises(InputError, match=r"(?s)U\+0E01 THAI CHARACTER KO KAI.*another label"):
        draw_chart(scatter("ก"), "pdf")


@pytest.mark.parametrize("format", FORMATS)
def test_the_users_settings_neither_matter_nor_change(format):
    plain = draw_chart(scatter(), format)
    theirs = {
        "text.usetex": True,
        "pdf.use14corefonts": True,
        "svg.fonttype": "none",
        "svg.image_inline": False,
        "savefig.bbox": "tight",
        "savefig.transparent": True,
        "figure.facecolor": "black",
        "figure.autolayout": True,
        "path.sketch": (1, 100, 2),
        "lines.linewidth": 9,
        "hatch.linewidth": 4,
    }
    with matplotlib.rc_context(theirs):
        before = dict.copy(matplotlib.rcParams)
        assert draw_chart(scatter(), format) == plain
        assert dict.copy(matplotlib.rcParams) == before


def test_another_process_gives_the_same_digest_and_bytes():
    script = (
        "import pickle, sys; from statreport.render.charts.draw import draw_chart;"
        "chart = pickle.load(sys.stdin.buffer);"
        f"pickle.dump((chart.digest, [draw_chart(chart, f) for f in {FORMATS}]), sys.stdout.buffer);"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    chart = scatter("年龄 ș")
    ran = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(chart), capture_output=True, check=True
    )
    assert pickle.loads(ran.stdout) == (chart.digest, [draw_chart(chart, format) for format in FORMATS])


def test_charts_are_equal_by_content():
    assert scatter() == scatter() and hash(scatter()) == hash(scatter())
    moved = scatter()
    moved.panels[0].marks[0].y[250] += 1e-9
    assert len({scatter(), scatter("z"), scatter(points=501), moved}) == 4


def test_a_cloud_drawn_as_an_image_lies_where_its_vector_twin_does():
    def ink(copies):
        cloud = Cloud(np.tile([0.1, 0.8], copies), np.tile([0.3, 0.9], copies))
        bare = Axis(limits=(0, 1), ticks=False)
        picture = Image.open(io.BytesIO(draw_chart(Chart((Panel((cloud,), bare, bare),), 40, 40), "png")))
        pixels = np.asarray(picture).astype(int)
        return np.argwhere(pixels[..., 2] - pixels[..., 0] > 30).mean(axis=0)

    assert ink(1000) == pytest.approx(ink(1), abs=1.5)


def test_lines_that_end_together_have_their_names_apart_and_in_order():
    lines = tuple(Line((0.0, 1.0), (1.0, i * 1e-6), Pen(), f"term {i}") for i in range(10))
    chart = Chart((Panel(lines),), 100, 55)
    names = sorted(
        (one for one in lettered(chart) if one.text.startswith("term")), key=lambda one: one.bottom
    )
    assert [one.text for one in names] == [line.name for line in lines]
    assert not faults(chart)


@pytest.mark.parametrize("corner", [(0.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.5, 0.5)])
def test_labels_of_points_that_coincide_keep_apart(corner):
    labels = Labels((corner[0],) * 3, (corner[1],) * 3, ("1234567", "2", "345"))
    assert not faults(Chart((Panel((labels,), Axis(limits=(0, 1)), Axis(limits=(0, 1))),), 70, 50))


def test_marks_with_nothing_finite_draw_an_empty_panel():
    nothing = np.array([np.nan, np.inf])
    marks = (
        Cloud(nothing, nothing),
        Line(nothing, nothing, Pen(symbol="ring")),
        Rectangles(*[nothing] * 4, Pen()),
    )
    assert "1.0" in pdf_page(Chart((Panel(marks),), 70, 50)).extract_text()
