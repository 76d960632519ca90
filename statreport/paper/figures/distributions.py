"""Bar charts of the factors, and the distribution of each response."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from statreport.paper.chart import Axis, Chart, Labels, Panel, Rectangles, Rule
from statreport.paper.document import Figure
from statreport.paper.figures.pens import (
    ALTERNATIVE,
    BAR,
    CHOSEN,
    TALLEST_MM,
    TEXT_WIDTH_MM,
    grid_columns,
    length_mm,
)
from statreport.paper.figures.variables import axis_of, finite, values_of
from statreport.paper.figures.voice import Voice, in_batches, numbered

if TYPE_CHECKING:
    import pandas as pd

    from statreport.study.outcome import Study

MOST_FACTORS = 12
MOST_LEVELS = 40


@dataclass(frozen=True)
class _Bars:
    label: str
    names: tuple[str, ...]
    counts: tuple[float, ...]

    @property
    def longest_mm(self) -> float:
        return max(map(length_mm, self.names))

    def stands_in(self, width_mm: float) -> bool:
        """Whether the names and shares fit side by side, under upright bars."""
        return len(self.names) * (max(self.longest_mm, 7) + 2) < width_mm - 16


def _bars(voice: Voice, name: str, counts: pd.Series, most: int) -> _Bars:
    """The levels in their own order, the rarest pooled if there are too many."""
    names, sizes = [str(level) for level in counts.index], counts.to_numpy(dtype=float)
    if len(names) > most:
        kept = np.sort(np.argsort(-sizes, kind="stable")[: most - 1])
        names = [*(names[i] for i in kept), voice.text("factors.others", count=len(names) - len(kept))]
        sizes = np.append(sizes[kept], sizes.sum() - sizes[kept].sum())
    return _Bars(voice.naming.axis(name), tuple(names), tuple(sizes.tolist()))


def _share(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def _bar_panel(bars: _Bars, count_label: str, *, upright: bool) -> Panel:
    places, counts = np.arange(len(bars.names), dtype=float), np.array(bars.counts)
    shares = tuple(map(_share, counts / counts.sum()))
    count_axis = Axis(count_label, kind="whole", from_zero=True)
    if upright:
        marks = (
            Rectangles(places - 0.32, 0 * counts, places + 0.32, counts, BAR),
            Labels(places, counts, shares, "above"),
        )
        return Panel(marks, Axis(bars.label, names=bars.names), count_axis)
    marks = (
        Rectangles(0 * counts, places - 0.34, counts, places + 0.34, BAR),
        Labels(counts, places, shares, "right"),
    )
    return Panel(marks, count_axis, Axis(names=bars.names), bars.label)


def _bar_chart(factors: list[_Bars], count_label: str) -> Chart:
    width = min(TEXT_WIDTH_MM, 85.0 * len(factors))
    if len(factors) <= 3 and all(bars.stands_in(width / len(factors)) for bars in factors):
        labels = [count_label, "", ""]
        panels = [_bar_panel(bars, label, upright=True) for bars, label in zip(factors, labels, strict=False)]
        return Chart(tuple(panels), width, 46, len(factors))
    # Neighbours share a height, so those with like numbers of levels go together.
    factors = sorted(factors, key=lambda bars: len(bars.names))
    longest = max(bars.longest_mm for bars in factors)
    columns = grid_columns(len(factors), 3 if longest < 21 else 2)
    pitch = 3.5 if longest < 66 / columns else 5.6
    rows = [factors[start : start + columns] for start in range(0, len(factors), columns)]
    heights = tuple(pitch * (len(row[-1].names) + 0.2) for row in rows)
    titles = sum(3.6 for row in rows if max(length_mm(bars.label) for bars in row) > 90 / columns)
    panels = [
        _bar_panel(bars, count_label if number >= len(factors) - columns else "", upright=False)
        for number, bars in enumerate(factors)
    ]
    width = min(TEXT_WIDTH_MM, (95 + longest) * columns)
    return Chart(tuple(panels), width, sum(heights) + 11.5 * len(rows) + titles + 3, columns, heights)


def factor_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    description = study.description
    every = [
        name
        for name, counts in description.counts.items()
        if name not in description.responses and len(counts)
    ]
    names = every[:MOST_FACTORS]
    if not names:
        return
    for most in (MOST_LEVELS, 30, 20, 12, 8, 6, 4, 3):
        factors = [_bars(voice, name, description.counts[name], most) for name in names]
        chart = _bar_chart(factors, voice.text("rows"))
        if chart.height_mm <= TALLEST_MM:
            break
    notes = [voice.note("factors.missing")] if any(description.missing[name] for name in names) else []
    if any(len(description.counts[name]) > most for name in names):
        notes.append(voice.note("factors.pooled", count=most - 1))
    if len(every) > len(names):
        notes.append(voice.note("factors.first", shown=len(names), count=len(every)))
    yield voice.figure(
        "fig-factors", "factors.caption", chart, notes, names=lambda naming: [*map(naming.variable, names)]
    )


def histogram(values: np.ndarray, *, whole: bool, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges of at most about `most` bins of a round width, and how many of the values are in each."""
    low, high = float(values.min()), float(values.max())
    if not whole or high - low > min(most, 2 * len(values)):
        most = min(most, max(8, int(2 * math.sqrt(len(values)))))
    rough = max((high - low) / most, 1.0 if whole else 1e-13 * abs(high)) or 1.0
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= rough)
    # The nudge keeps a value such as 0.3 in the bin that starts there.
    first = math.floor(low / step + 1e-9)
    counts = np.zeros(math.floor(high / step + 1e-9) - first + 1)
    for start in range(0, len(values), 1 << 18):
        bins = np.floor(values[start : start + (1 << 18)] / step + 1e-9) - first
        counts += np.bincount(bins.astype(np.intp), minlength=len(counts))
    return (first + np.arange(len(counts) + 1)) * step - (0.5 if whole and step == 1 else 0), counts


def _response_panel(study: Study, voice: Voice, name: str) -> Panel:
    rows = voice.text("rows")
    if name in study.description.counts:
        bars = _bars(voice, name, study.description.counts[name], 12)
        return _bar_panel(bars, rows, upright=bars.stands_in(80))
    values = finite(values_of(study, name))
    axis = axis_of(study, name, values, voice.naming.axis(name))
    whole = axis.kind == "whole"
    edges, counts = histogram(values, whole=whole, most=70)
    if whole and edges.tolist() == [-0.5, 0.5, 1.5]:
        return _bar_panel(_Bars(axis.label, ("0", "1"), tuple(counts.tolist())), rows, upright=True)
    filled = counts > 0
    panel = Panel(
        (Rectangles(edges[:-1][filled], 0 * counts[filled], edges[1:][filled], counts[filled], BAR),),
        axis,
        Axis(rows, kind="whole", from_zero=True),
    )
    if name not in study.description.numeric.index:
        return panel
    mean, median = map(float, study.description.numeric.loc[name, ["mean", "median"]])
    return replace(panel, marks=(*panel.marks, Rule("x", mean, CHOSEN), Rule("x", median, ALTERNATIVE)))


def _response_figure(study: Study, voice: Voice, key: str, names: list[str]) -> Figure:
    panels = tuple(_response_panel(study, voice, name) for name in names)
    columns = grid_columns(len(panels), 2 if any(panel.y.names for panel in panels) else 3)
    ruled = any(isinstance(mark, Rule) for panel in panels for mark in panel.marks)
    legend = ((voice.text("response.mean"), CHOSEN), (voice.text("response.median"), ALTERNATIVE))
    width = TEXT_WIDTH_MM if columns > 1 else 85 if panels[0].x.names else 120
    height = max(46, *(14 + 3.6 * len(panel.y.names) for panel in panels)) * math.ceil(len(panels) / columns)
    chart = Chart(panels, width, height + 5 * ruled, columns, legend=legend if ruled else ())
    missing = any(study.description.missing[name] for name in names)
    notes = [voice.note("response.missing")] if missing else []
    return voice.figure(
        key, "response.caption", chart, notes, names=lambda naming: [*map(naming.variable, names)]
    )


def response_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    for number, names in enumerate(in_batches(study.description.responses, 6)):
        yield _response_figure(study, voice, numbered("fig-response", number), list(names))
