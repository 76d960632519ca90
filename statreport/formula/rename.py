"""Finds a formula's columns whatever their letter case."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from statreport.formula.deparse import deparse_name
from statreport.formula.parser import parse_expression, parse_formula
from statreport.formula.syntax import Node, names_in
from statreport.formula.terms import BUILT_IN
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
