"""What floating needs to know of WeasyPrint's boxes for the body's blocks. Lengths are in CSS pixels."""

from __future__ import annotations

from typing import Any

from weasyprint.css.properties import Dimension

_PX_PER_PT = 4 / 3
# A figure may shrink this far to close a gap that no text is left to fill.
_SMALLEST_FIGURE = 0.75
CAPTION_ROOM = 40.0
_FORCED = {"page", "left", "right", "recto", "verso", "always"}


def kind_of(box: Any) -> str:
    if box.element_tag != "figure":
        return ""
    return "table" if has_class(box, "table") else "figure"


def is_turned(box: Any) -> bool:
    return box.element_tag == "figure" and has_class(box, "turned")


def is_heading(box: Any) -> bool:
    return bool(box.style["break_after"] in ("avoid", "avoid-page"))


def is_fixed(box: Any) -> bool:
    """Nothing moves past a block that the study's CSS breaks the page at, or takes out of the flow."""
    breaks = {box.style["break_before"], box.style["break_after"]}
    return bool(breaks & _FORCED or box.style["page"] or not box.is_in_normal_flow())


def heads_a_float(blocks: list[Any], origin: int) -> bool:
    """Such a heading cannot go ahead, as its table or figure must wait its turn."""
    led = next((box for box in blocks[origin:] if not is_heading(box)), None)
    return is_heading(blocks[origin]) and (led is None or bool(kind_of(led)) or is_fixed(led))


def has_class(box: Any, name: str) -> bool:
    return name in box.element.get("class", "").split()


def least_height(figure: Any) -> float:
    """Without its caption, so one that is taller than the room left need not be tried."""
    height = figure.element.get("data-height", "")
    return int(height) * _PX_PER_PT if height.isdecimal() else 0.0


def tables_in(figure: Any) -> list[Any]:
    children = getattr(figure, "children", ())
    return [table for box in children if box.is_table_wrapper for table in box.children[-1:]]


def shrink(figure: Any, room: float | None) -> None:
    for picture in (child for child in figure.children if child.element_tag == "img"):
        picture.tallest = getattr(picture, "tallest", picture.style["max_height"])
        picture.style["max_height"] = picture.tallest
        words = sum(len("".join(element.itertext())) for element in figure.element.iter("p"))
        height = (room or 0) - CAPTION_ROOM - 17 * (len(list(figure.element.iter("p"))) + words / 100)
        if _SMALLEST_FIGURE * least_height(figure) <= height < least_height(figure):
            picture.style["max_height"] = Dimension(height, "px")
