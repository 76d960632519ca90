"""Formulas and charts as pictures that put themselves on the page, bypassing WeasyPrint's slow SVG reader."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

import pydyf
from tinycss2.color4 import parse_color

from statreport.render.equations import Formula
from statreport.render.pages.chart_forms import Form
from statreport.render.pages.glyph_font import GlyphFont

_REFERENCE = re.compile(rb"\0(\d+)\0")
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

    def fill(self, drawn: Form, pdf: pydyf.PDF) -> None:
        references: list[bytes] = []

        def linked(entries: dict[str, bytes]) -> dict[str, bytes]:
            return {
                key: _REFERENCE.sub(lambda n: references[int(n[1])], item) for key, item in entries.items()
            }

        *resources, (form, content) = drawn
        for entries, data in resources:
            added = (
                pydyf.Dictionary(linked(entries)) if data is None else pydyf.Stream([data], linked(entries))
            )
            pdf.add_object(added)
            references.append(added.reference)
        self.form.stream, self.form.extra = [content], linked(form)
