"""Box plots of the numeric variables by one factor."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from statreport.paper.chart import Axis, Chart, Line, Mark, Panel, Pen, Rectangles, Segments
from statreport.paper.document import Figure
from statreport.paper.figures.distributions import MOST_LEVELS
from statreport.paper.figures.pens import BAR, TALLEST_MM, TEXT_WIDTH_MM, grid_columns, length_mm
from statreport.paper.figures.sampling import sample_rows, visible_points
from statreport.paper.figures.variables import axis_of, closest, closest_note, finite, values_of, varying
from statreport.paper.figures.voice import Voice
from statreport.study.describe import as_factor

if TYPE_CHECKING:
    from statreport.study.outcome import Study

MOST_VARIABLES = 12
_WHISKER = Pen(BAR.colour, 0.6)
_MEDIAN = Pen(BAR.colour, 1.4)
_OUTLIER = Pen(BAR.colour, 0, symbol="circle", size=1.6)


@dataclass(frozen=True)
class Box:
    stats: tuple[float, ...]
    """The lower whisker, lower hinge, median, upper hinge and upper whisker."""
    outliers: np.ndarray


def box_of(values: np.ndarray) -> Box:
    """As in R's boxplot, the box runs between Tukey's hinges, which are not quite the quartiles."""
    ordered = np.sort(finite(values))
    if not ordered.size:
        return Box((math.nan,) * 5, ordered)

    def median(part: np.ndarray) -> float:
        return float(part[(len(part) - 1) // 2] + part[len(part) // 2]) / 2

    half = (len(ordered) + 1) // 2
    lower, upper = median(ordered[:half]), median(ordered[-half:])
    start = np.searchsorted(ordered, lower - 1.5 * (upper - lower), side="left")
    stop = np.searchsorted(ordered, upper + 1.5 * (upper - lower), side="right")
    stats = (float(ordered[start]), lower, median(ordered), upper, float(ordered[stop - 1]))
    return Box(stats, np.concatenate([ordered[:start], ordered[stop:]]))


def _box_marks(boxes: list[Box], *, upright: bool) -> tuple[Mark, ...]:
    low, lower, middle, upper, high = np.array([box.stats for box in boxes]).T
    places = np.arange(len(boxes), dtype=float)
    outliers = [box.outliers[visible_points(150, box.outliers)] for box in boxes]
    beyond = (np.repeat(places, [len(some) for some in outliers]), np.concatenate(outliers))
    shapes = (
        Segments(places, low, places, high, _WHISKER),
        *(Segments(places - 0.14, end, places + 0.14, end, _WHISKER) for end in (low, high)),
        Rectangles(places - 0.32, lower, places + 0.32, upper, BAR),
        Segments(places - 0.32, middle, places + 0.32, middle, _MEDIAN),
    )
    if upright:
        return (*shapes, Line(*beyond, _OUTLIER))
    turned = (replace(shape, x0=shape.y0, y0=shape.x0, x1=shape.y1, y1=shape.x1) for shape in shapes)
    return (*turned, Line(beyond[1], beyond[0], _OUTLIER))


def grouping_variable(study: Study) -> str | None:
    """The one that the config names, or a response with two values, or else the first small factor."""
    description = study.description
    factors = [name for name, counts in description.counts.items() if len(counts) > 1]
    binary = [
        name
        for name in description.responses
        if name in factors
        or (name in description.modes and description.numeric.loc[name, ["min", "max"]].tolist() == [0, 1])
    ]
    asked = [name for name in factors if name == study.project.config.extras.by]
    small = [name for name in factors if len(description.counts[name]) <= 12]
    return next(iter([*asked, *binary, *small, *factors]), None)


def box_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    by = grouping_variable(study)
    if by is None:
        return
    sample = sample_rows(len(study.data.frame), ())
    # A variable with two values has no spread for a box to show.
    every = [name for name in varying(study) if len(np.unique(finite(values_of(study, name)[sample]))) > 2]
    if not every:
        return
    column = study.data.frame[by]
    factor = as_factor(column if by in study.description.counts else column.astype("Int8")).cat
    codes = factor.codes.to_numpy()
    sizes = np.bincount(codes[codes >= 0])
    kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_LEVELS])
    levels = tuple(str(factor.categories[code]) for code in kept)
    groups = [np.flatnonzero(codes == code) for code in kept]

    longest = max(map(length_mm, levels))
    upright = len(levels) * (longest + 1.5) < 29 or len(levels) * max(longest + 2, 7) < 110 / len(every) - 5
    pitch = 6.0 if len(levels) < 6 else 3.8 if longest < 66 else 5.6
    row_height = (37.0 if len(every) > 4 else 42.0) if upright else 13 + (len(levels) + 0.2) * pitch
    most_columns = 4 if longest < 30 else 3
    names = closest(study, every, min(MOST_VARIABLES, most_columns * max(int(TALLEST_MM / row_height), 1)))
    columns = grid_columns(len(names), most_columns)
    panels = []
    for number, name in enumerate(names):
        values = values_of(study, name)
        marks = _box_marks([box_of(values[group]) for group in groups], upright=upright)
        measure = axis_of(study, name, values[sample])
        if upright:
            axes = (
                Axis(voice.naming.variable(by) if number >= len(names) - columns else "", names=levels),
                measure,
            )
        else:
            axes = measure, Axis(names=levels, ticks=number % columns == 0)
        title = voice.naming.axis(name)
        if upright and len(names) == 1:
            axes, title = (axes[0], replace(measure, label=title)), ""
        panels.append(Panel(marks, *axes, title))
    each = max(45.0, 14 + len(levels) * max(longest + 2, 7)) if upright else 45 + longest / columns
    width = min(TEXT_WIDTH_MM, 30 + each * columns)
    row_height += 3.6 * any(length_mm(panel.title) > 0.6 * width / columns for panel in panels)
    height = min(TALLEST_MM, row_height * math.ceil(len(panels) / columns) + 3 * upright)

    notes = [voice.note("boxes.note")]
    if len(every) > len(names):
        notes.append(closest_note(study, voice, names))
    elif len(every) < len(study.description.numeric.index.difference([by])) + len(study.description.dates):
        notes.append(voice.note("boxes.left_out"))
    if len(sizes) > len(levels):
        notes.append(voice.note("boxes.commonest", shown=len(levels), count=len(sizes)))
    yield voice.figure(
        "fig-boxes",
        "boxes.caption",
        Chart(tuple(panels), width, height, columns),
        notes,
        names=lambda naming: [*map(naming.variable, names)],
        by=lambda naming: naming.variable(by),
    )
