"""Scatter plots, darker where dots overlap, and as an image when vectors would be slow to print."""

import numpy as np

from statreport.paper.chart import Pen
from statreport.render.charts.canvas import DPI, Canvas

_INK = (14, 62, 104)
_MOST_VECTORS = 150
# With at most 16 shades matplotlib writes four bits a pixel.
_SHADES = 16


def draw_cloud(canvas: Canvas, x: np.ndarray, y: np.ndarray, side: float) -> None:
    """Dots at x and y in points, sized for their number and for a panel whose shorter side is given."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    diameter = float(np.clip(3.2 * (side / max(len(x), 1)) ** 0.22 * (side / 130) ** 0.3, 1.0, 3.2))
    if len(x) <= _MOST_VECTORS:
        canvas.symbols(x, y, Pen("#" + bytes(_INK).hex() + "b0", symbol="circle", size=diameter))
        return
    unit = DPI / 72
    reach = round(diameter * unit / 2 - 0.4)
    columns, rows = (x * unit).astype(np.intp), (y * unit).astype(np.intp)
    left, bottom = columns.min() - reach, rows.min() - reach
    width, height = columns.max() + reach + 1 - left, rows.max() + reach + 1 - bottom
    up, across = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    dot = (up * width + across)[up**2 + across**2 <= (reach + 0.45) ** 2]
    centres = (rows - bottom) * width + (columns - left)
    overlaps = np.bincount((centres[:, None] + dot).ravel(), minlength=width * height)
    pixels = _shades(int(overlaps.max())).take(overlaps).view(np.uint8).reshape(height, width, 4)
    canvas.image(left / unit, bottom / unit, pixels)


def _shades(most: int) -> np.ndarray:
    """The colour of a pixel under 0 to `most` dots. One dot alone is dark enough to print."""
    depth = np.log(np.arange(1, most + 1)) / np.log(max(most, 6))
    cover = np.concatenate([[0], np.round((0.42 + 0.58 * depth) * (_SHADES - 1)) / (_SHADES - 1)])
    colours = 255 + cover[:, None] * (np.array([*_INK, 255]) - 255)
    return colours.round().astype(np.uint8).view(np.uint32).ravel()
