"""The tables of the appendix on reproducibility."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from statreport.paper.digits import significant
from statreport.paper.document import Cell, Number, Styled, Table
from statreport.paper.tables.cells import cell, count, text, tiny
from statreport.paper.tables.maker import Maker, table

if TYPE_CHECKING:
    from statreport.parity.verdict import Agreement, PublishedNumber, Reproduction

_MOST_DIFFERENCES = 30


def reproduction_tables(maker: Maker, reproduction: Reproduction) -> Iterator[Table]:
    comparison = reproduction.comparison
    if comparison and comparison.agreements:
        yield _agreement(maker, comparison.agreements)
        if any(part.differences for part in comparison.agreements):
            yield _differences(maker, comparison.agreements)
    if reproduction.published:
        yield _published(maker, reproduction.published)


def _verdict(maker: Maker, word: str) -> Cell:
    return replace(maker.word(word), strong=word != "agrees")


def _agreement(maker: Maker, agreements: tuple[Agreement, ...]) -> Table:
    def quantity(name: str) -> str:
        key = f"tables.quantities.{name}"
        return maker.wording.text(key) if maker.wording.has(key) else name.replace("_", " ")

    rows = (
        (
            text(maker.naming.part(part.name)),
            maker.word("listed", items=list(dict.fromkeys(map(quantity, part.quantities)))),
            count(part.compared),
            cell(tiny(part.largest)) if part.compared else text("–"),
            _verdict(maker, "agrees" if part.agrees else "differs" if part.differences else "unchecked"),
        )
        for part in agreements
    )
    columns = [
        *maker.columns("part quantities", "left"),
        *maker.columns("values largest"),
        *maker.columns("verdict", "left"),
    ]
    return table("tbl-agreement", maker.captions("agreement"), columns, rows)


def _differences(maker: Maker, agreements: tuple[Agreement, ...]) -> Table:
    def value(found: float | str | None) -> Cell:
        if found is None:
            return maker.word("missing")
        return text(found) if isinstance(found, str) else Cell((significant(found, 9),))

    # Taken in turns, so that one model's differences cannot crowd out another's.
    found = sorted(
        (
            (n, i, part.name, difference)
            for i, part in enumerate(agreements)
            for n, difference in enumerate(part.differences)
        ),
        key=lambda entry: entry[:2],
    )
    shown = sorted(found[:_MOST_DIFFERENCES], key=lambda entry: entry[1])
    return table(
        "tbl-differences",
        maker.captions("differences"),
        [*maker.columns("part quantity", "left"), *maker.columns("ours r")],
        (
            (text(maker.naming.part(name)), text(one.what), value(one.ours), value(one.theirs))
            for _, _, name, one in shown
        ),
        [maker.note("some_differences", shown=len(shown), total=len(found))]
        if len(shown) < len(found)
        else [],
        stub=2,
    )


def _published(maker: Maker, published: tuple[PublishedNumber, ...]) -> Table:
    def row(number: PublishedNumber) -> tuple[Cell, ...]:
        printed = number.printed.strip()
        suffix = "%" if printed.endswith("%") else ""
        if number.ours is None:
            ours = text("–")
        elif "e" in printed.lower():
            ours = cell(Number(number.ours, 4, "scientific", suffix=suffix))
        else:
            ours = cell(Number(number.ours, max(number.decimals, 0), suffix=suffix))
        verdict = "agrees" if number.agrees else "unchecked" if number.ours is None else "differs"
        return (
            Cell((Styled("code", (number.path,)),)),
            text(printed.replace("-", "−")),
            ours,
            _verdict(maker, verdict),
        )

    columns = [
        *maker.columns("quantity", "left"),
        *maker.columns("published ours", "center"),
        *maker.columns("verdict", "left"),
    ]
    return table(
        "tbl-published", maker.captions("published"), columns, map(row, published), [maker.note("published")]
    )
