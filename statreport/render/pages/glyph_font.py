"""A font for the glyphs that pictures place themselves, so that these are still text that can be searched."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import uharfbuzz as hb

from statreport.render import fonts


@dataclass
class GlyphFont:
    """Has what WeasyPrint asks of a font that it embeds."""

    face: fonts.Face
    hash: str
    widths: dict[int, int] = field(default_factory=dict)
    to_unicode: dict[int, str] = field(default_factory=dict)
    _codes: dict[str, str] = field(default_factory=dict)
    bitmap = used_in_forms = missing = False
    flags, ascent, descent, italic_angle, stemv, stemh = 4, 800, -200, 0, 80, 80

    @classmethod
    def of(cls, face: fonts.Face, stream: Any) -> GlyphFont:
        """The one for this face in the PDF that the stream belongs to."""
        embedded: dict[object, GlyphFont] = stream._fonts
        if face not in embedded:
            count = sum(isinstance(font, cls) for font in embedded.values())
            embedded[face] = cls(face, "GLYPH" + chr(ord("A") + count))
        return embedded[face]

    def use(self, glyph: int, text: str) -> None:
        if glyph not in self.widths:
            source = fonts.open_font(self.face)
            self.widths[glyph] = round(source.get_glyph_h_advance(glyph) * 1000 / source.face.upem)
            self.to_unicode[glyph] = text.replace("\u00a0", " ") or " "

    def encoded(self, text: str) -> str:
        """The text's glyphs in hexadecimal, with the kerning between them."""
        if text not in self._codes:
            font = fonts.open_font(self.face)
            shaped = hb.Buffer()
            shaped.add_str(text)
            shaped.guess_segment_properties()
            # Unkerned numbers line up, and with no ligatures each glyph is one character.
            hb.shape(font, shaped, {"liga": False, "kern": any(map(str.isalpha, text))})
            codes = ""
            for glyph, place in zip(shaped.glyph_infos, shaped.glyph_positions, strict=True):
                self.use(glyph.codepoint, text[glyph.cluster])
                kerning = self.widths[glyph.codepoint] - round(place.x_advance * 1000 / font.face.upem)
                codes += f"{glyph.codepoint:04x}" + (f">{kerning}<" if kerning else "")
            self._codes[text] = f"<{codes}>"
        return self._codes[text]

    def clean(self, to_unicode: dict[int, str], hinting: bool) -> None:
        self.file_content = fonts.subset_glyphs(fonts.open_font(self.face).face, to_unicode)
        self.type = "otf" if self.file_content.startswith(b"OTTO") else "ttf"
        self.family = self.face.path.stem
        self.name = f"/{self.hash}+{self.family}"
