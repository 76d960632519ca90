"""Values that wait outside a text while it is parsed, so that nothing in them is read as Markdown."""

import re
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from statreport.errors import InputError
from statreport.paper.plain import plain_text

# Unicode sets these aside for a program's own use, so no text holds them.
OPEN, CLOSE, BRACE = "\ufdd0", "\ufdd1", "\ufdd2"
MARKS = dict.fromkeys(map(ord, OPEN + CLOSE + BRACE))
SLOT = re.compile(f"{OPEN}([0-9]{{1,9}}){CLOSE}")
LONGEST_TEXT = 300_000


def check_length(size: int) -> None:
    if size > LONGEST_TEXT:
        raise InputError(
            f"too much text: the limit is {LONGEST_TEXT:,} characters. Split it into several files"
        )


class Slots:
    def __init__(self) -> None:
        self._values: list[Any] = []

    def hold(self, value: Any) -> Markup:
        """The mark that stands for a value."""
        self._values.append(value)
        return Markup(f"{OPEN}{len(self._values) - 1}{CLOSE}")

    def split(self, text: str) -> Iterator[tuple[Any, bool]]:
        """The stretches of a text and the values between them, each with whether it is a held value."""
        size = len(text)
        for position, part in enumerate(SLOT.split(text)):
            if position % 2 and int(part) < len(self._values):
                value = self._values[int(part)]
                size += len(plain_text([value]))
                check_length(size)
                yield value, True
            elif part:
                yield part, False

    def plain(self, text: str) -> str:
        if OPEN not in text:
            return str(text)
        return "".join(
            self.plain(value.source) if hasattr(value, "source") else plain_text([value])
            for value, _ in self.split(text)
        )
