"""Lines, symbols, images and text in points, sent straight to a matplotlib renderer.

matplotlib's Axes, Tick and Text objects would cost several times as much as all the drawing itself.
"""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontPath, FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from statreport.paper.chart import Pen
from statreport.render.charts.lettering import LEADING, Block, runs_of
from statreport.render.fonts import Face

DPI = 300

_DASHES = {"dashed": [4.0, 2.2], "dotted": [1.0, 1.7], "dashdot": [5.0, 1.7, 1.0, 1.7]}
_SYMBOLS = {
    "circle": Path.circle(radius=0.5),
    "ring": Path.circle(radius=0.5),
    "square": Path.unit_rectangle().transformed(Affine2D().translate(-0.5, -0.5).scale(0.9)),
    "triangle": Path.unit_regular_polygon(3).transformed(Affine2D().scale(0.68)),
    "diamond": Path.unit_regular_polygon(4).transformed(Affine2D().scale(0.64)),
    "cross": Path([(-0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (0.5, -0.5)], [Path.MOVETO, Path.LINETO] * 2),
}


@cache
def _font(face: Face, size: float) -> FontProperties:
    return FontProperties(fname=FontPath(str(face.path), face.index), size=size)


class Canvas:
    """The origin is at the bottom left."""

    def __init__(self, renderer: Any) -> None:
        self._renderer = renderer
        self._unit = float(renderer.points_to_pixels(1.0))
        self._to_device = Affine2D().scale(self._unit)
        self._ink = self._context(Pen())

    def _context(self, pen: Pen) -> Any:
        context = self._renderer.new_gc()
        context.set_foreground(to_rgba(pen.colour), isRGBA=True)
        context.set_linewidth(pen.width)
        context.set_snap(False)
        if pen.dash != "solid":
            context.set_dashes(0, [length * max(pen.width, 0.75) for length in _DASHES[pen.dash]])
        return context

    def line(self, x: np.ndarray, y: np.ndarray, pen: Pen) -> None:
        if pen.width and len(x) > 1:
            self._renderer.draw_path(self._context(pen), Path(np.column_stack([x, y])), self._to_device)

    def segments(self, x0: Any, y0: Any, x1: Any, y1: Any, pen: Pen) -> None:
        self._shapes((x0, y0, x1, y1), [Path.MOVETO, Path.LINETO], pen)

    def rectangles(self, x0: Any, y0: Any, x1: Any, y1: Any, pen: Pen) -> None:
        codes = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY]
        self._shapes((x0, y0, x1, y0, x1, y1, x0, y1, x0, y0), codes, pen)

    def _shapes(self, coordinates: tuple[Any, ...], codes: list[Any], pen: Pen) -> None:
        corners = np.column_stack(np.broadcast_arrays(*coordinates))
        corners = corners[np.isfinite(corners).all(axis=1)]
        if len(corners) and (pen.width or pen.fill):
            path = Path(corners.reshape(-1, 2), np.tile(codes, len(corners)))
            context = self._context(pen)
            context.set_joinstyle("miter")
            self._renderer.draw_path(context, path, self._to_device, to_rgba(pen.fill) if pen.fill else None)

    def symbols(self, x: np.ndarray, y: np.ndarray, pen: Pen) -> None:
        points = np.column_stack([x, y])
        points = points[np.isfinite(points).all(axis=1)]
        if pen.symbol and len(points):
            hollow = pen.symbol in ("ring", "cross")
            context = self._context(Pen(pen.colour, min(pen.size / 5, 0.8) if hollow else 0.0))
            shape = Affine2D().scale(pen.size * self._unit)
            fill = to_rgba("#ffffff" if hollow else pen.colour)
            self._renderer.draw_markers(
                context, _SYMBOLS[pen.symbol], shape, Path(points), self._to_device, fill
            )

    def image(self, left: float, bottom: float, pixels: np.ndarray) -> None:
        """RGBA pixels at DPI, the bottom row first."""
        self._renderer.draw_image(self._context(Pen()), left * self._unit, bottom * self._unit, pixels)

    def text(self, block: Block, x: float, y: float, align: float = 0.5, *, upright: bool = True) -> None:
        """Sets the block with its middle at y, and that share of each line's width before x.

        Text that is not upright reads upwards, and is centred on x.
        """
        size = block.size
        for number, line in enumerate(block.lines):
            runs = runs_of(line)
            along = -align * size * sum(run.width for run in runs)
            baseline = block.height / 2 - (number + 0.5) * size * LEADING - 0.31 * size
            for run in runs:
                up = baseline + run.rise * size
                left, bottom = (x + along, y + up) if upright else (x - up, y + along)
                self._run(run.text, _font(run.face, size * run.scale), left, bottom, 0 if upright else 90)
                along += run.width * size

    def _run(self, text: str, font: FontProperties, x: float, y: float, angle: float) -> None:
        y *= self._unit
        if self._renderer.flipy():
            y = self._renderer.get_canvas_width_height()[1] - y
        self._renderer.draw_text(self._ink, x * self._unit, y, text, font, angle, ismath=False)
