"""A row's neighbouring one-line cells as a single cell that sets their text itself.

WeasyPrint takes over half a millisecond for a cell, and cells are most of a paper's elements.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from statreport.paper.document import Cell, Number
from statreport.paper.numbers import spell
from statreport.render import fonts
from statreport.render.markup.cells import PlacedCell
from statreport.render.markup.fitting import LINE_HEIGHT
from statreport.render.markup.measure import SCRIPT_RISE, SCRIPT_SIZE, TIMES_TEN, text_width
from statreport.render.pages.glyph_font import GlyphFont


class _Piece(NamedTuple):
    x: float
    text: str
    bold: bool
    raised: bool


@dataclass
class CellRun:
    """Lengths are in ems."""

    width: float
    pieces: list[_Piece]

    @classmethod
    def of(cls, cells: Sequence[PlacedCell], padding: float) -> CellRun:
        run = cls(0.0, [])
        for placed in cells:
            spare = placed.width - placed.entry.extent.width
            if placed.inset is not None:
                x = run.width + spare - placed.inset
            else:
                x = run.width + (padding / 2 + placed.entry.indent if placed.left_aligned else spare / 2)
            for text, raised in _texts(placed.cell):
                run.pieces.append(_Piece(x, text, placed.cell.strong, raised))
                x += text_width(text, placed.cell.strong) * (SCRIPT_SIZE if raised else 1)
            run.width += placed.width
        return run

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        return self.width * font_size, LINE_HEIGHT * font_size, self.width / LINE_HEIGHT

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        em = style["font_size"]
        stream.set_color(style["color"])
        stream.begin_text()
        for x, text, bold, raised in self.pieces:
            font = GlyphFont.of(fonts.shipped_face(bold=bold), stream)
            stream.set_font_size(font.hash, round(em * (SCRIPT_SIZE if raised else 1), 3))
            y = _baseline() - raised * SCRIPT_RISE * SCRIPT_SIZE
            stream.stream.append(f"1 0 0 -1 {x * em:.2f} {y * em:.2f} Tm [{font.encoded(text)}] TJ")
        stream.end_text()


def can_run(placed: PlacedCell, padding: float) -> bool:
    """Whether the cell is one line of plain text, all in the body font."""
    cell, entry = placed.cell, placed.entry
    if placed.rows > 1 or entry.extent.width + entry.indent + padding > placed.width:
        return False
    plain = all(isinstance(inline, str | Number) for inline in cell.content)
    return plain and all(_in_body_font(text, cell.strong) for text, _ in _texts(cell))


def _texts(cell: Cell) -> Iterator[tuple[str, bool]]:
    text = ""
    for inline in cell.content:
        if not isinstance(inline, Number):
            text += str(inline)
            continue
        digits, power = spell(inline)
        text += inline.prefix + digits
        if power:
            yield from ((text + TIMES_TEN, False), (power, True))
            text = ""
        text += inline.suffix
    if text or cell.stars:
        yield text + cell.stars, False


@lru_cache(maxsize=20_000)
def _in_body_font(text: str, bold: bool) -> bool:
    body = fonts.shipped_face(bold=bold)
    spacing = text.isprintable() and all(map(fonts.advance, text))
    return spacing and all(fonts.face_with(character, bold=bold) == body for character in text)


@cache
def _baseline() -> float:
    """Below the top of a line, as CSS shares out the leading."""
    font = fonts.open_font(fonts.shipped_face())
    extents = font.get_font_extents("ltr")
    return float(LINE_HEIGHT + (extents.ascender + extents.descender) / font.face.upem) / 2
