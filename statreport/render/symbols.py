"""Maths that is only symbols with simple scripts, such as R² or p < 0.05, as styled text."""

from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from statreport.paper.document import Inline, Inlines, Math, Styled
from statreport.paper.plain import plain_text
from statreport.render.mathml import to_mathml

_SPACED = set("=<>≤≥≈≠±×")
_RAISED = {"2": "²", "3": "³"}


class _NeedsTypesetting(Exception):
    pass


@lru_cache(maxsize=1024)
def as_text(latex: str) -> Inlines | None:
    """None for maths that needs an equation."""
    try:
        return tuple(_inlines(to_mathml(latex, False), scripted=False))
    except _NeedsTypesetting:
        return None


def unformatted(content: Inlines) -> str:
    """For a terminal or a spreadsheet: λ and R² where the document has LaTeX."""
    parts = (
        part
        for inline in content
        for part in (isinstance(inline, Math) and as_text(inline.latex)) or [inline]
    )
    return "".join(map(_unformatted, parts))


def _unformatted(inline: Inline) -> str:
    text = plain_text([inline])
    if isinstance(inline, Styled) and inline.style == "superscript":
        return _RAISED.get(text, "^" + text)
    return "_" + text if isinstance(inline, Styled) and inline.style == "subscript" else text


def _inlines(element: Element, scripted: bool) -> Iterator[Inline]:
    text = element.text or ""
    special = text > "\uffff" or element.get("mathvariant") not in (None, "normal")
    if element.tag in ("math", "mrow"):
        for part in element:
            yield from _inlines(part, scripted)
    elif element.tag in ("msub", "msup") and not scripted:
        yield from _inlines(element[0], scripted)
        yield Styled(
            "subscript" if element.tag == "msub" else "superscript", tuple(_inlines(element[1], True))
        )
    elif element.tag not in ("mi", "mn", "mo", "mtext") or len(element) or special:
        raise _NeedsTypesetting
    elif text in _SPACED and not scripted:
        yield f"\xa0{text}\xa0"
    elif element.tag == "mi" and len(text) == 1 and text.isalpha() and not element.get("mathvariant"):
        yield Styled("emphasis", (text,))
    else:
        yield text + " " * (element.tag == "mi" and len(text) > 1)
