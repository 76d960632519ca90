"""What every table of a study is made with: its words, its names and its digits."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from statreport.paper.document import Caption, Cell, Column, Inlines, Row, Table

if TYPE_CHECKING:
    from statreport.paper.facts.study import Facts
    from statreport.paper.naming import Naming


class Maker:
    def __init__(self, naming: Naming, facts: Facts) -> None:
        self.naming, self.facts = naming, facts
        self.study, self.wording = naming.study, naming.wording
        self.config = self.study.project.config
        self.digits = self.config.paper.digits
        self._constant: dict[str, Inlines] = {}

    def head(self, name: str, /, **values: Any) -> Inlines:
        return self._phrase(f"tables.heads.{name}", values)

    def word(self, name: str, /, **values: Any) -> Cell:
        return Cell(self._phrase(f"tables.words.{name}", values))

    def note(self, name: str, /, **values: Any) -> Inlines:
        return self._phrase(f"tables.notes.{name}", values)

    def _phrase(self, key: str, values: dict[str, Any]) -> Inlines:
        if values:
            return self.wording.inlines(key, **values)
        if key not in self._constant:
            self._constant[key] = self.wording.inlines(key)
        return self._constant[key]

    def columns(
        self, names: str, align: Literal["left", "center", "decimal"] = "decimal", group: str = ""
    ) -> list[Column]:
        return [Column(self.head(name), align, (group,) if group else ()) for name in names.split()]

    def captions(
        self, name: str, /, models: Sequence[str] = (), variable: str = "", **values: Any
    ) -> tuple[Caption, ...]:
        return self.wording.captions(
            f"tables.captions.{name}",
            models=lambda wording: [self.naming.speaking(wording).model_phrase(model) for model in models],
            variable=lambda wording: self.naming.speaking(wording).variable(variable),
            **values,
        )

    def wants_whole(self, key: str) -> bool:
        """A table that the config names is never abridged."""
        return key in (self.config.paper.tables or ())


def table(
    key: str,
    captions: tuple[Caption, ...],
    columns: Iterable[Column],
    rows: Iterable[Row | Sequence[Cell]],
    notes: Iterable[Inlines] = (),
    stub: int = 1,
) -> Table:
    whole = tuple(row if isinstance(row, Row) else Row(tuple(row)) for row in rows)
    return Table(key, captions, tuple(columns), whole, tuple(notes), stub)
