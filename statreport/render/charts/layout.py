"""Where each panel and the text around it go, in points, from the measured widths of the labels."""

import math
from dataclasses import dataclass, replace

from statreport.paper.chart import Axis, Chart, Labels, Line, Panel
from statreport.render.charts.lettering import LEADING, Block, fitted, width_of
from statreport.render.charts.ticks import Scale, limits_of, round_ticks

POINTS_PER_MM = 72 / 25.4
TICK = 2.5
GAP = 2.0
LEADER = 9.0
LABEL_SIZE = 9.0
SMALL_SIZE = 7.5
_NAMES_SHARE = 0.42


@dataclass(frozen=True)
class Edge:
    """One axis as it is drawn."""

    scale: Scale
    ticks: tuple[tuple[float, Block], ...]
    label: Block
    tick_depth: float
    """How far out from the frame the ticks and their labels reach."""

    @property
    def depth(self) -> float:
        return self.tick_depth + (self.label.height + GAP if self.label.lines else 0)


@dataclass(frozen=True)
class Frame:
    panel: Panel
    x: Edge
    y: Edge
    title: Block
    names: tuple[Block, ...]
    """Of the panel's named lines."""
    y_label_depth: float
    """The same down a column of panels, so that their labels line up."""


def named_lines(panel: Panel) -> list[Line]:
    return [mark for mark in panel.marks if isinstance(mark, Line) and mark.name]


def top_depth(panel: Panel) -> float:
    return TICK + SMALL_SIZE * LEADING if panel.top else 0.0


def _named_columns(chart: Chart) -> int:
    named = (number for number, panel in enumerate(chart.panels) if panel.y.names and panel.y.ticks)
    return len({number % chart.columns for number in named})


def _edge(axis: Axis, scale: Scale, chart: Chart, *, across: bool) -> Edge:
    length, size = scale.end - scale.start, 6.5 if chart.matrix else 8.0
    ticks: list[tuple[float, Block]] = []
    if axis.ticks and axis.names:
        pitch = length / (len(axis.names) + 0.2)
        if across:
            space = (pitch - GAP, 3 * size * LEADING)
        else:
            space, size = (
                (_NAMES_SHARE * chart.width_mm * POINTS_PER_MM / _named_columns(chart), pitch),
                min(size, round(2 * pitch) / 2),
            )
        ticks = [(place, fitted(name, size, *space)) for place, name in enumerate(axis.names)]
    elif axis.ticks:
        found = round_ticks(scale, axis.kind, size, across=across, inside=chart.matrix)
        ticks = [(place, Block((text,), size)) for place, text in found]
    depth = max((TICK + GAP + (text.height - 1 if across else text.width) for _, text in ticks), default=0.0)
    return Edge(scale, tuple(ticks), fitted(axis.label, LABEL_SIZE, length, 2.5 * LABEL_SIZE), depth)


def _line_names(panel: Panel, width: float, height: float) -> tuple[Block, ...]:
    lines = named_lines(panel)
    return tuple(fitted(line.name, SMALL_SIZE, width, height / len(lines) - 2) for line in lines)


def _with_headroom(scale: Scale, panel: Panel, side: str) -> Scale:
    """The scale stretched to hold the labels that stand beyond the ends of bars."""
    length, high = scale.end - scale.start, scale.high
    for mark in panel.marks:
        if isinstance(mark, Labels) and mark.side == side:
            for at, text in zip(mark.x if side == "right" else mark.y, mark.texts, strict=True):
                room = 5 + (width_of(text, SMALL_SIZE) if side == "right" else SMALL_SIZE)
                high = max(high, scale.low + (at - scale.low) * length / max(length - room, length / 4))
    return replace(scale, high=high)


def _spans(
    before: list[float], after: list[float], length: float, gap: float, weights: tuple[float, ...] = ()
) -> list[tuple[float, float]]:
    """Stretches of a length, equal or by weight, each with its own margins."""
    weights = weights or (1.0,) * len(before)
    free = length - sum(before) - sum(after) - gap * (len(before) - 1)
    spans, reached = [], 0.0
    for first, last, weight in zip(before, after, weights, strict=True):
        each = max(free * weight / sum(weights), 8.0)
        spans.append((reached + first, reached + first + each))
        reached += first + each + last + gap
    return spans


def _overhang(edge: Edge) -> float:
    """How far the last tick label passes the right end of its axis."""
    return max((edge.scale.at(at) + text.width / 2 - edge.scale.end for at, text in edge.ticks), default=0.0)


def lay_out(chart: Chart, width: float, height: float) -> list[Frame]:
    """Margins depend on the labels and the labels on the room left, so this repeats until they suffice."""
    columns = chart.columns
    rows = math.ceil(len(chart.panels) / columns)
    gap = 2.5 if chart.matrix else 7.0
    least = 0.0 if chart.matrix else 1.0
    left, right = [least] * columns, [least] * columns
    above, below = [4.5 * least] * rows, [least] * rows
    limits = [(limits_of(panel, "x"), limits_of(panel, "y")) for panel in chart.panels]
    frames: list[Frame] = []
    for _ in range(6):
        across = _spans(left, right, width - 2, gap)
        down = _spans(above, below, height - 2, gap, chart.row_heights)
        before = (*left, *right, *above, *below)
        frames = []
        for number, (panel, (x_limits, y_limits)) in enumerate(zip(chart.panels, limits, strict=True)):
            row, column = divmod(number, columns)
            (x0, x1), (y1, y0) = across[column], (height - 1 - edge for edge in down[row])
            if chart.legend_beside:
                x1 = min(x1, x0 + y1 - y0)
            x = _edge(
                panel.x, _with_headroom(Scale(*x_limits, x0 + 1, x1 + 1), panel, "right"), chart, across=True
            )
            y = _edge(panel.y, _with_headroom(Scale(*y_limits, y0, y1), panel, "above"), chart, across=False)
            title = fitted(panel.title, LABEL_SIZE, x1 - x0, 2.5 * LABEL_SIZE)
            names = _line_names(panel, 0.36 * width / columns, y1 - y0)
            frames.append(Frame(panel, x, y, title, names, max(left[column], y.depth)))
            mirrored = replace(x, scale=replace(x.scale, low=x.scale.high, high=x.scale.low))
            left[column] = max(left[column], y.depth, _overhang(mirrored) - 0.5)
            right[column] = max(right[column], _overhang(x) - 0.5, *(LEADER + name.width for name in names))
            above[row] = max(above[row], top_depth(panel) + (title.height + GAP if title.lines else 0))
            below[row] = max(below[row], x.depth)
        if max(now - then for now, then in zip((*left, *right, *above, *below), before, strict=True)) < 0.5:
            break
    return frames
