"""A chart or an author's picture, in a line of its own."""

import io
import re
from xml.etree import ElementTree

from PIL import Image as Bitmap
from PIL import ImageDraw, ImageOps

from statreport.paper.document import Image
from statreport.render.word.package import Package
from statreport.render.word.xml_text import xml

_EMUS_A_POINT = 12700
_SVG = "image/svg+xml"
_SVG_NOTICE = "This program cannot show an SVG picture.\nOpen the file in Word, or use a PNG."
_ORIENTATION = 0x0112


def upright(image: Image) -> Image:
    """Word ignores the note by which a camera says that it was held sideways."""
    if image.media_type == "image/jpeg":
        bitmap = Bitmap.open(io.BytesIO(image.content))
        if bitmap.getexif().get(_ORIENTATION, 1) != 1:
            file = io.BytesIO()
            ImageOps.exif_transpose(bitmap).save(file, "JPEG", quality=95)
            return Image(file.getvalue(), image.media_type, image.width)
    return image


def natural_size(image: Image) -> tuple[float, float]:
    """In points, at the 96 pixels an inch of a web page."""
    if image.media_type != _SVG:
        width, height = Bitmap.open(io.BytesIO(image.content)).size
        return 0.75 * width, 0.75 * height
    root = ElementTree.fromstring(image.content)
    box = root.get("viewBox") or f"{root.get('width')} {root.get('height')}"
    sides = [float(side) for side in re.findall(r"[0-9]{1,9}(?:\.[0-9]+)?", box)[-2:]]
    return (sides[0], sides[1]) if len(sides) == 2 and all(sides) else (300, 150)


def drawing(package: Package, image: Image, size: tuple[float, float], number: int, description: str) -> str:
    extent = 'cx="{}" cy="{}"'.format(*(round(side * _EMUS_A_POINT) for side in size))
    name = f'id="{number}" name="Picture {number}" descr="{xml(description)}"'
    kind = "http://schemas.openxmlformats.org/drawingml/2006/picture"
    return (
        '<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">'
        f"<wp:extent {extent}/><wp:docPr {name}/>"
        f'<a:graphic><a:graphicData uri="{kind}"><pic:pic>'
        f"<pic:nvPicPr><pic:cNvPr {name}/><pic:cNvPicPr/></pic:nvPicPr>"
        f"<pic:blipFill>{_blip(package, image)}<a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
        f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {extent}/></a:xfrm>'
        '<a:prstGeom prst="rect"/></pic:spPr>'
        "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )


def _blip(package: Package, image: Image) -> str:
    own = package.picture(image.content, image.media_type)
    if image.media_type != _SVG:
        return f'<a:blip r:embed="{own}"/>'
    # The format wants a bitmap beside each SVG, for the programs that cannot draw one.
    stand_in, notice = io.BytesIO(), Bitmap.new("L", (480, 240), 235)
    ImageDraw.Draw(notice).text((240, 120), _SVG_NOTICE, anchor="mm", font_size=20)
    notice.save(stand_in, "PNG")
    return (
        f'<a:blip r:embed="{package.picture(stand_in.getvalue(), "image/png")}"><a:extLst>'
        '<a:ext uri="{96DAC541-7B7A-43D3-8B79-37D633B846F1}"><svg:svgBlip '
        f'xmlns:svg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{own}"/>'
        "</a:ext></a:extLst></a:blip>"
    )
