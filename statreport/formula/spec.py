"""What a design has learned from its data, and how it turns new data into rows of the same matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula.arguments import need_numbers
from statreport.formula.coding import Coding, ColumnParts, FactorCoding, check_size
from statreport.formula.columns import Table
from statreport.formula.evaluate import evaluate_variable
from statreport.formula.frame import Variable, one_column, screen, side_variable
from statreport.formula.matrix import build_matrix
from statreport.formula.scope import Scope
from statreport.formula.syntax import Name, Node
from statreport.formula.terms import Terms, columns_read
from statreport.formula.values import Factor, Numbers, Vector, as_text


@dataclass(frozen=True, eq=False)
class NewRows:
    """One row for each row of the new data. Where `complete` is false, `x` holds a NaN."""

    x: np.ndarray
    offset: np.ndarray | None
    response: np.ndarray | None  # coded as the fit's
    complete: np.ndarray
    unseen: np.ndarray  # the rows that are incomplete because of a level that the fit never saw
    index: pd.Index
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class DesignSpec:
    terms: Terms
    coding: Coding
    learned: dict[Any, Any]
    data_columns: frozenset[str]
    response_levels: tuple[str, ...] | None
    offset_source: str | None  # the offset argument, if it was text
    offset_node: Node | None
    array_offset: bool

    @property
    def factors(self) -> dict[str, FactorCoding]:
        return self.coding.factors

    @cached_property
    def column_parts(self) -> tuple[ColumnParts, ...]:
        return self.coding.column_parts()

    @property
    def response_label(self) -> str | None:
        """As R names the response: a bare column has no backticks."""
        node = self.terms.formula.response
        return node.name if isinstance(node, Name) else self.terms.response

    @cached_property
    def response_variables(self) -> tuple[str, ...]:
        return tuple(columns_read([self.terms.formula.response], self.data_columns))

    @cached_property
    def predictor_variables(self) -> tuple[str, ...]:
        """The columns behind the terms. Those of removed terms and of offsets are not among them."""
        return tuple(columns_read(self._predictors.values(), self.data_columns))

    @cached_property
    def offset_variables(self) -> tuple[str, ...]:
        nodes = [self.terms.variables[name] for name in self.terms.offsets]
        return tuple(columns_read([*nodes, self.offset_node], self.data_columns))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The columns of the response, the terms and the offsets, in that order."""
        return tuple(
            dict.fromkeys(self.response_variables + self.predictor_variables + self.offset_variables)
        )

    @property
    def _predictors(self) -> dict[str, Node]:
        coded = self.coding.factors.keys() | self.coding.numeric.keys()
        return {name: node for name, node in self.terms.variables.items() if name in coded}

    def new_rows(
        self,
        data: pd.DataFrame,
        *,
        response: bool = False,
        offset: Any = None,
        unseen: str = "error",
        frozen: bool = False,
    ) -> NewRows:
        """The design for new data. `offset` stands in for the fit's offset argument.

        A level that the fit never saw is an error, or with unseen="missing" makes its row incomplete.
        R works out the likes of mean(x) afresh on the new rows. With `frozen` they keep the fit's values,
        so that no row's result depends on the others.
        """
        scope = Scope(Table(data), self.learned, refuse_unseen=unseen != "missing", frozen=frozen)
        count = scope.table.rows
        check_size(count, self.coding.width, self.terms.formula.span)
        if self.array_offset and offset is None:
            raise InputError(
                "the fit's offset was an array, so new data has none. Name a column as the offset."
            )
        levels = {name: factor.levels for name, factor in self.factors.items()}
        predictors = [self._variable(name, levels.get(name), scope) for name in self._predictors]
        offsets = [self._variable(name, None, scope) for name in self.terms.offsets]
        offsets += filter(
            None, [side_variable("offset", self.offset_source if offset is None else offset, scope)]
        )
        outcome = []
        if response and self.terms.response is not None:
            outcome.append(self._variable(self.terms.response, self.response_levels, scope))
        missing, suspects = screen(predictors + offsets + outcome, count)
        arrays = {
            v.label: np.maximum(v.value.codes, 0) if isinstance(v.value, Factor) else v.value.data
            for v in predictors
        }
        with np.errstate(all="ignore"):
            x = build_matrix(self.coding, arrays, count)
        # Only the columns that a gap touches, since R predicts past a gap in an aliased column.
        gaps = {v.label: v.value.codes < 0 for v in suspects if isinstance(v.value, Factor)}
        for term, columns in self.coding.places() if gaps else ():
            for variable in gaps.keys() & term.variables:
                x[gaps[variable], columns] = np.nan
        x[screen(offsets + outcome, count)[0]] = np.nan
        return NewRows(
            x=x,
            offset=summed(offsets, slice(None)),
            response=_numbers(outcome[0].value) if outcome else None,
            complete=~missing,
            unseen=scope.unseen,
            index=scope.table.data.index,
            warnings=tuple(scope.warnings),
        )

    def _variable(self, name: str, levels: tuple[str, ...] | None, scope: Scope) -> Variable:
        """A variable of new data, as numbers or among the levels that it had in the fit."""
        node = self.terms.variables[name]
        value = evaluate_variable(node, scope)
        if levels is not None:
            return Variable(name, node, scope.among_fitted(as_text(value, node.span), levels, node))
        if isinstance(value, Factor) and (value.codes < 0).all():
            value = Numbers(_numbers(value))
        return Variable(name, node, need_numbers(value, node.span))


def summed(offsets: list[Variable], rows: np.ndarray | slice) -> np.ndarray | None:
    if not offsets:
        return None
    return np.sum([one_column(offset.value, offset.node.span)[rows] for offset in offsets], axis=0)


def _numbers(value: Vector) -> np.ndarray:
    return (
        np.where(value.codes < 0, np.nan, value.codes)
        if isinstance(value, Factor)
        else value.data.astype(float)
    )
