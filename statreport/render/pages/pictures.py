"""Formulas and charts as pictures that put themselves on the page, bypassing WeasyPrint's slow SVG reader."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pydyf
from pypdf import PdfReader, generic
from tinycss2.color4 import parse_color

from statreport.render.equations import Formula
from statreport.render.pages.glyph_font import GlyphFont

_PX_PER_MM = 96 / 25.4


@dataclass
class FormulaPicture:
    formula: Formula

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        width, height = self.formula.width, self.formula.height + self.formula.depth
        return width * font_size, height * font_size, width / height

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        em = width / self.formula.width
        stream.transform(a=em, d=em, e=-self.formula.left * em, f=self.formula.height * em)
        stream.begin_text()
        for glyph in self.formula.glyphs:
            font = GlyphFont.of(glyph.face, stream)
            font.use(glyph.number, glyph.text)
            stream.set_color(_color(glyph.color, style))
            stream.set_font_size(font.hash, 1)
            size = glyph.size
            stream.stream.append(
                f"{size:.3f} 0 0 {-size:.3f} {glyph.x:.3f} {glyph.y:.3f} Tm <{glyph.number:04x}> Tj"
            )
        stream.end_text()
        for stroke in self.formula.strokes:
            stream.set_color(_color(stroke.color, style), stroke=True)
            stream.set_line_width(stroke.width)
            stream.move_to(*stroke.points[0])
            for point in stroke.points[1:]:
                stream.line_to(*point)
            stream.stroke()


def _color(name: str, style: Any) -> Any:
    color = parse_color(name) if name else None
    return color if hasattr(color, "space") else style["color"]


@dataclass
class ChartPicture:
    """Laid out and painted as a name only. The chart is drawn meanwhile, and filled in at the end."""

    name: str
    width_mm: float
    height_mm: float
    form: pydyf.Stream = field(default_factory=pydyf.Stream)

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        return self.width_mm * _PX_PER_MM, self.height_mm * _PX_PER_MM, self.width_mm / self.height_mm

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        stream._resources["XObject"][self.name] = self.form
        stream.transform(a=width, d=-height, f=height)
        # A form inherits its colours, and matplotlib takes black for granted.
        stream.stream.append(f"0 g 0 G 1 w 0 Tr /{self.name} Do")

    def fill(self, chart: bytes, pdf: pydyf.PDF) -> None:
        """Make the one page of a PDF the content of this picture, scaled to the unit square."""
        page = PdfReader(io.BytesIO(chart)).pages[0]
        copy = _copier(pdf)
        width, height = float(page.mediabox.width), float(page.mediabox.height)
        content = copy(page["/Contents"].get_object())
        self.form.stream = content.stream
        self.form.extra = content.extra | {
            "Type": "/XObject",
            "Subtype": "/Form",
            "BBox": pydyf.Array([0, 0, width, height]),
            "Matrix": f"[{1 / width:.10f} 0 0 {1 / height:.10f} 0 0]",
            "Resources": copy(page.raw_get("/Resources")),
        }


def _copier(pdf: pydyf.PDF) -> Callable[[Any], Any]:
    copied: dict[int, bytes] = {}

    def copy(value: Any) -> Any:
        if isinstance(value, generic.IndirectObject):
            if value.idnum not in copied:
                target = copy(value.get_object())
                if not isinstance(target, pydyf.Object):
                    return target
                pdf.add_object(target)
                copied[value.idnum] = target.reference
            return copied[value.idnum]
        if isinstance(value, generic.DictionaryObject):
            entries = {
                copy(key)[1:].decode(): copy(item) for key, item in dict.items(value) if key != "/Length"
            }
            if isinstance(value, generic.StreamObject):
                return pydyf.Stream([value._data], entries)
            return pydyf.Dictionary(entries)
        if isinstance(value, generic.ArrayObject):
            return pydyf.Array(map(copy, value))
        written = io.BytesIO()
        value.write_to_stream(written)
        return written.getvalue()

    return copy
