"""Where an axis starts and ends, and the round values marked along it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Literal

import numpy as np

from statreport.paper.chart import Cloud, Labels, Line, Panel, Rule, Segments, Values
from statreport.paper.numbers import MINUS
from statreport.render.charts.lettering import width_of

Ticks = list[tuple[float, str]]

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_CALENDAR: tuple[tuple[Literal["D", "M", "Y"], tuple[int, ...]], ...] = (
    ("D", (1, 2, 7, 14)),
    ("M", (1, 2, 3, 6)),
    ("Y", (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)),
)


@dataclass(frozen=True)
class Scale:
    """The values from `low` to `high`, laid along the page from `start` to `end` points."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Values) -> np.ndarray:
        share = (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def at(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


def _coordinates(panel: Panel, side: Literal["x", "y"]) -> Iterator[Values]:
    for mark in panel.marks:
        if isinstance(mark, Line | Cloud | Labels):
            yield getattr(mark, side)
        elif isinstance(mark, Segments):
            yield from (getattr(mark, side + end) for end in "01")
        elif isinstance(mark, Rule) and mark.axis == side:
            yield (mark.at,)


def limits_of(panel: Panel, side: Literal["x", "y"]) -> tuple[float, float]:
    """The values at the left and right edges, or at the bottom and top."""
    axis = getattr(panel, side)
    if axis.names:
        ends = (-0.6, len(axis.names) - 0.4)
        return ends if side == "x" else (ends[1], ends[0])
    values = np.concatenate([(), *([axis.limits] if axis.limits else _coordinates(panel, side))])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    if axis.from_zero:
        return 0.0, high * 1.06 if high > 0 else 1.0
    if high - low <= 1e-14 * abs(high):
        room = 1.0 if axis.kind in ("whole", "date") and abs(high) < 1e9 else abs(high) / 10 or 1.0
    else:
        labelled = side == "y" and any(isinstance(mark, Labels) for mark in panel.marks)
        room = 0.0 if axis.limits else (0.12 if labelled else 0.045) * (high - low)
    return low - room, high + room


def _spelled(values: list[Decimal], kind: str) -> list[str]:
    if kind == "percent":
        return [f"{text}%" for text in _spelled([value.scaleb(2) for value in values], "number")]
    shown = [value.normalize() for value in values if value] or [Decimal(1)]
    power = max(value.adjusted() for value in shown)
    last = min(int(value.as_tuple().exponent) for value in shown)
    if power < -4 or (power > 5 and last > 2):
        ending = "×10" + str(power).translate(_RAISED)
        texts = [f"{value.scaleb(-power):.{power - last}f}{ending}" if value else "0" for value in values]
    else:
        # Four digits go without a comma, as years must.
        texts = [f"{value:{',' if power > 3 else ''}.{max(-last, 0)}f}" for value in values]
    return [text.replace("-", MINUS) for text in texts]


def _round_numbers(low: float, high: float, kind: str) -> Iterator[Ticks]:
    """Ever sparser sets of ticks, at steps of 1, 2 and 5 times a power of ten."""
    first = math.floor(math.log10((high - low) / 12))
    if kind == "whole":
        first = max(first, 0)
    for power in range(first, first + 3):
        for step in (Decimal(digit).scaleb(power) for digit in (1, 2, 5)):
            start, stop = math.ceil(low / float(step) - 1e-9), math.floor(high / float(step) + 1e-9)
            if stop - start < 13:
                values = [count * step for count in range(start, stop + 1)]
                yield list(zip(map(float, values), _spelled(values, kind), strict=True))


def _round_dates(low: float, high: float) -> Iterator[Ticks]:
    ends = np.array([math.floor(low), math.ceil(high)], dtype="datetime64[D]")
    for unit, steps in _CALENDAR:
        start, stop = ends.astype(f"datetime64[{unit}]").astype(int).tolist()
        for step in steps:
            if (stop - start) / step < 13:
                first = start - (start + (1970 if unit == "Y" else 0)) % step
                dates = np.arange(first, stop + 1, step).astype(f"datetime64[{unit}]")
                days = dates.astype("datetime64[D]").astype(float).tolist()
                yield [(day, str(date)) for day, date in zip(days, dates, strict=True) if low <= day <= high]


def round_ticks(scale: Scale, kind: str, size: float, *, across: bool, inside: bool = False) -> Ticks:
    """As many ticks as read comfortably. With `inside`, no label passes the ends of the axis."""
    length = scale.end - scale.start
    comfortable = min(length / (4.5 if inside else 6.2), 30 if across else 18)
    if kind == "whole" and scale.high - scale.low < 11 and not inside:
        comfortable = min(comfortable, 9 if across else 14)

    def half(text: str) -> float:
        return (width_of(text, size) if across else size) / 2

    def apart(ticks: Ticks, least: float) -> bool:
        return all(
            scale.at(b) - scale.at(a) >= max(half(first) + half(second) + 0.55 * size, least)
            for (a, first), (b, second) in pairwise(ticks)
        )

    low, high = scale.low, scale.high
    denser: Ticks = []
    for ticks in _round_dates(low, high) if kind == "date" else _round_numbers(low, high, kind):
        if inside:
            reach = length / 2 - (0.5 if across else -1)
            ticks = [t for t in ticks if abs(scale.at(t[0]) - scale.start - length / 2) + half(t[1]) <= reach]
        if len(ticks) < 2:
            # One tick gives no scale, so fall back on the last denser set, thinned until it fits.
            thinned = (denser[::step] for step in range(1, len(denser) + 1))
            return next((some for some in thinned if apart(some, 0)), ticks)
        if apart(ticks, comfortable):
            return ticks
        denser = ticks
    return denser[:1]
