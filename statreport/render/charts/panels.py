"""Draws one panel: its marks, its frame and axes, and the labels that must keep clear of each other."""

from itertools import product

import numpy as np

from statreport.paper.chart import Cloud, Inscription, Labels, Line, Mark, Pen, Rectangles, Rule, Segments
from statreport.render.charts.canvas import Canvas
from statreport.render.charts.clouds import draw_cloud
from statreport.render.charts.layout import GAP, LEADER, SMALL_SIZE, TICK, Frame, named_lines, top_depth
from statreport.render.charts.lettering import Block, fitted

_FRAME = Pen("#404040", 0.5)


def draw_panel(canvas: Canvas, frame: Frame) -> None:
    x, y = frame.x.scale, frame.y.scale
    if frame.panel.tint:
        canvas.rectangles(x.start, y.start, x.end, y.end, Pen(width=0, fill=frame.panel.tint))
    # A cloud's image is opaque, so it goes under everything else.
    for mark in sorted(frame.panel.marks, key=lambda mark: not isinstance(mark, Cloud)):
        _draw_mark(canvas, frame, mark)
    canvas.rectangles(x.start, y.start, x.end, y.end, _FRAME)
    _draw_axes(canvas, frame)
    _draw_top(canvas, frame)
    _draw_line_names(canvas, frame)


def _draw_mark(canvas: Canvas, frame: Frame, mark: Mark) -> None:
    x, y = frame.x.scale, frame.y.scale
    width, height = x.end - x.start, y.end - y.start
    match mark:
        case Line():
            canvas.line(x(mark.x), y(mark.y), mark.pen)
            if mark.pen.symbol:
                canvas.symbols(x(mark.x), y(mark.y), mark.pen)
        case Rectangles():
            canvas.rectangles(x(mark.x0), y(mark.y0), x(mark.x1), y(mark.y1), mark.pen)
        case Segments():
            canvas.segments(x(mark.x0), y(mark.y0), x(mark.x1), y(mark.y1), mark.pen)
        case Cloud():
            draw_cloud(canvas, x(mark.x), y(mark.y), min(width, height))
        case Rule(axis="x"):
            canvas.segments(x.at(mark.at), y.start, x.at(mark.at), y.end, mark.pen)
        case Rule():
            canvas.segments(x.start, y.at(mark.at), x.end, y.at(mark.at), mark.pen)
        case Labels():
            _draw_labels(canvas, frame, mark)
        case Inscription(band=(low, high)):
            block = fitted(mark.text, mark.size, width - 3, (high - low) * height - 1)
            canvas.text(block, x.start + width / 2, y.start + height * (low + high) / 2)


def _draw_axes(canvas: Canvas, frame: Frame) -> None:
    x, y = frame.x.scale, frame.y.scale
    if frame.x.ticks:
        places = x(tuple(at for at, _ in frame.x.ticks))
        canvas.segments(places, y.start, places, y.start - TICK, _FRAME)
        for place, (_, text) in zip(places.tolist(), frame.x.ticks, strict=True):
            canvas.text(text, place, y.start - TICK - 1 - text.height / 2)
    if frame.y.ticks:
        places = y(tuple(at for at, _ in frame.y.ticks))
        canvas.segments(x.start, places, x.start - TICK, places, _FRAME)
        for place, (_, text) in zip(places.tolist(), frame.y.ticks, strict=True):
            canvas.text(text, x.start - TICK - GAP, place, 1)
    canvas.text(frame.x.label, (x.start + x.end) / 2, y.start - frame.x.depth + frame.x.label.height / 2)
    left = x.start - frame.y_label_depth + frame.y.label.height / 2
    canvas.text(frame.y.label, left, (y.start + y.end) / 2, upright=False)


def _draw_top(canvas: Canvas, frame: Frame) -> None:
    x, top = frame.x.scale, frame.y.scale.end
    places, reached = [], x.start - 2
    for at, text in sorted(frame.panel.top):
        block, place = Block((text,), SMALL_SIZE), x.at(at)
        if reached <= place - block.width / 2 and place + block.width / 2 <= x.end + 1:
            canvas.text(block, place, top + TICK + block.height / 2)
            places.append(place)
            reached = place + block.width / 2 + 8
    if places:
        canvas.segments(places, top, places, top + TICK, _FRAME)
    middle = top + top_depth(frame.panel) + GAP + frame.title.height / 2
    canvas.text(frame.title, (x.start + x.end) / 2, middle)


def spread(wanted: list[float], heights: list[float], low: float, high: float) -> list[float]:
    """Middles for labels in rising order, each as near its wanted place as it can be without overlap."""
    offsets = np.cumsum(heights) - np.array(heights) / 2
    # With the heights below each label taken out, this is an isotonic regression: pool adjacent violators.
    pools: list[list[float]] = []
    for value in (np.array(wanted) - offsets).tolist():
        pools.append([value])
        while len(pools) > 1 and sum(pools[-2]) / len(pools[-2]) > sum(pools[-1]) / len(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    bases = [sum(pool) / len(pool) for pool in pools for _ in pool]
    return list(np.clip(bases, low, high - sum(heights)) + offsets)


def _draw_line_names(canvas: Canvas, frame: Frame) -> None:
    if not frame.names:
        return
    x, y = frame.x.scale, frame.y.scale
    ends = [(y.at(line.y[-1]), line) for line in named_lines(frame.panel)]
    named = sorted(zip(ends, frame.names, strict=True), key=lambda pair: pair[0][0])
    places = spread(
        [end for (end, _), _ in named], [name.height for _, name in named], y.start - 2, y.end + 2
    )
    for ((end, line), name), place in zip(named, places, strict=True):
        across = np.array([x.at(line.x[-1]) + 1.5, x.end + 1, x.end + LEADER - 1.5])
        canvas.line(across, np.array([end, end, place]), Pen(line.pen.colour, 0.35))
        canvas.text(name, x.end + LEADER, place, 0)


def _draw_labels(canvas: Canvas, frame: Frame, labels: Labels) -> None:
    x, y = frame.x.scale, frame.y.scale
    points = list(zip(x(labels.x).tolist(), y(labels.y).tolist(), strict=True))
    taken = [(across, up, 3.0, 3.0) for across, up in points]
    for (across, up), text in zip(points, labels.texts, strict=True):
        block = Block((text,), SMALL_SIZE)
        if labels.side == "above":
            canvas.text(block, across, up + 1 + block.height / 2)
        elif labels.side == "right":
            canvas.text(block, across + 3, up, 0)
        elif np.isfinite(across + up):
            left, middle = _free_place(frame, block, across, up, taken)
            taken.append((left, middle, block.width, block.height))
            canvas.text(block, left, middle)
            if abs(middle - up) > block.height:
                near = left - np.sign(left - across) * (block.width / 2 + 0.5)
                canvas.segments(across, up, near, middle, Pen("#707070", 0.3))


def _free_place(
    frame: Frame, block: Block, across: float, up: float, taken: list[tuple[float, float, float, float]]
) -> tuple[float, float]:
    """The nearest middle for a label that is inside the frame and off the boxes taken."""
    x, y = frame.x.scale, frame.y.scale
    width, height = block.width, block.height
    for rise, side in product((0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2, 3, -3, 4, -4), (1, -1)):
        centre, middle = across + side * (width / 2 + 2.8), up + rise * height
        inside = x.start + 1 <= centre - width / 2 and centre + width / 2 <= x.end - 1
        if (inside and y.start <= middle - height / 2 and middle + height / 2 <= y.end) and all(
            abs(centre - a) >= (width + w) / 2 + 1 or abs(middle - b) >= (height + h) / 2 - 0.5
            for a, b, w, h in taken
        ):
            return centre, middle
    return across, up
