"""What is read off laid-out pages: the room that the style sheets leave, and whether anything overran it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from weasyprint.formatting_structure import boxes

from statreport.errors import InputError
from statreport.render.markup.fitting import Frame
from statreport.render.markup.measure import text_width
from statreport.render.pages.layout import lay_out

_PT_PER_PX = 0.75
_LEAST_ROOM = 100
_SAMPLES = ("−0123456789.0***", "Standard error of the Mean")
_TABLE = "".join(f"<tr><td class=probe>{sample}</td></tr>" for sample in _SAMPLES)
PROBE = (
    '<main><p class=probe style="break-before:page">x</p>'
    f'<figure class="exhibit table probe"><table style="width:30em">{_TABLE}</table></figure>'
    '<p class=probe style="page:turned">x</p></main>'
)


@lru_cache(maxsize=8)
def measure_frame(html: str, css: str) -> tuple[Frame, float]:
    """The frame and the text's size, found by laying out a page that holds PROBE."""
    found = [
        (box, page._page_box)
        for page in lay_out(html, css, {}).pages
        for box in page._page_box.descendants()
        if isinstance(box, boxes.BlockBox | boxes.TableCellBox)
        and "probe" in box.element.get("class", "")
        and box.element_tag in ("p", "td")
    ]
    texts = [pair for pair in found if pair[0].element_tag == "p"]
    cells = [box for box, _ in found if box.element_tag == "td" and box.children]
    if len(texts) < 2 or len(cells) != len(_SAMPLES):
        raise InputError("the page templates or styles hide the paper's text or tables. Is {{ body }} there?")
    (text, page), (wide, turned_page) = texts[0], texts[-1]
    em = cells[0].style["font_size"]
    if min(text.width, page.height) < _LEAST_ROOM or min(em, text.style["font_size"]) < 1:
        raise InputError(
            "the study's CSS leaves no room for text. Check its page size, margins and font sizes."
        )
    widths = [sum(line.width for line in cell.children) / em for cell in cells]
    stretch = max(width / text_width(sample) for width, sample in zip(widths, _SAMPLES, strict=True))
    can_turn = wide.width > 1.1 * text.width and text.width > 0.6 * page.width
    frame = Frame(
        width=text.width * _PT_PER_PX,
        height=page.height * _PT_PER_PX,
        type_size=round(em * _PT_PER_PX, 2),
        turned=(wide.width * _PT_PER_PX, turned_page.height * _PT_PER_PX) if can_turn else None,
        padding=(cells[0].border_width() - cells[0].width) / em,
        stretch=1.0 if abs(stretch - 1) < 0.01 else stretch * 1.02,
    )
    return frame, text.style["font_size"] * _PT_PER_PX


def overruns(document: Any, margins: bool = False) -> Iterator[tuple[int, str]]:
    """The page and text of all that crosses its cell or the paper's edge, or with `margins` the margins."""
    for number, page in enumerate(document.pages, 1):
        sheet = page._page_box
        left, right, bottom = 0, page.width, page.height
        if margins:
            left, bottom = sheet.content_box_x(), sheet.content_box_y() + sheet.height
            right = left + sheet.width
        for part in sheet.children:
            if not isinstance(part, boxes.MarginBox):
                yield from ((number, text) for text in _outside(part, left - 1, right + 1, bottom + 1))


def _outside(box: Any, left: float, right: float, bottom: float) -> Iterator[str]:
    if isinstance(box, boxes.TableCellBox):
        left, right = max(left, box.position_x - 1), min(right, box.position_x + box.border_width() + 1)
    for child in getattr(box, "children", ()):
        if not isinstance(child, boxes.TextBox | boxes.ReplacedBox):
            yield from _outside(child, left, right, bottom)
        elif child.position_x < left or child.position_x + child.width > right or _foot(child) > bottom:
            text = (
                child.text
                if isinstance(child, boxes.TextBox)
                else child.element.get("alt") or "a table or picture"
            )
            if text.strip():
                yield text


def _foot(box: Any) -> float:
    return float(box.position_y + (box.baseline if isinstance(box, boxes.TextBox) else box.height))
