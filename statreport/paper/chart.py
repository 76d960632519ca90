"""A figure as panels of marks: numbers in the data's own units and plain text, not yet drawn."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    import numpy as np

Values: TypeAlias = "np.ndarray | tuple[float, ...]"
Dash = Literal["solid", "dashed", "dotted", "dashdot"]
Symbol = Literal["circle", "square", "triangle", "diamond", "ring", "cross"]


@dataclass(frozen=True)
class Pen:
    colour: str = "#000000"
    width: float = 0.9
    """Of lines, in points; 0 for none."""
    dash: Dash = "solid"
    symbol: Symbol | None = None
    size: float = 3.4
    """Of symbols, in points."""
    fill: str | None = None


@dataclass(frozen=True)
class Line:
    """Points joined in order and marked with the pen's symbol. NaN breaks the line."""

    x: Values
    y: Values
    pen: Pen
    name: str = ""
    """Written in the right margin, level with the last point."""


@dataclass(frozen=True)
class Segments:
    x0: Values
    y0: Values
    x1: Values
    y1: Values
    pen: Pen


@dataclass(frozen=True)
class Rectangles(Segments):
    """Each by two opposite corners."""


@dataclass(frozen=True)
class Cloud:
    """A scatter plot: translucent dots, drawn as an image when there are many."""

    x: Values
    y: Values


@dataclass(frozen=True)
class Rule:
    """A line across the whole panel, at a value of one axis."""

    axis: Literal["x", "y"]
    at: float
    pen: Pen


@dataclass(frozen=True)
class Labels:
    x: Values
    y: Values
    texts: tuple[str, ...]
    side: Literal["above", "right", "free"] = "free"
    """A "free" label goes on whichever side of its point has room."""


@dataclass(frozen=True)
class Inscription:
    """Text centred across the panel, and wrapped to fit a band of its height."""

    text: str
    size: float = 8.5
    band: tuple[float, float] = (0.0, 1.0)


Mark = Line | Segments | Rectangles | Cloud | Rule | Labels | Inscription


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None
    """By default, those of the marks with a little room."""
    kind: Literal["number", "whole", "percent", "date"] = "number"
    """A percent is held as a share, and a date as days since 1970."""
    names: tuple[str, ...] = ()
    """Categories, at 0, 1, 2 and so on from the left or from the top."""
    ticks: bool = True
    from_zero: bool = False


@dataclass(frozen=True)
class Panel:
    marks: tuple[Mark, ...]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    top: tuple[tuple[float, str], ...] = ()
    """Labels for places along the top edge. Those that would touch are left out."""
    tint: str | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    panels: tuple[Panel, ...]
    """Row by row."""
    width_mm: float
    height_mm: float
    columns: int = 1
    row_heights: tuple[float, ...] = ()
    """Relative to each other; equal by default."""
    legend: tuple[tuple[str, Pen], ...] = ()
    legend_beside: bool = False
    """To the right of square panels, where it is otherwise above them."""
    matrix: bool = False
    """The panels nearly touch, and have smaller type."""

    @cached_property
    def digest(self) -> str:
        """The same for charts of the same content, in any process."""
        digest = hashlib.sha256()
        for part in _parts(self):
            digest.update(part)
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chart) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)


def _parts(value: object) -> Iterator[bytes]:
    if isinstance(value, tuple):
        yield b"(%d" % len(value)
        for item in value:
            yield from _parts(item)
    elif is_dataclass(value):
        yield type(value).__name__.encode()
        yield from _parts(tuple(getattr(value, name) for name in value.__dataclass_fields__))
    elif hasattr(value, "dtype") and hasattr(value, "tobytes"):
        content = value.tobytes()
        yield f"[{value.dtype.str}{len(content)}:".encode() + content
    else:
        yield f"{value!r},".encode()
