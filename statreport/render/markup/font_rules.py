"""The @font-face rules of a page, with each font cut down to the characters that it sets."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from functools import lru_cache

from fontTools.ttLib import TTFont

from statreport.render import fonts

# Style sheets print characters of their own, and the same set lets one paper's fonts serve the next.
_ALWAYS = {*map(chr, (*range(0x20, 0x7F), *range(0xA0, 0x100), *range(0x3B1, 0x3CA))), *"‐–—‘’“”…•†‡−≤≥′∞"}
# Chinese sets these a full em wide.
_WIDE_IN_CHINESE = set("‘’“”…")
_FAMILIES = ("text", "serif", "sans", "chinese", "more chinese")
_STYLES = ((False, False), (True, False), (False, True), (True, True))


def font_rules(text: str, locate: Callable[[bytes], str], *, in_browser: bool) -> str:
    """`locate` gives the address at which a font will be found."""
    characters = frozenset(text).union(_ALWAYS)
    code = "<code" in text or "<pre" in text
    found = _fonts(characters, code, 'lang="zh' in text)
    if not in_browser:
        # Fontconfig makes up a bold only on some systems, so the one face is named as the bold too.
        found = found + [(family, True, False, font) for family, _, _, font in found if "chinese" in family]
    return "".join(
        f'@font-face{{font-family:"statreport {family}";font-weight:{"bold" if bold else "normal"};'
        f'font-style:{"italic" if italic else "normal"};src:url("{locate(content)}")}}\n'
        for family, bold, italic, content in found
    )


@lru_cache(maxsize=4)
def _fonts(characters: frozenset[str], code: bool, chinese: bool) -> list[tuple[str, bool, bool, bytes]]:
    wanted = list(_text_fonts(characters))
    if chinese and (faces := fonts.chinese_faces()):
        # The body font leaves these to whichever font the element's language names next.
        for *_, own in wanted:
            own -= _WIDE_IN_CHINESE
        wanted.append(("wide marks", False, False, faces[0], _WIDE_IN_CHINESE))
        wanted.append(("marks", False, False, fonts.shipped_face(), _WIDE_IN_CHINESE))
    if code:
        wanted.append(("mono", False, False, fonts.shipped_face("mono"), set(characters)))
    # Pango sets a space in the font of its neighbours, so each font keeps its own.
    return [(family, bold, italic, _cut(face, {*own, " "})) for family, bold, italic, face, own in wanted]


def _cut(face: fonts.Face, characters: set[str]) -> bytes:
    content = fonts.subset(face, characters)
    if face not in fonts.chinese_faces():
        return content
    # The Chinese font is taller than the body font, and would push its lines off their neighbours' baseline.
    font = TTFont(io.BytesIO(content), recalcBBoxes=False, recalcTimestamp=False)
    body = fonts.open_font(fonts.shipped_face())
    extents, scale = body.get_font_extents("ltr"), font["head"].unitsPerEm / body.face.upem
    font["hhea"].ascent = font["OS/2"].sTypoAscender = round(extents.ascender * scale)
    font["hhea"].descent = font["OS/2"].sTypoDescender = round(extents.descender * scale)
    if "BASE" in font:
        del font["BASE"]
    saved = io.BytesIO()
    font.save(saved)
    return saved.getvalue()


def _text_fonts(characters: frozenset[str]) -> Iterator[tuple[str, bool, bool, fonts.Face, set[str]]]:
    for bold, italic in _STYLES:
        sets: dict[fonts.Face | None, set[str]] = {}
        for character in characters:
            sets.setdefault(fonts.face_with(character, bold=bold, italic=italic), set()).add(character)
        for family, face in zip(_FAMILIES, fonts.text_faces(bold=bold, italic=italic), strict=False):
            # Chinese has one face, which is thickened for bold.
            if face in sets and not ((bold or italic) and face in fonts.chinese_faces()):
                yield family, bold, italic, face, sets[face]
