"""Where the paper's fonts are, which of them has a character, and how they are cut down."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import uharfbuzz as hb

from statreport.errors import InputError


@dataclass(frozen=True)
class Face:
    path: Path
    index: int = 0
    """Which face of a font collection."""


# Each family's regular, bold, italic and bold italic, among the fonts that matplotlib ships.
_SHIPPED = {
    "body": ("STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "STIXGeneralBolIta"),
    "serif": ("DejaVuSerif", "DejaVuSerif-Bold", "DejaVuSerif-Italic", "DejaVuSerif-BoldItalic"),
    "sans": ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSans-BoldOblique"),
    "mono": ("DejaVuSansMono", "DejaVuSansMono-Bold", "DejaVuSansMono-Oblique", "DejaVuSansMono-BoldOblique"),
}

# Simplified Chinese serifs where Debian, Arch, Fedora, macOS and Windows install them.
SYSTEM_CHINESE = (
    Face(Path("/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc"), 2),
    Face(Path("/usr/share/fonts/noto-cjk/NotoSerifCJK-Regular.ttc"), 2),
    Face(Path("/usr/share/fonts/google-noto-serif-cjk-fonts/NotoSerifCJK-Regular.ttc"), 2),
    Face(Path("/System/Library/Fonts/Supplemental/Songti.ttc"), 6),
    Face(Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts", "simsun.ttc")),
)


def _package_folder(name: str) -> Path | None:
    """Found without importing the package, which for matplotlib takes a fifth of a second."""
    spec = find_spec(name)
    return Path(spec.origin).parent if spec and spec.origin else None


@cache
def shipped_face(family: str = "body", *, bold: bool = False, italic: bool = False) -> Face:
    """A face of "body" (STIX), or of DejaVu's "serif", "sans" or "mono"."""
    name = _SHIPPED[family][bold + 2 * italic]
    return Face(Path(str(_package_folder("matplotlib")), "mpl-data", "fonts", "ttf", f"{name}.ttf"))


def math_face() -> Face:
    return Face(Path(str(_package_folder("ziamath")), "fonts", "STIXTwoMath-Regular.ttf"))


@cache
def chinese_faces() -> tuple[Face, ...]:
    """The system's serif if there is one, then the font of the `chinese` extra if that is installed."""
    faces = [face for face in SYSTEM_CHINESE if face.path.is_file()][:1]
    if folder := _package_folder("noto_cjk_sans_otc"):
        faces.append(Face(folder / "NotoSansCJK-Regular.ttc", 2))
    return tuple(faces)


@cache
def text_faces(*, bold: bool = False, italic: bool = False) -> tuple[Face, ...]:
    """The body font, then those that stand in for the characters it lacks, in the order to try them."""
    western = (shipped_face(family, bold=bold, italic=italic) for family in ("body", "serif", "sans"))
    return (*western, *chinese_faces())


@cache
def open_font(face: Face) -> hb.Font:
    return hb.Font(hb.Face(hb.Blob.from_file_path(str(face.path)), face.index))


@cache
def face_with(character: str, *, bold: bool = False, italic: bool = False) -> Face | None:
    """The first of the text faces that has the character."""
    faces = text_faces(bold=bold, italic=italic)
    return next((face for face in faces if open_font(face).get_nominal_glyph(ord(character))), None)


@cache
def advance(character: str, bold: bool = False, mono: bool = False) -> float:
    """A character's width in ems, before kerning. One that only a system font has counts as square."""
    face = shipped_face("mono") if mono and character.isascii() else face_with(character, bold=bold)
    if face is None:
        return 1.0
    font = open_font(face)
    return float(font.get_glyph_h_advance(font.get_nominal_glyph(ord(character)) or 0) / font.face.upem)


def subset(face: Face, text: Iterable[str]) -> bytes:
    """A font file of one face with only these characters."""
    wanted = hb.SubsetInput()
    wanted.unicode_set.update({ord(character) for character in text})
    wanted.flags = hb.SubsetFlags.NO_HINTING
    return bytes(hb.subset(open_font(face).face, wanted).blob.data)


def subset_glyphs(source: hb.Face, glyphs: Iterable[int]) -> bytes:
    """A font file for a PDF: only these glyphs, under the numbers that they had."""
    wanted = hb.SubsetInput()
    wanted.glyph_set.update(set(glyphs))
    wanted.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.RETAIN_GIDS | hb.SubsetFlags.DESUBROUTINIZE
    wanted.drop_table_tag_set.update({int.from_bytes(tag) for tag in (b"GSUB", b"GPOS", b"MATH", b"BASE")})
    return bytes(hb.subset(source, wanted).blob.data)


def missing_glyph(character: str) -> InputError:
    """The error for a character that no font has."""
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    east_asian = unicodedata.east_asian_width(character) in "WF" and unicodedata.category(character) != "So"
    if east_asian and not _package_folder("noto_cjk_sans_otc"):
        cure = 'Install the Chinese font: pip install "statreport[chinese]"'
    else:
        cure = "Replace it, or give the column or level that holds it another label in the config."
    shown = f'"{character}" ' if character.isprintable() else ""
    return InputError(f"no font has the character {shown}({name}).\n{cure}")
