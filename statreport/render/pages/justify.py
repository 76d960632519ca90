"""Justified lines. WeasyPrint stretches only spaces, which tears holes in a line of Chinese."""

from __future__ import annotations

from typing import Any

from weasyprint.formatting_structure import boxes
from weasyprint.layout import inline

from statreport.render.markup.measure import is_chinese

_justify_by_spaces = inline.justify_line


def install() -> None:
    inline.justify_line = _justify


def _justify(context: Any, line: Any, extra: float) -> None:
    texts = [box for box in line.descendants() if isinstance(box, boxes.TextBox)]
    whole = "".join(box.text for box in texts)
    plain = all(box.style["letter_spacing"] == "normal" for box in texts)
    for box in texts:
        # A space at the line's end has been taken from the box alone.
        box.pango_layout.text = box.text
    if not plain or line.style["direction"] != "ltr":
        _justify_by_spaces(context, line, extra)
    elif is_chinese(whole):
        _spread(line, 0.0, extra / max(sum(len(box.text) - 1 for box in texts), 1), 0.0)
    elif spaces := inline.count_expandable_spaces(line):
        _spread(line, extra / spaces, 0.0, 0.0)


def _spread(box: Any, per_space: float, per_character: float, shift: float) -> float:
    """Widen a box that has moved right by `shift`; gives how far what follows it moves."""
    if not isinstance(box, boxes.TextBox | boxes.LineBox | boxes.InlineBox):
        box.translate(shift, 0)
        return shift
    box.position_x += shift
    after = shift
    if not isinstance(box, boxes.TextBox):
        for child in box.children:
            if child.is_in_normal_flow():
                after = _spread(child, per_space, per_character, after)
    elif per_character:
        box.style = box.style.copy()
        box.style["letter_spacing"] = per_character
        after += per_character * (len(box.text) - 1)
    else:
        # The text is shaped again when it is painted, so it need not be now.
        box.pango_layout.justification_spacing = per_space
        after += per_space * inline.count_expandable_spaces(box)
    box.width += after - shift
    return after
