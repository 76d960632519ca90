"""The words on and around figures, from a language's figures.toml."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from statreport.paper.document import Figure, Inline, Inlines, Paragraph
from statreport.paper.plain import plain_text
from statreport.paper.spacing import spaced

if TYPE_CHECKING:
    from statreport.paper.chart import Chart
    from statreport.paper.naming import Naming
    from statreport.paper.wording import Wording

Item = TypeVar("Item")


@dataclass(frozen=True)
class Voice:
    wording: Wording
    naming: Naming

    def text(self, phrase: str, **values: object) -> str:
        text = self.wording.text(f"figures.{phrase}", **values)
        return text if text.isascii() else plain_text(spaced([Paragraph((text,))], self.wording)[0].content)

    def note(self, phrase: str, **values: object) -> Inlines:
        return self.wording.inlines(f"figures.{phrase}", **values)

    def figure(
        self,
        key: str,
        phrase: str,
        chart: Chart,
        notes: Sequence[Inlines],
        **values: Callable[[Naming], object],
    ) -> Figure:
        """A caption may be in two languages, so each of its values is a function of that language's names."""

        def spoken(value: Callable[[Naming], object]) -> Callable[[Wording], object]:
            return lambda wording: value(self.naming.speaking(wording))

        captions = self.wording.captions(
            f"figures.{phrase}", **{name: spoken(value) for name, value in values.items()}
        )
        space = self.text("between_sentences", space=" ")
        note: list[Inline] = []
        for sentence in notes:
            note.extend([space, *sentence] if note and space else sentence)
        return Figure(key, captions, chart, (tuple(note),) if note else ())


def numbered(key: str, number: int) -> str:
    """The key of the first, second and so on of one kind of figure, counting from 0."""
    return f"{key}-{number + 1}" if number else key


def in_batches(items: Sequence[Item], most: int) -> Iterator[Sequence[Item]]:
    """As few batches as will do, of nearly equal size."""
    count = -(-len(items) // most)
    for number in range(count):
        yield items[-(-number * len(items) // count) : -(-(number + 1) * len(items) // count)]
