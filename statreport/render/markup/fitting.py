"""Fitting a table to the page: wrap its labels, shrink its type, turn the page, or split its columns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from statreport.paper.document import Table
from statreport.render.markup.columns import Needs, cell_at, column_needs
from statreport.render.markup.measure import extent

SMALLEST_TYPE = 7.0
"""In points."""
_STEP = 0.5
# A narrower table looks lost under its caption.
_LEAST_SHARE = 0.6
# A table that would leave most of a turned page empty is split instead.
_WORTH_TURNING = 0.5
_CAPTION_LINE = 12.0
_WIDE_ON_SCREEN = 13 / 15
# As in paper.css, in ems.
LINE_HEIGHT, _ROW_PADDING = 1.2, 0.24


@dataclass(frozen=True)
class Frame:
    """The room that a page has for a table, in points, and the table's type."""

    width: float
    height: float
    type_size: float
    turned: tuple[float, float] | None = None
    """The width and height on a landscape page, if there can be one."""
    padding: float = 0.9
    """Of a cell, left and right together, in ems."""
    stretch: float = 1.0


@dataclass(frozen=True)
class Part:
    """Some of a table's columns and rows, as they are to be set."""

    needs: tuple[Needs, ...]
    columns: tuple[int, ...]
    rows: range
    widths: tuple[float, ...]
    """Inside each column's padding, in ems."""
    type_size: float
    turned: bool = False

    @property
    def height(self) -> float:
        """In points, roughly, without caption or notes."""
        columns = [(self.needs[index], width) for index, width in zip(self.columns, self.widths, strict=True)]
        wrapped = [(needs, width) for needs, width in columns if width < needs.natural]
        lines = max((needs.header.line_count(width) for needs, width in columns), default=1)
        for row in self.rows:
            lines += max((needs.entries[row].extent.line_count(w) for needs, w in wrapped), default=1)
        return (lines * LINE_HEIGHT + len(self.rows) * _ROW_PADDING) * self.type_size


def fit_table(table: Table, frame: Frame) -> tuple[Part, ...]:
    needs = column_needs(table, frame.stretch)
    columns, rows = tuple(range(len(needs))), range(len(table.rows))

    def part(chosen: Sequence[int], rows: range, size: float, width: float, turned: bool = False) -> Part:
        room = width / size - frame.padding * len(chosen)
        least = _LEAST_SHARE * frame.width / size - frame.padding * len(chosen)
        widths = _share_out(
            _with_groups(table, needs, chosen, frame), [needs[i] for i in chosen], least, room
        )
        return Part(needs, tuple(chosen), rows, widths, size, turned)

    snug = sum(column.snug + frame.padding for column in needs)
    if size := _largest_size(snug, frame.width, frame):
        return (part(columns, rows, size, frame.width),)
    if frame.turned and (size := _largest_size(snug, frame.turned[0], frame)):
        width, height = frame.turned
        turned = [
            part(columns, rows, smaller, width, turned=True) for smaller in _sizes(frame) if smaller <= size
        ]
        if turned[0].height > _WORTH_TURNING * height:
            # A few rows left over would have a turned page to themselves.
            room = height - _CAPTION_LINE * (3 + len(table.captions) + len(table.notes))
            return (next((one for one in turned if one.height <= room), turned[0]),)
    panels, size = _split(table, needs, frame)
    return tuple(part(panel, _rows_with_content(table, panel, panels), size, frame.width) for panel in panels)


def whole_table(table: Table, frame: Frame) -> Part:
    """For a screen, where a table that is too wide scrolls."""
    snug = sum(column.snug + frame.padding for column in column_needs(table, frame.stretch))
    size = frame.type_size * (1 if snug * frame.type_size <= frame.width else _WIDE_ON_SCREEN)
    return fit_table(table, replace(frame, width=max(frame.width, snug * size + 1), type_size=size))[0]


def _sizes(frame: Frame) -> list[float]:
    steps = max(math.floor((frame.type_size - SMALLEST_TYPE) / _STEP + 1e-6), 0)
    return [frame.type_size - _STEP * step for step in range(steps + 1)]


def _largest_size(ems: float, width: float, frame: Frame) -> float | None:
    return next((size for size in _sizes(frame) if ems * size <= width), None)


def _with_groups(table: Table, needs: Sequence[Needs], chosen: Sequence[int], frame: Frame) -> list[float]:
    """Each column's natural width, widened where the heading above several columns needs it."""
    widths = []
    for group, members in groupby(chosen, lambda index: table.columns[index].group):
        own = [needs[index].natural for index in members]
        lacking = extent(group).width * frame.stretch + 0.2 - sum(own) - frame.padding * (len(own) - 1)
        widths += [width + max(lacking, 0) / len(own) for width in own]
    return widths


def _share_out(natural: list[float], needs: list[Needs], least: float, room: float) -> tuple[float, ...]:
    if sum(natural) <= room:
        airy = min(max(least, sum(natural) + 0.8 * len(natural)), room)
        return tuple(width + (airy - sum(natural)) / len(natural) for width in natural)
    snug = [column.snug for column in needs]
    low, high = (snug, natural) if sum(snug) <= room else ([column.least for column in needs], snug)
    # The columns that lack least are made whole first, so that as few as possible wrap.
    widths, spare = list(low), max(room - sum(low), 0)
    order = sorted(range(len(low)), key=lambda index: high[index] - low[index])
    for served, index in enumerate(order):
        given = min(high[index] - low[index], spare / (len(order) - served))
        widths[index] += given
        spare -= given
    return tuple(widths)


def _split(table: Table, needs: Sequence[Needs], frame: Frame) -> tuple[list[list[int]], float]:
    """The fewest panels, as even as may be and in the largest type, each led by the stub."""
    widths = [column.snug + frame.padding for column in needs]
    sizes = _sizes(frame)
    stub = list(range(min(table.stub, len(needs) - 1)))
    while len(stub) > 1 and sum(widths[index] for index in stub) * sizes[-1] > 0.6 * frame.width:
        stub.pop()
    stub_width = sum(widths[index] for index in stub)
    runs: list[list[int]] = []
    for group, members in groupby(range(len(stub), len(needs)), lambda index: table.columns[index].group):
        run = list(members)
        together = group and (stub_width + sum(widths[index] for index in run)) * sizes[-1] <= frame.width
        runs += [run] if together else [[index] for index in run]

    def pack(room: float) -> list[list[int]]:
        panels: list[list[int]] = []
        used = math.inf
        for run in runs:
            width = sum(widths[index] for index in run)
            if used + width > room:
                panels.append(list(stub))
                used = stub_width
            panels[-1] += run
            used += width
        return panels

    fewest = len(pack(frame.width / sizes[-1]))
    room = frame.width / sizes[-1]
    while room > stub_width + 1 and len(pack(room - 1)) == fewest:
        room -= 1
    panels = pack(room)
    widest = max(sum(widths[index] for index in panel) for panel in panels)
    return panels, _largest_size(widest, frame.width, frame) or sizes[-1]


def _rows_with_content(table: Table, panel: list[int], panels: list[list[int]]) -> range:
    """Leaves out the blank rows at the top of a triangle's later panels."""
    own = [index for index in panel if index not in panels[0]]
    filled = (n for n, row in enumerate(table.rows) if any(cell_at(row.cells, i).content for i in own))
    first = next(filled, 0)
    blank_above = all(not row.attached and not row.indented for row in table.rows[: first + 1])
    return range(first if blank_above else 0, len(table.rows))
