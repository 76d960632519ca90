"""Finds a formula's columns whatever their letter case."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from statreport.formula.deparse import deparse_name
from statreport.formula.parser import parse_expression, parse_formula
from statreport.formula.syntax import Node, names_in
from statreport.formula.terms import BUILT_IN, columns_read, columns_used
from statreport.formula.tokens import tokenize


def match_columns(text: str, columns: Iterable[Hashable]) -> str:
    """The formula or expression, with each name that fits one column but for case changed to that column."""
    by_folded = defaultdict(set)
    for column in map(str, columns):
        by_folded[column.casefold()].add(column)
    sides: list[Node | None]
    if any(token.kind == "~" for token in tokenize(text)):
        formula = parse_formula(text)
        sides = [formula.response, formula.right]
    else:
        sides = [parse_expression(text)]
    pieces, done = [], 0
    for name in (name for side in sides for name in names_in(side)):
        fits = by_folded.get(name.name.casefold(), set())
        # In raw = T the name means TRUE, even beside a column called t.
        if len(fits) == 1 and name.name not in fits and name.name not in BUILT_IN:
            pieces += [text[done : name.span.start], deparse_name(*fits)]
            done = name.span.end
    return "".join(pieces) + text[done:]


class ColumnMatcher:
    """Respells what a user typed with a file's column names, and notes the columns that it reads."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.columns = columns
        self.used: set[str] = set()

    @property
    def needed(self) -> list[str]:
        return [column for column in self.columns if column in self.used]

    def fitting(self, name: str) -> list[str]:
        """The column of this name, or else those that differ from it only in case."""
        return (
            [name] if name in self.columns else [c for c in self.columns if c.casefold() == name.casefold()]
        )

    def formula(self, text: str) -> str:
        text = match_columns(text, self.columns)
        self.used.update(columns_used(text, self.columns))
        return text

    def expression(self, text: str) -> str:
        text = match_columns(text, self.columns)
        self.used.update(columns_read([parse_expression(text)], self.columns))
        return text

    def column_or_expression(self, text: str) -> str:
        """A column's name needs no backticks when it stands alone."""
        if len(fits := self.fitting(text)) != 1:
            return self.expression(text)
        self.used.update(fits)
        return fits[0]
