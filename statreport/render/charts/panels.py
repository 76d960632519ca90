"""Draws one panel: its marks, its frame and its axes."""

from statreport.paper.chart import Cloud, Inscription, Labels, Line, Mark, Pen, Rectangles, Rule, Segments
from statreport.render.charts.canvas import Canvas
from statreport.render.charts.clouds import draw_cloud
from statreport.render.charts.labels import draw_labels, draw_line_names
from statreport.render.charts.layout import GAP, SMALL_SIZE, TICK, Frame, top_depth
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
    draw_line_names(canvas, frame)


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
            draw_labels(canvas, frame, mark)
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
            reached = place + block.width / 2 + 14
    if places:
        canvas.segments(places, top, places, top + TICK, _FRAME)
    middle = top + top_depth(frame.panel) + GAP + frame.title.height / 2
    canvas.text(frame.title, (x.start + x.end) / 2, middle)
