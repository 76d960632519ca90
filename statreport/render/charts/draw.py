"""A chart as the bytes of a PDF, SVG or PNG file, the same on every run and under any matplotlibrc."""

from io import BytesIO
from threading import Lock
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from statreport.paper.chart import Axis, Chart, Cloud, Panel
from statreport.render.charts.canvas import DPI, Canvas
from statreport.render.charts.layout import POINTS_PER_MM, lay_out
from statreport.render.charts.legend import draw_legend, place_legend
from statreport.render.charts.panels import draw_panel

_GROUPS = ("agg", "figure", "font", "hatch", "image", "patch", "path", "pdf", "savefig", "svg", "text")
_SETTINGS: dict[Any, Any] = {
    **{key: value for key, value in matplotlib.rcParamsDefault.items() if key.split(".")[0] in _GROUPS},
    "svg.hashsalt": "statreport",
    "text.hinting": "no_hinting",
}
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "png": {"Software": None},
}
# matplotlib's settings and fonts belong to the whole process.
_DRAWING = Lock()


def paint(chart: Chart, canvas: Canvas) -> None:
    legend = place_legend(chart, chart.width_mm * POINTS_PER_MM, chart.height_mm * POINTS_PER_MM)
    for frame in lay_out(chart, legend.free_width, legend.free_height):
        draw_panel(canvas, frame)
    draw_legend(canvas, legend)


class _Painter(Artist):
    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._chart = chart

    def draw(self, renderer: Any) -> None:
        paint(self._chart, Canvas(renderer))


def draw_chart(chart: Chart, format: str, language: str = "en") -> bytes:
    """`format` is "pdf", "svg" or "png". The chart's text is already in its language."""
    file = BytesIO()
    with _DRAWING, matplotlib.rc_context(_SETTINGS):
        figure = Figure((chart.width_mm / 25.4, chart.height_mm / 25.4), DPI)
        figure.add_artist(_Painter(chart))
        figure.savefig(file, format=format, dpi=DPI, metadata=_METADATA[format])
    return file.getvalue()


def warm_up() -> None:
    """Does the importing and font loading that the first chart would otherwise wait for."""
    values = tuple(map(float, range(200)))
    draw_chart(Chart((Panel((Cloud(values, values),), Axis("x"), Axis("y")),), 30, 30), "pdf")
