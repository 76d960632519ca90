"""Where a chart's text lands, from a renderer that measures it with FreeType and draws nothing."""

from itertools import combinations
from typing import NamedTuple

from matplotlib.backend_bases import RendererBase
from matplotlib.textpath import text_to_path

from statreport.render.charts.canvas import Canvas
from statreport.render.charts.draw import paint


class Lettered(NamedTuple):
    text: str
    size: float
    left: float
    bottom: float
    right: float
    top: float


class _Recorder(RendererBase):
    def __init__(self):
        super().__init__()
        self.texts = []

    def flipy(self):
        return False

    def draw_path(self, *_):
        pass

    draw_markers = draw_image = draw_path

    def draw_text(self, gc, x, y, s, prop, angle, ismath=False, mtext=None):
        width, height, descent = text_to_path.get_text_width_height_descent(s, prop, ismath=False)
        if angle:
            box = (x - height + descent, y, x + descent, y + width)
        else:
            box = (x, y - descent, x + width, y + height - descent)
        self.texts.append(Lettered(s, prop.get_size(), *box))


def lettered(chart):
    recorder = _Recorder()
    paint(chart, Canvas(recorder))
    return recorder.texts


def faults(chart):
    """Text that passes the chart's edge, or lies on other text."""
    width, height = chart.width_mm * 72 / 25.4, chart.height_mm * 72 / 25.4
    texts = [one for one in lettered(chart) if one.text.strip()]
    found = [
        f"clipped: {one.text}"
        for one in texts
        if min(one.left, one.bottom, width - one.right, height - one.top) < -0.2
    ]
    for a, b in combinations(texts, 2):
        if min(a.right - b.left, b.right - a.left, a.top - b.bottom, b.top - a.bottom) > 0.6:
            found.append(f"overlap: {a.text} | {b.text}")
    return found
