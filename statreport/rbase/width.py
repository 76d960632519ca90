"""How many console columns a text takes. Chinese is double width, and accents take none."""

import unicodedata

LINE_WIDTH = 80

_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def text_width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def pad_left(text: str, width: int) -> str:
    return " " * (width - text_width(text)) + text


def pad_right(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))


def escaped(label: str) -> str:
    """A row or column name as R prints it, even unquoted."""
    return label.translate(_ESCAPES)
