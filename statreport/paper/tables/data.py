"""The tables that summarise the data: overall, in pairs and by group."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from statreport.paper.digits import with_decimals
from statreport.paper.document import Cell, Column, Inlines, Number, Row, Table
from statreport.paper.figures.variables import closest
from statreport.paper.tables.cells import BLANK, alike, cell, count, fixed, p_cell, text
from statreport.paper.tables.maker import Maker, table
from statreport.paper.tables.variables import MOST_LEVELS, MOST_VARIABLES
from statreport.study.describe import SUMMARY

_MOST_CORRELATED = 12
_SUMMARY = list(SUMMARY)
_MOMENTS = ("mean", "sd")


def data_tables(maker: Maker) -> Iterator[Table]:
    yield _overview(maker)
    if len(maker.study.description.correlations) > 1:
        yield _correlations(maker)
    if maker.study.groups and maker.study.groups.p_values:
        yield _groups(maker)


def _listed(maker: Maker, key: str) -> list[str]:
    """All the variables; among hundreds, those that the table of correlations has, and some factors."""
    description = maker.study.description
    if len(description.variables) <= MOST_VARIABLES or maker.wants_whole(key):
        return list(description.variables)
    kept = {*description.responses, *description.correlations.index, *list(description.counts)[:20]}
    return [name for name in description.variables if name in kept]


def _abridged(maker: Maker, shown: int) -> list[Inlines]:
    total = len(maker.study.description.variables)
    return [maker.note("some_variables", shown=shown, total=total)] if shown < total else []


def _overview(maker: Maker) -> Table:
    description, naming = maker.study.description, maker.naming
    names = _listed(maker, "tbl-overview")
    numeric = [name for name in names if name in description.numeric.index]
    summaries = _summaries(description.numeric.loc[numeric, _SUMMARY].to_numpy())
    rows = [
        Row((text(naming.variable(name)), *shown)) for name, shown in zip(numeric, summaries, strict=True)
    ]
    columns = [*maker.columns("variable", "left"), *maker.columns(" ".join(_SUMMARY) if numeric else "")]
    notes = _abridged(maker, len(names))
    for name, (first, last) in description.dates.items():
        notes.append(maker.note("dates", variable=naming.variable(name), first=first, last=last))
    factors = [name for name in names if name in description.counts]
    if factors and not numeric:
        columns += maker.columns("count share")
    for name in factors:
        counts = description.counts[name]
        # Below the numeric variables, each factor's row heads its two columns, as it may start a page.
        heads = [Cell(maker.head(head)) for head in ("count", "share") if numeric]
        rows.append(Row((text(naming.variable(name)), *heads), rule_above=bool(heads)))
        shown = counts if len(counts) <= MOST_LEVELS else counts.nlargest(MOST_LEVELS - 2)
        levels = [(text(level), size) for level, size in shown.items()]
        if len(shown) < len(counts):
            levels.append(
                (maker.word("other_levels", n=len(counts) - len(shown)), counts.sum() - shown.sum())
            )
        rows += [
            Row(
                (level, count(size), cell(Number(100 * size / counts.sum(), 1, suffix="%"))),
                attached=not i,
                indented=True,
            )
            for i, (level, size) in enumerate(levels)
        ]
    if any(description.missing[name] for name in names):
        notes.append(maker.note("without_missing"))
    padded = (replace(row, cells=row.cells + (BLANK,) * (len(columns) - len(row.cells))) for row in rows)
    return table("tbl-overview", maker.captions("overview"), columns, padded, notes)


def _decimals(values: np.ndarray) -> int | None:
    """For four digits of a variable's size and at least two of its spread; None for scientific notation."""
    figures = dict(zip(_SUMMARY, np.where(np.isfinite(values), np.abs(values), 0), strict=True))
    size = max(figures["mean"], figures["sd"]) or 1.0
    decimals = max(3 - _power(size), 1 - _power(figures["sd"] or size), 0)
    return None if decimals > 7 or max(figures.values()) >= 1e9 else decimals


def _summaries(figures: np.ndarray) -> Iterator[list[Cell]]:
    needed = [_decimals(values) for values in figures]
    most = max(filter(None, needed), default=0)
    for values, decimals in zip(figures, needed, strict=True):
        if decimals is None:
            yield [cell(Number(value, 2, "scientific") if value else Number(0.0, 0)) for value in values]
            continue
        # Rows that differ by a single decimal would only look ragged.
        shared, grouped = most if decimals == most - 1 else decimals, bool((np.abs(values) >= 1e4).any())
        # The quartiles of whole numbers are mostly whole, and 0.0000 would feign a precision.
        whole = all(
            value % 1 == 0 for name, value in zip(_SUMMARY, values, strict=True) if name not in _MOMENTS
        )
        yield [
            cell(
                replace(
                    with_decimals(value, 0 if whole and name not in _MOMENTS else shared), grouped=grouped
                )
            )
            for name, value in zip(_SUMMARY, values, strict=True)
        ]


def _power(value: float) -> int:
    return int(np.floor(np.log10(value)))


def _correlations(maker: Maker) -> Table:
    description = maker.study.description
    names = list(description.correlations.index)
    if len(description.numeric) > MOST_VARIABLES and not maker.wants_whole("tbl-correlations"):
        names = closest(maker.study, names, _MOST_CORRELATED)
    matrix = description.correlations.loc[names, names].to_numpy()
    labels = [maker.naming.variable(name) for name in names]
    # Numbers head the columns when the names would not fit.
    by_number = len(labels) > 10 or sum(max(7, *map(len, label.split() or [""])) for label in labels) > 72
    heads = [f"({i})" for i in range(1, len(labels) + 1)] if by_number else labels
    rows = (
        (
            text(f"{heads[i]} {label}" if by_number else label),
            *(
                _correlation(matrix[i, j], 3 if len(labels) <= 10 else 2) if j <= i else BLANK
                for j in range(len(labels))
            ),
        )
        for i, label in enumerate(labels)
    )
    notes = [
        maker.note(
            "correlations", pairwise=any(description.missing.values()), undefined=np.isnan(matrix).any()
        )
    ]
    if len(labels) < len(description.numeric):
        notes.append(maker.note("some_correlations", shown=len(labels), total=len(description.numeric)))
    columns = [*maker.columns("variable", "left"), *(Column((head,)) for head in heads)]
    return table("tbl-correlations", maker.captions("correlations"), columns, rows, notes)


def _correlation(value: float, decimals: int) -> Cell:
    return text("NA") if np.isnan(value) else fixed(value, decimals)


def _groups(maker: Maker) -> Table:
    groups, naming = maker.study.groups, maker.naming
    assert groups is not None
    rows = [Row((Cell(maker.head("rows")), *map(count, groups.sizes), BLANK))]
    for name in _listed(maker, "tbl-groups"):
        label, p = text(naming.variable(name)), p_cell(groups.p_values.get(name, np.nan))
        if name in groups.means.index:
            numbers = alike(
                [*groups.means.loc[name], *groups.sds.loc[name]], 2 if groups.sds.loc[name].max() >= 1 else 3
            )
            pairs = zip(numbers, numbers[len(groups.sizes) :], strict=False)
            rows.append(Row((label, *(_pair(mean, sd) for mean, sd in pairs), p)))
        elif name in groups.counts:
            counts = groups.counts[name]
            rows.append(Row((label, *[BLANK] * len(groups.sizes), p)))
            for (level, sizes), shares in zip(
                counts.iterrows(), (100 * counts / counts.sum()).to_numpy(), strict=True
            ):
                shown = (
                    _pair(Number(n, 0, grouped=True), Number(share, 1), "%")
                    for n, share in zip(sizes, shares, strict=True)
                )
                rows.append(Row((text(level), *shown, BLANK), indented=True))
    by = (naming.variable(groups.by),)
    columns = [
        *maker.columns("variable", "left"),
        *(Column((str(level),), "center", by) for level in groups.sizes.index),
        *maker.columns("p"),
    ]
    notes = [maker.note("groups", numeric=len(groups.means) > 0, factors=bool(groups.counts))]
    return table("tbl-groups", maker.captions("groups", variable=groups.by), columns, rows, notes)


def _pair(first: Number, second: Number, unit: str = "") -> Cell:
    return (
        BLANK
        if np.isnan(first.value)
        else Cell((first, "\xa0", replace(second, prefix="(", suffix=f"{unit})")))
    )
