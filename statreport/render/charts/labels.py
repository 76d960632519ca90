"""The names of lines and the labels of points, kept clear of each other and of the marks."""

from itertools import product

import numpy as np

from statreport.paper.chart import Cloud, Labels, Line, Pen
from statreport.render.charts.canvas import Canvas
from statreport.render.charts.layout import LEADER, SMALL_SIZE, Frame, named_lines
from statreport.render.charts.lettering import Block

# Places for a label around its point, in its own widths and heights.
_RISES = (0, 0.3, -0.3, 0.6, -0.6, 1.3, -1.3, 2.2, -2.2, 3.2, -3.2)
_AROUND = np.array([*product((0, 0.25, -0.25), (0.7, -0.7)), *product((0.5, -0.5), _RISES)])


def _spread(wanted: list[float], heights: list[float], low: float, high: float) -> list[float]:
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


def draw_line_names(canvas: Canvas, frame: Frame) -> None:
    if not frame.names:
        return
    x, y = frame.x.scale, frame.y.scale
    ends = [(y.at(line.y[-1]), line) for line in named_lines(frame.panel)]
    named = sorted(zip(ends, frame.names, strict=True), key=lambda pair: pair[0][0])
    places = _spread(
        [end for (end, _), _ in named],
        [name.height + 2 * (len(name.lines) > 1) for _, name in named],
        y.start - 2,
        y.end + 2,
    )
    for ((end, line), name), place in zip(named, places, strict=True):
        across = np.array([x.at(line.x[-1]) + 1.5, x.end + 1, x.end + LEADER - 1.5])
        canvas.line(across, np.array([end, end, place]), Pen(line.pen.colour, 0.35))
        canvas.text(name, x.end + LEADER, place, 0)


def draw_labels(canvas: Canvas, frame: Frame, labels: Labels) -> None:
    points = np.column_stack([frame.x.scale(labels.x), frame.y.scale(labels.y)])
    blocks = [Block((text,), SMALL_SIZE) for text in labels.texts]
    if labels.side == "free":
        _draw_free_labels(canvas, frame, points, blocks)
        return
    for (x, y), block in zip(points.tolist(), blocks, strict=True):
        if labels.side == "above":
            canvas.text(block, x, y + 1 + block.height / 2)
        else:
            canvas.text(block, x + 3, y, 0)


def _ink(frame: Frame) -> np.ndarray:
    """The panel's dots, and points at short steps along its lines."""
    found = [np.empty((0, 2))]
    for mark in frame.panel.marks:
        if isinstance(mark, Cloud | Line):
            x, y = frame.x.scale(mark.x), frame.y.scale(mark.y)
            if isinstance(mark, Line) and mark.pen.width and len(x) > 1:
                along = np.append(0, np.nancumsum(np.hypot(np.diff(x), np.diff(y))))
                x, y = (np.interp(np.arange(0, along[-1], 2), along, values) for values in (x, y))
            found.append(np.column_stack([x, y]))
    return np.concatenate(found)


def _draw_free_labels(canvas: Canvas, frame: Frame, points: np.ndarray, blocks: list[Block]) -> None:
    x, y = frame.x.scale, frame.y.scale
    ink = _ink(frame)
    taken = [(point, np.full(2, 1.5)) for point in points]
    for number, (point, block) in enumerate(zip(points, blocks, strict=True)):
        half = np.array([block.width + 1, 0.85 * block.height]) / 2
        middles = point + _AROUND * (block.width + 5.6, block.height)
        near = ink[
            (np.abs(ink - point) < (block.width + 5, 4 * block.height)).all(axis=1)
            & (ink != point).any(axis=1)
        ]
        covered = (np.abs(near - middles[:, None]) < half + 0.7).all(axis=2).sum(axis=1)
        gaps = np.hypot(*np.maximum(np.abs(points - middles[:, None]) - half, 0).T)
        own, other = gaps[number], np.delete(gaps, number, axis=0).min(axis=0, initial=np.inf)
        outside = ((middles - half < (x.start, y.start)) | (middles + half > (x.end, y.end))).any(axis=1)
        clashes = sum((np.abs(middles - centre) < half + reach).all(axis=1) for centre, reach in taken)
        # A label that is nearer to another labelled point than to its own would be misread.
        cost = 1000 * (outside + clashes) + 8 * np.sqrt(covered) + 5 * np.maximum(own - other, 0) + own
        best = int(np.argmin(cost + np.abs(_AROUND[:, 1])))
        middle = middles[best]
        taken.append((middle, half))
        canvas.text(block, float(middle[0]), float(middle[1]))
        if own[best] > 5 or (_AROUND[best, 1] and other[best] < own[best] + 4):
            end = np.clip(point, middle - half, middle + half)
            canvas.segments(point[0], point[1], end[0], end[1], Pen("#707070", 0.3))
