"""A table as CSV, with the paper's digits in cells that a spreadsheet takes for numbers."""

import csv
import io

from statreport.paper.document import Cell, Inline, Number, Table
from statreport.paper.numbers import MINUS, spell
from statreport.render.symbols import unformatted
from statreport.spreadsheet import inert


def table_csv(table: Table) -> bytes:
    """Stars get a column of their own, after the column that they mark."""
    starred = {place for row in table.rows for place, cell in enumerate(row.cells) if cell.stars}
    names = [": ".join(filter(None, map(unformatted, (c.group, c.header)))) for c in table.columns]
    lines = [_with_stars(names, [f"{name} stars" for name in names], starred)]
    above: list[str] = []
    for row in table.rows:
        texts = [_text(cell) for cell in row.cells]
        if not row.attached:
            above = texts
        elif not any(texts[: table.stub]):
            # A spreadsheet reads "(0.5)" as −0.5, so the row's name says what the brackets did.
            errors = any(text.startswith("(") for text in texts)
            texts = [text[1:-1] if text[:1] + text[-1:] == "()" else text for text in texts]
            texts[: table.stub] = above[: table.stub]
            texts[0] += " (SE)" if errors else " (continued)"
        lines.append(_with_stars(texts, [cell.stars for cell in row.cells], starred))
    file = io.StringIO()
    csv.writer(file).writerows([inert(text) for text in line] for line in lines)
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    return file.getvalue().encode("ascii" if file.getvalue().isascii() else "utf-8-sig", "replace")


def _with_stars(texts: list[str], stars: list[str], starred: set[int]) -> list[str]:
    pairs = enumerate(zip(texts, stars, strict=True))
    return [text for place, pair in pairs for text in (pair if place in starred else pair[:1])]


def _text(cell: Cell) -> str:
    return "".join(map(_inline, cell.content)).replace("\xa0", " ")


def _inline(inline: Inline) -> str:
    if not isinstance(inline, Number):
        return unformatted((inline,))
    digits, power = spell(inline)
    number = (digits.replace(",", "").replace("∞", "Inf") + (power and "e" + power)).replace(MINUS, "-")
    return inline.prefix + number + inline.suffix
