"""The pairwise matrix: scatter plots below the diagonal, histograms on it, and correlations above."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from statreport.paper.chart import Axis, Chart, Cloud, Inscription, Panel, Rectangles
from statreport.paper.document import Figure, Number
from statreport.paper.figures.distributions import histogram
from statreport.paper.figures.pens import BAR, TEXT_WIDTH_MM, length_mm
from statreport.paper.figures.sampling import MOST_POINTS, sample_rows
from statreport.paper.figures.variables import axis_of, closest, closest_note, finite, values_of, varying
from statreport.paper.figures.voice import Voice
from statreport.paper.numbers import spell

if TYPE_CHECKING:
    from statreport.study.outcome import Study

MOST_VARIABLES = 8
_ASPECT = 0.75
_BARE = Axis(ticks=False)


def _correlation(study: Study, first: str, second: str) -> float:
    known = study.description.correlations
    if first in known.index and second in known.index:
        return float(known.at[first, second])
    return float(pd.DataFrame({name: values_of(study, name) for name in (first, second)}).corr().iat[0, 1])


def _correlation_panel(correlation: float) -> Panel:
    strength = 0.0 if math.isnan(correlation) else abs(correlation)
    full = (240, 178, 128) if correlation < 0 else (150, 192, 224)
    tint = bytes(round(255 + strength**2 * (channel - 255)) for channel in full)
    return Panel((Inscription(spell(Number(correlation, 2))[0], 9.5),), _BARE, _BARE, tint=f"#{tint.hex()}")


def _diagonal_panel(values: np.ndarray, label: str, x: Axis, cell_mm: float) -> Panel:
    lines = math.ceil(length_mm(label) / (cell_mm - 1))
    label_share = min(0.95, (1.9 + 2.7 * lines) / (_ASPECT * cell_mm))
    edges, counts = histogram(finite(values), whole=x.kind == "whole", most=30)
    edges = np.clip(edges, *(x.limits or (None, None)))
    heights = counts / counts.max() * (1 - label_share)
    bars = Rectangles(edges[:-1], 0 * heights, edges[1:], heights, replace(BAR, width=0, fill="#7fa9cb"))
    return Panel((bars, Inscription(label, 8, (1 - label_share, 0.97))), x, Axis(limits=(0, 1), ticks=False))


def _matrix(study: Study, voice: Voice, sample: dict[str, np.ndarray]) -> Chart:
    names, count = list(sample), len(sample)
    side = min(TEXT_WIDTH_MM, 30 + 21.0 * count)
    cell = (side - 10) / count - 1
    labels = [voice.naming.variable(name) for name in names]
    axes = []
    for name, values in sample.items():
        low, high = float(finite(values).min()), float(finite(values).max())
        room = 0.07 * (high - low)
        axes.append(replace(axis_of(study, name, values), limits=(low - room, high + room)))
    panels = []
    for row, column in np.ndindex(count, count):
        x, y = replace(axes[column], ticks=row == count - 1), replace(axes[row], ticks=column == 0)
        if row > column:
            panels.append(Panel((Cloud(sample[names[column]], sample[names[row]]),), x, y))
        elif row == column:
            panels.append(_diagonal_panel(values_of(study, names[row]), labels[row], x, cell))
        else:
            panels.append(_correlation_panel(_correlation(study, names[row], names[column])))
    return Chart(tuple(panels), side, _ASPECT * side, count, matrix=True)


def pair_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    description, count = study.description, len(study.data.frame)
    every = varying(study)
    names = closest(study, every, MOST_VARIABLES)
    if len(names) < 2:
        return
    rows = sample_rows(count, (values_of(study, name) for name in names))
    sample = {name: values_of(study, name)[rows] for name in names}
    if len(names) == 2:
        across, up = sorted(names, key=lambda name: name in description.responses)
        x, y = (axis_of(study, name, sample[name], voice.naming.axis(name)) for name in (across, up))
        chart = Chart((Panel((Cloud(sample[across], sample[up]),), x, y),), 105, 62)
        caption = "pairs.caption_two"
        notes = [voice.note("pairs.two", correlation=_correlation(study, across, up))]
        names = [up, across]
    else:
        chart, caption, notes = _matrix(study, voice, sample), "pairs.caption", [voice.note("pairs.note")]
    if len(every) > len(names):
        notes.append(closest_note(study, voice, names))
    if len(every) < len(description.numeric) + len(description.dates):
        notes.append(voice.note("pairs.constant"))
    if any(description.missing[name] for name in names):
        notes.append(voice.note("pairs.missing"))
    if count > MOST_POINTS:
        notes += [voice.note("sampled", shown=MOST_POINTS, count=count), voice.note("pairs.all_rows")]
    yield voice.figure(
        "fig-pairs", caption, chart, notes, names=lambda naming: [*map(naming.variable, names)]
    )
