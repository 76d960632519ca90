"""Text that shows at a prompt as R would print it."""

from collections.abc import Iterable
from typing import Self


class Printed(str):
    """A string whose repr is the text itself, with no quotes and real line breaks."""

    @classmethod
    def of_lines(cls, lines: Iterable[str]) -> Self:
        return cls("".join(f"{line}\n" for line in lines))

    def __repr__(self) -> str:
        return str(self)
