"""A fitted table's columns and rows as HTML. Each cell is one element, as layout costs by the element."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from markupsafe import Markup, escape

from statreport.paper.document import Inlines, Table
from statreport.render.markup.columns import cell_at
from statreport.render.markup.fitting import Frame, Part

Write = Callable[[Inlines], str]


def table_markup(table: Table, part: Part, frame: Frame, write: Write) -> dict[str, object]:
    """What the template of a table is given."""
    width = sum(part.widths) + frame.padding * len(part.widths)
    shrunk = f";font-size:{part.type_size:g}pt" * (part.type_size != frame.type_size)
    return {
        "style": f"width:{width:.2f}em{shrunk}",
        "width": f"{width * part.type_size:.1f}pt",
        "column_count": len(part.columns),
        "columns": Markup("".join(f'<col style="width:{w + frame.padding:.2f}em">' for w in part.widths)),
        "head": Markup(_head(table, part, write)),
        "rows": Markup("".join(_row(table, part, index, frame, write) for index in part.rows)),
    }


def _head(table: Table, part: Part, write: Write) -> str:
    columns = [table.columns[index] for index in part.columns]
    names = "".join(
        f"<th{' class=left' * (column.align == 'left')}>{write(column.header)}</th>" for column in columns
    )
    if not any(column.group for column in columns):
        return f'<tr class="top names">{names}</tr>'
    groups = "".join(
        f"<th colspan={len(list(members))}>{(group and f'<div>{write(group)}</div>') or ''}</th>"
        for group, members in groupby(columns, lambda column: column.group)
    )
    return f'<tr class="top groups">{groups}</tr><tr class="names">{names}</tr>'


def _row(table: Table, part: Part, index: int, frame: Frame, write: Write) -> str:
    row = table.rows[index]
    cells = []
    for column, width in zip(part.columns, part.widths, strict=True):
        cell, needs = cell_at(row.cells, column), part.needs[column]
        entry = needs.entries[index]
        text = write(cell.content) + str(escape(cell.stars))
        classes, style = ["strong"] * cell.strong, ""
        if entry.after_point is not None:
            style = f' style="padding-right:{needs.inset(entry, width) + frame.padding / 2:.2f}em"'
        elif text:
            classes.append("left" if table.columns[column].align == "left" else "center")
            classes += ["indented"] * bool(entry.indent)
        cells.append(f"<td{_classes(classes)}{style}>{text}</td>")
    # One row alone at either end of a page would look stray.
    bound = row.attached or index in (part.rows.start + 1, part.rows.stop - 1)
    ruled = row.rule_above and index != part.rows.start
    classes = ["ruled"] * ruled + ["attached"] * row.attached + ["bound"] * bound
    return f"<tr{_classes(classes)}>{''.join(cells)}</tr>"


def _classes(names: list[str]) -> str:
    return f' class="{" ".join(names)}"' if names else ""
