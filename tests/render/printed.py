"""Documents printed in the test's own process, and what can be read off their pages."""

import io
import re

from pypdf import PdfReader
from weasyprint.formatting_structure import boxes

from statreport.render.pages import press
from statreport.render.pages.printing import print_pages


def read_back(document):
    press.begin("test", document)
    return PdfReader(io.BytesIO(press.finish("test", {})))


def text_of(reader):
    return " ".join(" ".join(page.extract_text() for page in reader.pages).split())


def squeezed(text):
    return re.sub(r"\s", "", text)


def laid_out(document):
    return print_pages(document)[0]


def blocks_by_page(pages):
    mains = (
        next((b for b in p._page_box.descendants() if b.element_tag == "main"), None) for p in pages.pages
    )
    return [main.children if main else () for main in mains]


def gaps(pages):
    """The share of each page that is left empty at its foot."""
    shares = []
    for page in pages.pages:
        sheet = page._page_box
        marks = (
            b for b in sheet.children[0].descendants() if isinstance(b, boxes.LineBox | boxes.ReplacedBox)
        )
        shares.append(
            1 - (max(b.position_y + b.height for b in marks) - sheet.content_box_y()) / sheet.height
        )
    return shares
