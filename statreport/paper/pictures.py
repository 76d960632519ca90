"""An author's picture, read from the study's folder and checked to be what every format can show."""

import io
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from statreport.errors import InputError
from statreport.paper.confined import read_inside
from statreport.paper.document import Image

MOST_PIXELS = 60_000_000
_TEXT_WIDTH = {"%": 100, "mm": 160, "cm": 16, "in": 6.3, "pt": 454, "px": 605, "": 605}
_LOADS_A_FILE = re.compile(rb"""<!ENTITY|<script|@import|(?:href\s*=|url\()\s*+["']?+\s*+(?!#|data:image/)""")


def read_picture(folder: Path | None, within: PurePosixPath, name: str, width: str | None) -> Image:
    if re.match(r"[A-Za-z][\w+.-]+:", name):
        raise InputError(
            f'a picture is never fetched, so "{name[:80]}" cannot be used. Save it beside the text'
        )
    content = read_inside(folder, str(within / unquote(name)))
    if name.lower().endswith(".svg"):
        _check_svg(content, name)
        return Image(content, "image/svg+xml", _share(width))
    return Image(content, _bitmap_type(content, name), _share(width))


def _share(width: str | None) -> float | None:
    if width is None:
        return None
    found = re.fullmatch(r"([0-9]*\.?[0-9]+)(%|mm|cm|in|pt|px|)", width)
    if not found or not float(found[1]):
        raise InputError(f'cannot read the width "{width}". Write it as in width=60% or width=8cm')
    return min(float(found[1]) / _TEXT_WIDTH[found[2]], 1.0)


def _check_svg(content: bytes, name: str) -> None:
    from xml.etree import ElementTree

    if b"\0" in content or _LOADS_A_FILE.search(content):
        raise InputError(f'"{name}" holds a script or a link. Save it as a self-contained SVG, or as PNG')
    try:
        ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise InputError(f'"{name}" is not valid SVG: {error}') from None


def _bitmap_type(content: bytes, name: str) -> str:
    from PIL import Image as Bitmap

    try:
        with Bitmap.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF"]) as bitmap:
            if bitmap.width * bitmap.height > MOST_PIXELS:
                raise Bitmap.DecompressionBombError
            bitmap.verify()
            # Cameras write JPEG files with a second frame, which Pillow calls MPO.
            return f"image/{bitmap.format}".lower().replace("mpo", "jpeg")
    except Bitmap.DecompressionBombError:
        raise InputError(f'"{name}" has more than {MOST_PIXELS:,} pixels. Save it smaller') from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(
            f'"{name}" is not a picture in PNG, JPEG, GIF or SVG. Save it as one of those'
        ) from None
