"""Formulas as positioned glyphs and rules, laid out by ziamath. Lengths are in ems, and y runs down."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import ziamath
from ziafont.fonttypes import BBox
from ziafont.glyph import SimpleGlyph
from ziamath import drawable, operators
from ziamath.mathfont import MathFont
from ziamath.mathtable import AssembledGlyph
from ziamath.nodes.mrow import Mrow

from statreport.errors import InputError
from statreport.render import fonts
from statreport.render.math_spacing import BINARY, RELATIONS, space_like_tex
from statreport.render.mathml import bad_formula, to_mathml

# ziamath's own size in points: its smallest script and its line widths are set against it.
_SIZE = 24
_MATH_FACE = fonts.math_face()
_BREAKS = RELATIONS | BINARY | {",", ";"}


@dataclass(frozen=True)
class Glyph:
    face: fonts.Face
    number: int
    text: str
    x: float
    y: float
    size: float
    color: str


@dataclass(frozen=True)
class Stroke:
    points: tuple[tuple[float, float], ...]
    width: float
    color: str


@dataclass(frozen=True)
class Formula:
    """A formula, or one line of it. Marks are placed from `left` on the baseline."""

    glyphs: tuple[Glyph, ...]
    strokes: tuple[Stroke, ...]
    left: float
    right: float
    height: float
    depth: float

    @property
    def width(self) -> float:
        return self.right - self.left


@lru_cache(maxsize=2000)
def typeset(latex: str, display: bool, measure: float = math.inf) -> tuple[Formula, ...]:
    """The formula's lines: it is broken at outer relations and operators where wider than the measure."""
    return tuple(_formula(line) for line in _lines(_outer_row(latex, display), display, measure * _SIZE))


@lru_cache(maxsize=500)
def _outer_row(latex: str, display: bool) -> Any:
    mathml = to_mathml(latex, display)
    try:
        space_like_tex(mathml, display)
        row = ziamath.Math(mathml, size=_SIZE).node
    except InputError:
        raise
    except Exception as error:
        raise bad_formula(latex, "cannot be typeset. Check that no argument is empty.") from error
    while len(row.nodes) == 1 and isinstance(row.nodes[0], Mrow):
        row = row.nodes[0]
    return row


_Placed = tuple[tuple[float, float], Any]


def _lines(row: Any, display: bool, measure: float) -> Iterator[Sequence[_Placed]]:
    """A display breaks before an operator, and running text after it, as in TeX."""
    placed = list(zip(row.nodexy, row.nodes, strict=True))
    start = last_break = 0
    for index, ((x, _), node) in enumerate(placed):
        if x + node.bbox.xmax - placed[start][0][0] > measure and last_break > start:
            yield placed[start:last_break]
            start = last_break
        if (sign := getattr(node, "string", "")) in _BREAKS and node.element.get("rspace") != "0":
            last_break = index + (not display or sign in ",;")
    yield placed[start:]


def _formula(line: Sequence[_Placed]) -> Formula:
    marks = [mark for (x, y), node in line for mark in _marks(node, x, y)]
    boxes = [(x, y, node.bbox, node.xadvance()) for (x, y), node in line]
    return Formula(
        glyphs=tuple(mark for mark in marks if isinstance(mark, Glyph)),
        strokes=tuple(mark for mark in marks if isinstance(mark, Stroke)),
        left=min((x + min(box.xmin, 0) for x, _, box, _ in boxes), default=0) / _SIZE,
        right=max([0.01, *(x + max(box.xmax, step) for x, _, box, step in boxes)]) / _SIZE,
        height=max([0.01, *(box.ymax - y for _, y, box, _ in boxes)]) / _SIZE,
        depth=max([0.0, *(y - box.ymin for _, y, box, _ in boxes)]) / _SIZE,
    )


def _marks(node: Any, x: float, y: float) -> Iterator[Glyph | Stroke]:
    if hasattr(node, "nodexy"):
        for (right, down), child in zip(node.nodexy, node.nodes, strict=False):
            yield from _marks(child, x + right, y + down)
    elif node.phantom:
        return
    elif isinstance(node, drawable.Glyph):
        yield from _glyphs(node, x, y)
    elif node.lw:
        points = tuple(((x + right) / _SIZE, (y + down) / _SIZE) for right, down in _path(node))
        yield Stroke(points, node.lw / _SIZE, node.style.mathcolor or "")


def _glyphs(node: Any, x: float, y: float) -> Iterator[Glyph]:
    glyph = node.glyph
    face, number = getattr(glyph, "borrowed", (_MATH_FACE, glyph.index))
    whole = Glyph(
        face, number, node.char, x / _SIZE, y / _SIZE, node.size / _SIZE, node.style.mathcolor or ""
    )
    if not isinstance(glyph, AssembledGlyph):
        yield whole
        return
    for part, offset in zip(glyph.glyphs, glyph.offsets, strict=True):
        shift = node.funit_to_points(offset) / _SIZE
        moved = {"y": whole.y - shift} if glyph.vert else {"x": whole.x + shift}
        yield replace(whole, number=part.index, text="", **moved)


def _path(node: Any) -> list[tuple[float, float]]:
    if isinstance(node, drawable.HLine):
        return [(0, node.lw / 2), (node.length, node.lw / 2)]
    if isinstance(node, drawable.VLine):
        return [(0, 0), (0, node.height)]
    if isinstance(node, drawable.Diagonal):
        return [(0, -node.height), (node.width, 0)]
    return [(0, 0), (node.width, 0), (node.width, -node.height), (0, -node.height), (0, 0)]


class _BorrowedGlyph(SimpleGlyph):
    """A character that the maths font lacks, measured in the text font that has it."""

    def __init__(self, character: str, host: MathFont) -> None:
        face = fonts.face_with(character)
        if face is None:
            raise fonts.missing_glyph(character)
        self.borrowed = face, fonts.open_font(face).get_nominal_glyph(ord(character))
        em = host.info.layout.unitsperem
        self._advance = round(fonts.advance(character) * em)
        super().__init__(0, [], BBox(0, self._advance, round(-0.12 * em), round(0.82 * em)), host)

    def advance(self, nextchr: SimpleGlyph | None = None) -> int:
        return self._advance


class _MathFont(MathFont):
    def glyph(self, char: str) -> Any:
        return super().glyph(char) if self.glyphindex(char) else _BorrowedGlyph(char, self)


class _Row(Mrow, tag="mrow"):
    """ziamath sets each row twice to size its brackets, which doubles the work at every level of nesting."""

    def _get_height_nostretch(self, line: list[Element], **kwargs: Any) -> tuple[float, float]:
        inner = (element for child in line for element in _outside_rows(child))
        return super()._get_height_nostretch(line, **kwargs) if any(map(_stretches, inner)) else (0, 0)


def _outside_rows(element: Element) -> Iterator[Element]:
    if element.tag != "mrow":
        yield element
        for child in element:
            yield from _outside_rows(child)


def _stretches(element: Element) -> bool:
    forms = ("prefix", "infix", "postfix")
    usual = any(operators.get_params(element.text or "", form).get("stretchy") == "true" for form in forms)
    return element.get("stretchy", "true" if usual else "false") != "false"


ziamath.zmath.loadedfonts["default"] = _MathFont(_MATH_FACE.path)
