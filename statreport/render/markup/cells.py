"""A fitted table's columns and rows as HTML."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from markupsafe import Markup

from statreport.paper.document import Cell, Table
from statreport.render.markup.columns import Entry, cell_at
from statreport.render.markup.fitting import Part

if TYPE_CHECKING:
    from statreport.render.markup.writer import Writer


@dataclass(frozen=True)
class PlacedCell:
    """Lengths are in ems, and include the padding."""

    cell: Cell
    entry: Entry
    left_aligned: bool
    width: float
    inset: float | None = None
    """For an aligned number: the room to its right."""
    rows: int = 1


def table_markup(table: Table, part: Part, writer: Writer) -> dict[str, object]:
    """What the template of a table is given."""
    frame = writer.frame
    width = sum(part.widths) + frame.padding * len(part.widths)
    shrunk = f";font-size:{part.type_size:g}pt" * (part.type_size != frame.type_size)
    return {
        "style": f"width:{width:.2f}em{shrunk}",
        "width": f"{width * part.type_size:.1f}pt",
        "column_count": len(part.columns),
        "columns": Markup("".join(f'<col style="width:{w + frame.padding:.2f}em"/>' for w in part.widths)),
        "head": Markup(_head(table, part, writer)),
        "rows": Markup("".join(_row(table, part, index, writer) for index in part.rows)),
    }


def _head(table: Table, part: Part, writer: Writer) -> str:
    write, padding = writer.inlines, writer.frame.padding
    columns = [table.columns[index] for index in part.columns]
    placed = [
        PlacedCell(
            Cell(column.header), Entry(part.needs[index].header), column.align == "left", width + padding
        )
        for index, column, width in zip(part.columns, columns, part.widths, strict=True)
    ]
    names = writer.cells(placed, "th")
    if not any(column.group for column in columns):
        return f'<tr class="top names">{names}</tr>'
    groups = "".join(
        f'<th colspan="{len(list(members))}">{f"<div>{write(group)}</div>" if group else ""}</th>'
        for group, members in groupby(columns, lambda column: column.group)
    )
    return f'<tr class="top groups">{groups}</tr><tr class="names">{names}</tr>'


def _row(table: Table, part: Part, index: int, writer: Writer) -> str:
    row, padding = table.rows[index], writer.frame.padding
    placed = []
    for column, width in zip(part.columns, part.widths, strict=True):
        if _runs_on(table, part, index - 1, column):
            continue
        needs = part.needs[column]
        entry = needs.entries[index]
        inset = None if entry.after_point is None else needs.inset(entry, width) + padding / 2
        left, rows = table.columns[column].align == "left", 1 + _runs_on(table, part, index, column)
        placed.append(PlacedCell(cell_at(row.cells, column), entry, left, width + padding, inset, rows))
    first, last = part.rows.start, part.rows.stop - 1
    classes = {
        "first": index == first,
        "last": index == last,
        "ruled": row.rule_above and index != first,
        "attached": row.attached and not cell_at(row.cells, 0).content,
        # One row alone at either end of a page would look stray.
        "bound": row.attached or index in (first + 1, last),
    }
    return f"<tr{_classes(classes)}>{writer.cells(placed, 'td')}</tr>"


def _runs_on(table: Table, part: Part, index: int, column: int) -> bool:
    """A label that wraps goes on beside the standard error, which so stays close under its estimate."""
    if column != part.columns[0] or index not in part.rows or index + 1 not in part.rows:
        return False
    below = table.rows[index + 1]
    wraps = part.needs[column].entries[index].extent.width > part.widths[0]
    return wraps and below.attached and not cell_at(below.cells, column).content


def cell_elements(cells: Sequence[PlacedCell], tag: str, writer: Writer) -> str:
    written = []
    for placed in cells:
        text = writer.inlines(placed.cell.content) + escape(placed.cell.stars)
        words = bool(text) and placed.inset is None
        classes = {
            "strong": placed.cell.strong,
            "left": words and placed.left_aligned,
            "center": words and not placed.left_aligned,
            "indented": bool(placed.entry.indent),
        }
        style = "" if placed.inset is None else f' style="padding-right:{placed.inset:.2f}em"'
        span = ' rowspan="2"' * (placed.rows > 1)
        written.append(f"<{tag}{_classes(classes)}{style}{span}>{text}</{tag}>")
    return "".join(written)


def _classes(classes: dict[str, bool]) -> str:
    names = " ".join(name for name, applies in classes.items() if applies)
    return f' class="{names}"' if names else ""
