"""The key to a chart's pens: in rows above the panels, or in a column beside them."""

from dataclasses import dataclass

import numpy as np

from statreport.paper.chart import Chart, Pen
from statreport.render.charts.canvas import Canvas
from statreport.render.charts.lettering import Block, fitted

_SIZE = 8.0
_SAMPLE = 18.0
_INDENT = _SAMPLE + 4
_BETWEEN = 12.0


@dataclass(frozen=True)
class Legend:
    entries: tuple[tuple[Block, Pen, float, float], ...]
    """Each with the place where its sample starts."""
    free_width: float
    free_height: float
    """What is left for the panels."""


def place_legend(chart: Chart, width: float, height: float) -> Legend:
    if not chart.legend:
        return Legend((), width, height)
    return (_beside if chart.legend_beside else _above)(chart, width, height)


def _beside(chart: Chart, width: float, height: float) -> Legend:
    # The panel is square, and its axes take a little more of the width than of the height.
    left = height + 14
    room = (height - 28) / len(chart.legend) - 3
    blocks = [fitted(text, _SIZE, width - left - _INDENT - 1, room) for text, _ in chart.legend]
    top = (height + 26 + sum(block.height + 3 for block in blocks)) / 2
    entries = []
    for block, (_, pen) in zip(blocks, chart.legend, strict=True):
        entries.append((block, pen, left, top - block.height / 2 - 1.5))
        top -= block.height + 3
    return Legend(tuple(entries), left - 6, height)


def _above(chart: Chart, width: float, height: float) -> Legend:
    rows: list[list[tuple[Block, Pen, float]]] = [[]]
    lengths = [0.0]
    for text, pen in chart.legend:
        block = fitted(text, _SIZE, width - _INDENT - 2)
        if rows[-1] and lengths[-1] + _INDENT + block.width > width - 2:
            rows.append([])
            lengths.append(0.0)
        rows[-1].append((block, pen, lengths[-1]))
        lengths[-1] += _INDENT + block.width + _BETWEEN
    entries = tuple(
        (block, pen, (width - length + _BETWEEN) / 2 + start, height - 6 - 11 * number)
        for number, (row, length) in enumerate(zip(rows, lengths, strict=True))
        for block, pen, start in row
    )
    return Legend(entries, width, height - 11 * len(rows) - 3)


def draw_legend(canvas: Canvas, legend: Legend) -> None:
    for block, pen, x, y in legend.entries:
        if pen.fill:
            canvas.rectangles(x + _SAMPLE - 9, y - 3, x + _SAMPLE, y + 3, pen)
        else:
            canvas.segments(x, y, x + _SAMPLE, y, pen)
            canvas.symbols(np.array([x + _SAMPLE / 2]), np.array([y]), pen)
        canvas.text(block, x + _INDENT, y, 0)
