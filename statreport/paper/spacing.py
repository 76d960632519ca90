"""The gap that Chinese typography leaves beside Latin letters and digits.

A template cannot type it, since it does not know in which script a variable is named.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from statreport.paper.document import Block, Figure, Inline, Inlines, Math, Number, Styled, Table
from statreport.paper.plain import plain_text
from statreport.paper.traversal import with_inner_blocks, with_texts
from statreport.paper.wording import Wording

_HAN = "[㐀-鿿]"
_LATIN = "[A-Za-z0-9Α-ω²%()<>=−]"
_JUNCTION = re.compile(f"(?<={_HAN})(?={_LATIN})|(?<={_LATIN})(?={_HAN})")

B = TypeVar("B", bound=Block)


def spaced(blocks: Iterable[B], wording: Wording) -> list[B]:
    """Only for generated text: an author's own words, and the cells of tables, stay as typed."""
    gap = wording.text("words.spacing.between_scripts")
    return [_block(block, gap) for block in blocks] if gap else list(blocks)


def _block(block: B, gap: str) -> B:
    if isinstance(block, Table | Figure):
        captions = tuple(replace(caption, content=_text(caption.content, gap)) for caption in block.captions)
        return replace(block, captions=captions, notes=tuple(_text(note, gap) for note in block.notes))
    inner = with_inner_blocks(block, lambda blocks: tuple(_block(one, gap) for one in blocks))
    return with_texts(inner, lambda content: _text(content, gap)) if getattr(inner, "content", ()) else inner  # type: ignore[return-value]


def _text(content: Inlines, gap: str) -> Inlines:
    parts: list[Inline] = []
    last = ""
    for part in content:
        shown = (
            "0"
            if isinstance(part, Number | Math) or (isinstance(part, Styled) and part.style == "code")
            else plain_text([part])
            if isinstance(part, str | Styled)
            else ""
        )
        if _JUNCTION.search(last + shown[:1]):
            parts.append(gap)
        last = shown[-1:]
        if isinstance(part, Styled) and part.style != "code":
            part = replace(part, content=_text(part.content, gap))
        parts.append(_JUNCTION.sub(gap, part) if isinstance(part, str) else part)
    return tuple(parts)
