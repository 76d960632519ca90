"""How wide text will be, in ems, from the fonts' own metrics."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from statreport.paper.document import Footnote, Inlines, LineBreak, Link, Math, Number, Styled
from statreport.paper.numbers import spell
from statreport.render import fonts

# As in paper.css.
SCRIPT_SIZE, SCRIPT_RISE = 0.72, 0.5
_SCALES = {"code": 0.84, "superscript": SCRIPT_SIZE, "subscript": SCRIPT_SIZE}
_FOOTNOTE_MARK = 0.8
_SPACE = 0.25
# A line may end at a space, or between any two Chinese characters.
_PIECE = re.compile(r"\s|[\u2e80-\ud7ff\uff00-\uffef]|[^\s\u2e80-\ud7ff\uff00-\uffef]+")
_CHINESE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
TIMES_TEN = "×10"


@dataclass(frozen=True)
class Extent:
    lines: tuple[float, ...]
    """The width of each line when none is wrapped."""
    longest_word: float

    @property
    def width(self) -> float:
        return max(self.lines)

    def line_count(self, width: float) -> int:
        """About how many lines the text takes in this width."""
        return sum(1 if line <= width + 0.01 else math.ceil(line / width + 0.15) for line in self.lines)


@lru_cache(maxsize=20_000)
def text_width(text: str, bold: bool = False, mono: bool = False) -> float:
    return sum(fonts.advance(character, bold, mono) for character in text)


def number_width(number: Number, bold: bool = False) -> tuple[float, float]:
    """Before the decimal point, and from it on."""
    digits, power = spell(number)
    whole, point, fraction = digits.partition(".")
    after = text_width(point + fraction + TIMES_TEN * bool(power) + number.suffix, bold)
    return text_width(number.prefix + whole, bold), after + text_width(power, bold) * SCRIPT_SIZE


def extent(content: Inlines, bold: bool = False) -> Extent:
    lines = [0.0]
    word = longest = 0.0
    for width, ends_word in _pieces(content, bold, False):
        if width is None:
            lines.append(0.0)
        else:
            lines[-1] += width
            word += width
            longest = max(longest, word)
        if ends_word:
            word = 0.0
    return Extent(tuple(lines), longest)


def _pieces(content: Inlines, bold: bool, mono: bool) -> Iterator[tuple[float | None, bool]]:
    """Each piece's width (None for a forced break), and whether a line may end after it."""
    for inline in content:
        match inline:
            case str():
                for piece in _PIECE.findall(inline):
                    width = _SPACE if piece in "\n\t" else text_width(piece, bold, mono)
                    yield width, piece in " \n\t" or piece >= "\u2e80"
            case Number():
                yield sum(number_width(inline, bold)), False
            case Styled(style, inner):
                scale = _SCALES.get(style, 1.0)
                for size, ends in _pieces(inner, bold or style == "strong", mono or style == "code"):
                    yield size and size * scale, ends
            case Link(_, inner):
                yield from _pieces(inner, bold, mono)
            case Math(latex):
                from statreport.render.equations import typeset

                yield typeset(latex, False)[0].width, False
            case Footnote():
                yield _FOOTNOTE_MARK, False
            case LineBreak():
                yield None, True


def is_chinese(text: str) -> bool:
    """Whether a good part of the text is."""
    return 4 * len(_CHINESE.findall(text)) > len(text)


def shortened(text: str, width: float) -> str:
    """The text, cut with an ellipsis if it is wider."""
    used = 0.0
    for index, character in enumerate(text):
        used += fonts.advance(character)
        if used > width:
            return text[:index].rstrip() + "…"
    return text
