"""Plain text on a chart: which font sets each part of it, how wide it is, and how it fits a space."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from statreport.render.fonts import Face, advance, face_with, missing_glyph

LEADING = 1.12
SMALLEST = 6.0

# The body font has only some of these, so all are set as small ordinary digits, raised or lowered.
_SHIFTED = {
    **{mark: (plain, 0.36) for mark, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789−", strict=True)},
    **{mark: (plain, -0.14) for mark, plain in zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)},
}
_SMALL = 0.72

# A line may end after a space, a joining mark or a Chinese character, but never before closing punctuation.
_HAN = "\u2e80-\u9fff"
_PIECE = re.compile(rf"（?[{_HAN}][）、，。：；]* *|[^ {_HAN}（_:/-]+[_:/-]* *|. *")


@dataclass(frozen=True)
class Run:
    """A stretch of text in one font. Lengths are in ems of the whole text's size."""

    text: str
    face: Face
    scale: float
    rise: float
    width: float


@dataclass(frozen=True)
class Block:
    lines: tuple[str, ...]
    size: float

    @property
    def width(self) -> float:
        return max((width_of(line, self.size) for line in self.lines), default=0.0)

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING


@lru_cache(maxsize=4096)
def _tidied(text: str) -> str:
    """On one line, with accents composed and without the characters that only steer layout."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in spaced if unicodedata.category(c) != "Cf" and not "\ufe00" <= c <= "\ufe0f")


def _setting(character: str) -> tuple[str, tuple[Face, float]]:
    plain, rise = _SHIFTED.get(character, (character, 0.0))
    face = face_with(plain)
    if face is None:
        raise missing_glyph(character)
    return plain, (face, rise)


@lru_cache(maxsize=4096)
def runs_of(text: str) -> tuple[Run, ...]:
    runs = []
    for (face, rise), group in groupby(map(_setting, _tidied(text)), key=lambda setting: setting[1]):
        part = "".join(plain for plain, _ in group)
        scale = _SMALL if rise else 1.0
        runs.append(Run(part, face, scale, rise, scale * sum(map(advance, part))))
    return tuple(runs)


def width_of(text: str, size: float) -> float:
    return size * sum(run.width for run in runs_of(text))


def _wrapped(text: str, ems: float, *, split_words: bool) -> list[str]:
    lines = [""]
    for word in _PIECE.findall(text):
        for piece in word if split_words and width_of(word, 1) > ems else [word]:
            if lines[-1] and width_of(lines[-1] + piece, 1) > ems:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _balanced(text: str, block: Block) -> Block:
    """In as many lines, but of more even length, so that no word is left alone on the last."""
    for slack in (1.03, 1.1, 1.2, 1.35):
        ems = slack * width_of(text, 1) / len(block.lines)
        even = Block(tuple(_wrapped(text, ems, split_words=False)), block.size)
        if len(even.lines) == len(block.lines) and even.width <= block.width:
            return even
    return block


def fitted(text: str, size: float, width: float, height: float = 0.0) -> Block:
    """The text wrapped, then made smaller, and as a last resort cut, to fit. It gets one line at least."""
    text = _tidied(text)
    if not text:
        return Block((), size)
    if width_of(text, size) <= width:
        return Block((text,), size)
    sizes = [size - step / 2 for step in range(int(2 * max(size - SMALLEST, 0)) + 1)]
    for split_words in (False, True):
        for trial in sizes:
            block = Block(tuple(_wrapped(text, width / trial, split_words=split_words)), trial)
            if block.width <= width and (len(block.lines) == 1 or block.height <= height):
                return _balanced(text, block)
    # Long names tend to differ at their ends, so it is the middle that goes.
    size = sizes[-1]
    room = max(int(height / (size * LEADING)), 1)
    for kept in range(min(len(text) - 1, int(room * width / size * 4)), 0, -1):
        cut = text[: kept - kept // 3] + "…" + text[len(text) - kept // 3 :]
        lines = _wrapped(cut, width / size, split_words=True)
        if len(lines) <= room:
            return Block(tuple(lines), size)
    return Block(("…",), size)
