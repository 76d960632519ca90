"""The coefficients of any fits, side by side."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from statreport.paper.digits import sensible
from statreport.paper.document import Caption, Cell, Column, Inlines, Number, Row, Table
from statreport.paper.tables.cells import (
    BLANK,
    alike,
    cell,
    count,
    information,
    p_cell,
    shortest,
    stars_for,
    test_statistic,
    text,
)

if TYPE_CHECKING:
    import pandas as pd

    from statreport.paper.wording import Wording

ABSENT = text("–")
ALIASED = text("NA")
ZERO = cell(Number(0.0, 0))

_COUNTS = ("nobs", "ncomp")
_STATISTICS = (
    *_COUNTS,
    *("lambda", "r_squared", "uncentred_r_squared", "adj_r_squared", "theta", "aic"),
    *("test_mae", "test_mse", "test_smape", "test_r2"),
)
_MOST_STACKED_TERMS = 24
_MOST_COLUMNS = 8


@dataclass(frozen=True)
class Estimates:
    """One model's column."""

    label: str
    coefficients: pd.DataFrame
    """By term: estimate (NaN if aliased), and std_error, statistic and p_value if the method has them."""
    statistics: Mapping[str, float] = field(default_factory=dict)
    response: str = ""
    vcov: str | None = None
    selects: bool = False
    """A zero means that the penalty removed the term."""

    @cached_property
    def has_errors(self) -> bool:
        return "std_error" in self.coefficients and bool(self.coefficients["std_error"].notna().any())


def shown_statistics(glance: Mapping[str, float], intercept: bool) -> dict[str, float]:
    """Without an intercept R's R² is uncentred, and must not share a row with the usual one."""
    statistics = {key: glance[key] for key in _STATISTICS if key in glance}
    if not intercept and "r_squared" in statistics:
        statistics["uncentred_r_squared"] = statistics.pop("r_squared")
        statistics.pop("adj_r_squared", None)
    return statistics


def estimates_of(fit: Any, label: str, vcov: str | None = None) -> Estimates:
    table = (fit.tidy(vcov=vcov) if vcov else fit.tidy()).set_index("term")
    glance = dict(fit.glance())
    if "lambda_1se" in glance:
        # R's coef gives a cv.glmnet's coefficients at this penalty.
        glance["lambda"] = glance["lambda_1se"]
    design = fit.design
    return Estimates(
        label,
        table,
        shown_statistics(glance, design.intercept),
        design.response.label if design.response else "",
        vcov,
        selects=getattr(fit, "alpha", 0) > 0,
    )


def estimates_table(
    columns: Sequence[Estimates],
    wording: Wording,
    *,
    key: str = "tbl-coefficients",
    captions: tuple[Caption, ...] = (),
    cutoffs: Sequence[float] = (0.05, 0.01, 0.001),
    digits: int = 4,
    terms: Sequence[str] | None = None,
    label: Callable[[str], str] | None = None,
    notes: Sequence[Inlines] = (),
    compact: bool = False,
) -> Table:
    """`compact` puts standard errors beside their estimates wherever the width allows."""
    if terms is None:
        terms = all_terms(columns)
    bodies = [_Body(column, terms, cutoffs, digits) for column in columns]
    tested = [column for column in columns if column.has_errors]
    # One model has room for all its tests, and a long table is shorter with its errors alongside.
    alone = len(columns) == len(tested) == 1
    beside = (compact or len(terms) > _MOST_STACKED_TERMS) and len(columns) + len(tested) <= _MOST_COLUMNS
    stacked = bool(tested) and not (alone or beside)
    responses = len({column.response for column in columns}) > 1

    def head(name: str) -> Inlines:
        return wording.inlines(f"tables.heads.{name}")

    heads, parts = [Column(head("term"), "left")], []
    for column, body in zip(columns, bodies, strict=True):
        own = [body.estimates]
        if alone:
            heads += [Column(head(name)) for name in ("estimate", "std_error", "statistic", "p")]
            own += [body.errors, body.statistics, body.p_values]
        elif beside and column.has_errors:
            heads += [Column(head(name), group=(column.label,)) for name in ("estimate", "std_error")]
            own.append(body.errors)
        else:
            heads.append(Column((column.label,)))
        parts.append(own)
    rows = []
    for i, term in enumerate(terms):
        rows.append(Row((text(label(term) if label else term), *(part[i] for own in parts for part in own))))
        if stacked and any(body.errors[i].content for body in bodies):
            rows.append(Row((BLANK, *(_bracketed(body.errors[i]) for body in bodies)), attached=True))
    for i, (name, values) in enumerate(_statistics(columns, digits, responses)):
        padded = (
            c for value, own in zip(values, parts, strict=True) for c in (value, *[BLANK] * (len(own) - 1))
        )
        rows.append(Row((Cell(head(name)), *padded), rule_above=not i and bool(terms)))
    generated = _notes(columns, bodies, wording, cutoffs, stacked)
    return Table(key, captions, tuple(heads), tuple(rows), (*generated, *notes))


def all_terms(columns: Sequence[Estimates]) -> list[str]:
    terms = dict.fromkeys(term for column in columns for term in column.coefficients.index)
    return sorted(terms, key=lambda term: term != "(Intercept)")


def stars_note(wording: Wording, cutoffs: Sequence[float]) -> Iterator[Inlines]:
    if cutoffs:
        levels = [{"stars": "*" * n, "cutoff": shortest(cutoff)} for n, cutoff in enumerate(cutoffs, 1)]
        yield wording.inlines("tables.notes.stars", levels=levels)


def errors_note(columns: Sequence[Estimates], wording: Wording, stacked: bool) -> Iterator[Inlines]:
    kinds: dict[str, list[str]] = {}
    for column in columns:
        if column.has_errors:
            kinds.setdefault(column.vcov or "classical", []).append(column.label)
    if kinds:
        entries = [
            {"vcov": vcov, "cluster": vcov.strip(" ~") if "~" in vcov else "", "models": labels}
            for vcov, labels in kinds.items()
        ]
        untested = [column.label for column in columns if not column.has_errors]
        yield wording.inlines("tables.notes.errors", kinds=entries, stacked=stacked, untested=untested)


class _Body:
    """One model's cells, for the terms shown."""

    def __init__(
        self, column: Estimates, terms: Sequence[str], cutoffs: Sequence[float], digits: int
    ) -> None:
        rows = column.coefficients.index.get_indexer(terms)
        # An absent term has the position -1, and so takes the NaN at the end.
        table = {
            name: np.append(column.coefficients.get(name, [np.nan] * len(column.coefficients)), np.nan)[rows]
            for name in ("estimate", "std_error", "statistic", "p_value")
        }
        numbers = alike([*table["estimate"], *table["std_error"]], digits)
        self.errors = [cell(number) for number in numbers[len(terms) :]]
        self.statistics = [cell(test_statistic(value)) for value in table["statistic"]]
        self.p_values = [p_cell(p) for p in table["p_value"]]
        self.estimates = [
            ABSENT
            if row < 0
            else ALIASED
            if math.isnan(number.value)
            else ZERO
            if number.value == 0
            else cell(number, stars_for(p, cutoffs))
            for row, number, p in zip(rows, numbers, table["p_value"], strict=False)
        ]


def _bracketed(error: Cell) -> Cell:
    return Cell(tuple(replace(n, prefix="(", suffix=")") for n in error.content if isinstance(n, Number)))


def _statistics(
    columns: Sequence[Estimates], digits: int, responses: bool
) -> Iterator[tuple[str, list[Cell]]]:
    if responses:
        yield "response", [text(column.response) for column in columns]
    for name in _STATISTICS:
        values = [float(column.statistics.get(name, math.nan)) for column in columns]
        if any(map(math.isfinite, values)):
            yield name, [_statistic(name, value, digits) for value in values]


def _statistic(name: str, value: float, digits: int) -> Cell:
    if name in _COUNTS:
        return count(value)
    if name.endswith(("r_squared", "r2")) and abs(value) < 1e4:
        return cell(Number(value, digits))
    return cell(information(value) if name == "aic" else sensible(value, digits))


def _notes(
    columns: Sequence[Estimates],
    bodies: list[_Body],
    wording: Wording,
    cutoffs: Sequence[float],
    stacked: bool,
) -> Iterator[Inlines]:
    yield from errors_note(columns, wording, stacked)
    if any(column.has_errors for column in columns):
        yield from stars_note(wording, cutoffs)
    if any(column.selects and ZERO in body.estimates for column, body in zip(columns, bodies, strict=True)):
        yield wording.inlines("tables.notes.zero")
    for name, mark in (("aliased", ALIASED), ("absent", ABSENT)):
        if any(mark in body.estimates for body in bodies):
            yield wording.inlines(f"tables.notes.{name}")
