"""What each column of a table needs: its widths, and where its decimal points fall. Lengths are in ems."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from statreport.paper.document import Cell, Number, Table
from statreport.render.markup.measure import Extent, extent, number_width, text_width

INDENT = 1.0
# Labels wrap rather than make the type smaller, down to this width; a longer word is broken.
_LABEL_WIDTH = 13.0
_HEADER_WORD = 9.0
_HEADER_LINES = 4
_LONGEST_NUMBER = 18.0
# Italics and kerning are not measured.
_SLACK = 0.12


@dataclass(frozen=True)
class Entry:
    extent: Extent
    after_point: float | None = None
    """For a number that is aligned: its width from the decimal point on, stars included."""
    indent: float = 0.0


@dataclass(frozen=True)
class Needs:
    header: Extent
    entries: tuple[Entry, ...]
    stretch: float
    """How much wider the table's font is than the body font that was measured."""

    @cached_property
    def after_point(self) -> float:
        return max((entry.after_point or 0.0 for entry in self.entries), default=0.0)

    @cached_property
    def numbers(self) -> float:
        """The width of the numbers, one above another."""
        before = (e.extent.width - e.after_point for e in self.entries if e.after_point is not None)
        return max(before, default=0.0) + self.after_point

    @cached_property
    def natural(self) -> float:
        """With nothing wrapped."""
        texts = (entry.extent.width + entry.indent for entry in self.entries)
        return self._padded(max(self.numbers, self.header.width, *texts))

    @cached_property
    def snug(self) -> float:
        """With the header and long labels wrapped."""
        texts = (min(entry.extent.width + entry.indent, _LABEL_WIDTH) for entry in self.entries)
        header = max(self.header.longest_word, self.header.width / _HEADER_LINES)
        return self._padded(max(self.numbers, min(header, _HEADER_WORD), *texts))

    @cached_property
    def least(self) -> float:
        return min(self.snug, self._padded(max(self.numbers, 4.0)))

    def inset(self, entry: Entry, width: float) -> float:
        """The room to leave right of a number, so that the column's numbers are centred and aligned."""
        short = self.after_point - (entry.after_point or 0.0)
        return max(width - self._padded(self.numbers), 0) / 2 + short * self.stretch

    def _padded(self, width: float) -> float:
        return width * self.stretch + _SLACK


def column_needs(table: Table, stretch: float = 1.0) -> tuple[Needs, ...]:
    return tuple(
        Needs(extent(column.header), _entries(table, index), stretch)
        for index, column in enumerate(table.columns)
    )


def _entries(table: Table, index: int) -> tuple[Entry, ...]:
    decimal = table.columns[index].align == "decimal"
    entries = [_entry(cell_at(row.cells, index), decimal, row.indented and index == 0) for row in table.rows]
    rule = next((n for n, row in enumerate(table.rows) if n and row.rule_above), len(entries))
    before = max((e.extent.width - e.after_point for e in entries if e.after_point), default=0.0)
    after = max((e.after_point or 0.0 for e in entries), default=0.0)
    # Counts below the rule, such as of rows, are centred together rather than stick out from the decimals.
    counts = {n: e.extent for n, e in enumerate(entries[rule:], rule) if e.after_point == 0 and after}
    widest = max((count.width for count in counts.values()), default=0.0)
    for n, count in counts.items():
        entries[n] = Entry(count, (widest + after - before) / 2)
    return tuple(entries)


def cell_at(cells: tuple[Cell, ...], index: int) -> Cell:
    return cells[index] if index < len(cells) else Cell()


def _entry(cell: Cell, decimal: bool, indented: bool) -> Entry:
    whole = extent((*cell.content, cell.stars), cell.strong)
    numbers = [index for index, inline in enumerate(cell.content) if isinstance(inline, Number)]
    wraps = len(whole.lines) > 1 or (whole.width > _LONGEST_NUMBER and len(cell.content) > 1)
    if not decimal or not numbers or wraps:
        return Entry(whole, indent=INDENT * indented)
    first = cell.content[numbers[0]]
    assert isinstance(first, Number)
    rest = cell.content[numbers[0] + 1 :]
    after = number_width(first, cell.strong)[1] + text_width(cell.stars, cell.strong)
    return Entry(whole, after + (extent(rest, cell.strong).width if rest else 0.0))
