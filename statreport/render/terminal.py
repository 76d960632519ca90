"""A table as lines of text, with its decimal points one above another."""

import re
import textwrap
from itertools import groupby

from statreport.paper.document import Cell, Number, Table
from statreport.paper.numbers import MINUS, spell
from statreport.rbase.width import escaped, pad_left, pad_right, text_width
from statreport.render.symbols import unformatted

_GAP = "  "
_NARROWEST_NOTE = 60


def table_text(table: Table) -> str:
    columns = [_column(table, index) for index in range(len(table.columns))]
    widths = [text_width(column[0]) for column in columns]
    width = text_width(_GAP.join(column[0] for column in columns))
    head, *rows = (_GAP.join(cells).rstrip() for cells in zip(*columns, strict=True))
    lines = [escaped(unformatted(caption.content)) for caption in table.captions] + ["=" * width]
    if any(column.group for column in table.columns):
        spans = groupby(zip(table.columns, widths, strict=True), lambda pair: pair[0].group)
        groups = (
            _centred(escaped(unformatted(group)), sum(w + len(_GAP) for _, w in members) - len(_GAP))
            for group, members in spans
        )
        lines.append(_GAP.join(groups).rstrip())
    lines += [head, "-" * width]
    for row, line in zip(table.rows, rows, strict=True):
        lines += ["-" * width] * row.rule_above + [line]
    notes = re.sub(r"\s", " ", " ".join(map(unformatted, table.notes)))
    return "\n".join([*lines, "=" * width, *textwrap.wrap(escaped(notes), max(width, _NARROWEST_NOTE))])


def _column(table: Table, index: int) -> list[str]:
    """The heading and then the cells, all of one width."""
    column = table.columns[index]
    halves = [_halves(row.cells[index]) for row in table.rows]
    before = max((text_width(left) for left, right in halves if right), default=0)
    # A count that would stick out from the decimals above it is centred.
    halves = [
        (left, None if right == "" and text_width(left) > before > 0 else right) for left, right in halves
    ]
    before = max((text_width(left) for left, right in halves if right is not None), default=0)
    after = max((text_width(right) for _, right in halves if right is not None), default=0)
    texts = [
        left if right is None else pad_left(left, before) + pad_right(right, after) for left, right in halves
    ]
    texts.insert(0, escaped(unformatted(column.header)))
    sharing = sum(other.group == column.group for other in table.columns)
    width = max(-(-text_width(unformatted(column.group)) // sharing), *map(text_width, texts))
    return [(pad_right if column.align == "left" else _centred)(text, width) for text in texts]


def _halves(cell: Cell) -> tuple[str, str | None]:
    """Before a number's decimal point, and from it on. Other text has no second half."""
    if len(cell.content) != 1 or not isinstance(number := cell.content[0], Number):
        return escaped(unformatted(cell.content)) + cell.stars, None
    digits, power = (text.replace(MINUS, "-") for text in spell(number))
    whole, point, fraction = digits.partition(".")
    return number.prefix + whole, point + fraction + (power and "e" + power) + number.suffix + cell.stars


def _centred(text: str, width: int) -> str:
    return pad_right(" " * ((width - text_width(text)) // 2) + text, width)
