"""The tables that list the variables and say how factors are coded."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from statreport.paper.document import Cell, Column, Table
from statreport.paper.facts.data import Coding
from statreport.paper.figures.variables import finite, values_of
from statreport.paper.tables.cells import count, fixed, text
from statreport.paper.tables.maker import Maker, table

MOST_VARIABLES = 100
_MOST_BARE_VARIABLES = 20
MOST_LEVELS = 12
_MOST_CODING_COLUMNS = 8


def variable_tables(maker: Maker) -> Iterator[Table]:
    yield _variables(maker)
    codings = maker.facts.data.codings
    if len(codings) == 1 and codings[0].columns <= _MOST_CODING_COLUMNS:
        yield _coding_matrix(maker, codings[0])
    elif codings:
        yield _coding_list(maker, codings)


def _variables(maker: Maker) -> Table:
    description, naming = maker.study.description, maker.naming

    def role(name: str) -> Cell:
        return maker.word("response" if name in description.responses else "predictor")

    @cache
    def kind(name: str) -> Cell:
        if name in description.counts:
            return maker.word("factor", levels=len(description.counts[name]))
        if name in description.dates:
            return maker.word("date")
        values = values_of(maker.study, name)
        whole = not any((finite(part) % 1).any() for part in (values[:64], values))
        return maker.word("integer" if whole else "number")

    bare = {
        name
        for name in description.variables
        if naming.variable(name) == name and not naming.unit(name) and not naming.description(name)
    }
    # Dozens of rows that each say "numeric predictor" tell no more than one does.
    pooled = len(bare) > _MOST_BARE_VARIABLES and not maker.wants_whole("tbl-variables")
    rows: dict[object, list[str]] = {}
    for name in description.variables:
        rows.setdefault((role(name), kind(name)) if pooled and name in bare else name, []).append(name)
    names = [members[0] for members in rows.values()]
    columns = {
        "variable": [_names(maker, members) for members in rows.values()],
        "column": [text("" if others else name) for name, *others in rows.values()],
        "role": [role(name) for name in names],
        "type": [kind(name) for name in names],
        "unit": [text(naming.unit(name)) for name in names],
        "description": [text(naming.description(name)) for name in names],
    }
    filled = {head: cells for head, cells in columns.items() if any(cell.content for cell in cells)}
    if all(naming.variable(name) == name for name in names):
        filled.pop("column", None)
    if "description" in filled:
        del filled["role"]
    heads = maker.columns(" ".join(filled), "left")
    return table("tbl-variables", maker.captions("variables"), heads, zip(*filled.values(), strict=True))


def _names(maker: Maker, names: list[str]) -> Cell:
    if len(names) == 1:
        return text(maker.naming.variable(names[0]))
    return maker.word("levels", levels=names, limit=MOST_VARIABLES if len(names) <= MOST_VARIABLES else 5)


def _coding_matrix(maker: Maker, coding: Coding) -> Table:
    whole = bool((coding.matrix % 1 == 0).all())
    return table(
        "tbl-coding",
        maker.captions("coding", variable=coding.variable, dummy=coding.reference is not None),
        [
            Column((maker.naming.variable(coding.variable),), "left"),
            *(Column((maker.naming.term(name),)) for name in coding.names),
        ],
        (
            (text(level), *(fixed(value, 0 if whole else 3) for value in row))
            for level, row in zip(coding.levels, coding.matrix, strict=True)
        ),
        [maker.note("reference", level=coding.reference)] if coding.reference is not None else [],
    )


def _coding_list(maker: Maker, codings: tuple[Coding, ...]) -> Table:
    def row(coding: Coding) -> tuple[Cell, ...]:
        others = [level for level in coding.levels if level != coding.reference]
        every = coding.columns == len(coding.levels)
        return (
            text(maker.naming.variable(coding.variable)),
            maker.word("every_level" if every else "contrasts")
            if coding.reference is None
            else text(coding.reference),
            maker.word("levels", levels=others, limit=MOST_LEVELS),
            count(coding.columns),
        )

    columns = [*maker.columns("variable reference levels", "left"), *maker.columns("columns")]
    return table("tbl-coding", maker.captions("codings"), columns, map(row, codings), [maker.note("dummies")])
