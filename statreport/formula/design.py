"""A formula and a table to the design that R would fit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula.coding import Coding, FactorCoding, check_size, code_terms
from statreport.formula.columns import Table
from statreport.formula.deparse import deparse
from statreport.formula.evaluate import evaluate_variable
from statreport.formula.frame import (
    Variable,
    check_finite,
    code_variables,
    no_rows_left,
    screen,
    side_variable,
    used_levels,
)
from statreport.formula.matrix import build_matrix
from statreport.formula.parser import parse_formula
from statreport.formula.scope import Scope
from statreport.formula.spec import DesignSpec, NewRows, summed
from statreport.formula.subset import selection
from statreport.formula.syntax import Span
from statreport.formula.terms import Terms, columns_read, expand
from statreport.formula.values import Factor

__all__ = ["Design", "DesignSpec", "FactorCoding", "NewRows", "Response", "build_design"]


@dataclass(frozen=True, eq=False)
class Response:
    label: str
    values: np.ndarray  # (n,), or (n, k) from cbind; a factor's codes from 0; a logical's 0 and 1
    levels: tuple[str, ...] | None
    kind: str  # "numeric", "logical", "factor" or "matrix"


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """Later changes to the table do not reach it. Models share it, so none may write to it."""

    formula: str
    spec: DesignSpec
    x: np.ndarray  # column-major
    response: Response | None
    weights: np.ndarray | None
    offset: np.ndarray | None
    rows: np.ndarray  # positions in the data
    index: pd.Index
    data: pd.DataFrame  # as it was: pandas copies a column when the caller writes to it
    dropped: int
    warnings: tuple[str, ...]
    # The variables that cannot be read back from x: factors' codes, and numbers found only in interactions.
    held: dict[str, np.ndarray]

    def __repr__(self) -> str:
        return f"<Design {self.formula}: {self.x.shape[0]:,} rows, {self.x.shape[1]:,} columns>"

    @property
    def intercept(self) -> bool:
        return self.spec.coding.intercept

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(":".join(map("".join, parts)) or "(Intercept)" for parts in self.spec.column_parts)

    @cached_property
    def term_labels(self) -> tuple[str, ...]:
        return tuple(":".join(term.variables) for term in self.spec.coding.terms)

    @property
    def term_variables(self) -> tuple[tuple[str, ...], ...]:
        """For each term, the labels of its variables."""
        return tuple(term.variables for term in self.spec.coding.terms)

    @cached_property
    def assign(self) -> tuple[int, ...]:
        terms = enumerate(self.spec.coding.terms, 1)
        return (0,) * self.intercept + tuple(i for i, term in terms for _ in range(term.width))

    @property
    def predictors(self) -> np.ndarray:
        return self.x[:, int(self.intercept) :]

    @property
    def predictor_names(self) -> tuple[str, ...]:
        return self.columns[self.intercept :]

    def response_error(self, message: str, advice: str = "") -> InputError:
        """An error to raise, with carets under the response, or under the whole formula if it has none."""
        formula = self.spec.terms.formula
        return (formula.response or formula).span.error(message, advice)

    def with_terms(self, labels: Iterable[str]) -> "Design":
        """The design that R builds for these terms on the same rows. Their variables must be in this one."""
        old, coding = self.spec.terms, self.spec.coding
        known = dict(zip(self.term_labels, self.term_variables, strict=True))
        known |= {name: (name,) for name in old.offsets}
        sources = [old.source(known[name]) if name in known else name for name in (*labels, *old.offsets)]
        right = " + ".join(sources) or "1"
        left = "" if old.formula.response is None else f"{deparse(old.formula.response)} "
        text = f"{left}~ {right}{'' if self.intercept else ' - 1'}"
        terms = expand(parse_formula(text), ())
        arrays = dict(self.held)
        for term, columns in coding.places():
            if len(term.variables) == 1 and term.variables[0] in coding.numeric:
                arrays[term.variables[0]] = self.x[:, columns]
        used = dict.fromkeys(variable for term in terms.terms for variable in term)
        for variable in used.keys() - arrays.keys():
            raise terms.variables[variable].span.error(
                f"{variable} is not among the fitted model's variables"
            )
        factors = {variable: coding.factors[variable] for variable in used if variable in coding.factors}
        numeric = {variable: coding.numeric[variable] for variable in used if variable in coding.numeric}
        coding = code_terms(terms, factors, numeric)
        x, held = _matrix(terms, coding, arrays, len(self.x), None)
        return replace(
            self, formula=text, spec=replace(self.spec, terms=terms, coding=coding), x=x, held=held
        )


def build_design(
    formula: str,
    data: pd.DataFrame,
    *,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    keep_unused: bool = False,
) -> Design:
    """`subset` is R text, a mask or positions from 0; `weights` and `offset` are R text or arrays.

    With `keep_unused`, predictors keep the levels that no row used has, as they do in R's pls package.
    """
    scope = Scope(Table(data))
    data = scope.table.data
    terms = expand(parse_formula(formula), scope.table.positions)
    columns = columns_read(terms.variables.values(), scope.table.positions)
    if not scope.table.rows:
        raise terms.formula.span.error("the data has no rows")
    try:
        selected, dropped = selection(subset, scope)
    except InputError as error:
        raise (error.at("subset") if isinstance(subset, str) else error) from None
    if not len(selected):
        message = "no rows are left: the subset selects none"
        raise Span(subset, 0, len(subset)).error(message) if isinstance(subset, str) else InputError(message)
    check_size(len(selected), len(terms.terms), terms.formula.right.span)
    variables = {
        name: Variable(name, node, evaluate_variable(node, scope)) for name, node in terms.variables.items()
    }
    weighting, shift = side_variable("weights", weights, scope), side_variable("offset", offset, scope)
    missing, suspects = screen([*variables.values(), *filter(None, (weighting, shift))], scope.table.rows)
    rows = selected[~missing[selected]] if suspects else selected
    if not len(rows):
        raise no_rows_left(suspects, selected)
    if (terms.response,) in terms.terms:
        place = terms.terms.index((terms.response,)) + 1
        scope.warn("the response appeared on the right-hand side and was dropped")
        scope.warn(f"problem with term {place} in model.matrix: no columns are assigned")
    used = {variable for term in terms.terms if term != (terms.response,) for variable in term}
    removed = variables.keys() - used - {terms.response, *terms.offsets}
    for variable in suspects:
        if variable in (weighting, shift) or variable.label not in removed:
            check_finite(variable, rows)

    response = _response(variables[terms.response], rows, scope) if terms.response else None
    coding, arrays = code_variables(
        [v for v in variables.values() if v.label in used], terms, rows, scope, keep_unused
    )
    x, held = _matrix(
        terms, coding, arrays, len(rows), None if subset is None and len(rows) == len(data) else rows
    )
    offset_node = shift.node if shift and isinstance(offset, str) else None
    spec = DesignSpec(
        terms=terms,
        coding=coding,
        learned=scope.learned,
        data_columns=frozenset(columns + columns_read([offset_node], scope.table.positions)),
        response_levels=response.levels if response else None,
        offset_source=offset if offset_node else None,
        offset_node=offset_node,
        array_offset=shift is not None and offset_node is None,
    )
    return Design(
        formula=formula,
        spec=spec,
        x=x,
        response=response and replace(response, label=str(spec.response_label)),
        weights=_weights(weighting, rows) if weighting else None,
        offset=summed([*(variables[name] for name in terms.offsets), *filter(None, [shift])], rows),
        rows=rows,
        index=data.index if subset is None and len(rows) == len(data) else data.index[rows],
        data=data.copy(deep=False),
        dropped=dropped + len(selected) - len(rows),
        warnings=tuple(scope.warnings),
        held=held,
    )


def _response(variable: Variable, rows: np.ndarray, scope: Scope) -> Response:
    value = variable.value
    if isinstance(value, Factor):
        factor = used_levels(variable, value, rows, scope)
        return Response(variable.label, factor.codes.astype(float), factor.levels, "factor")
    kind = "matrix" if value.data.ndim == 2 else "logical" if value.kind == "logical" else "numeric"
    return Response(variable.label, np.asarray(value.data[rows], dtype=float), None, kind)


def _weights(variable: Variable, rows: np.ndarray) -> np.ndarray | None:
    weights = summed([variable], rows)
    if weights is not None and weights.min() < 0:
        raise variable.node.span.error(
            f"weights cannot be negative, but row {rows[weights.argmin()] + 1:,} has {weights.min():g}"
        )
    return weights


def _matrix(
    terms: Terms, coding: Coding, arrays: dict[str, np.ndarray], count: int, rows: np.ndarray | None
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    span = terms.formula.right.span
    check_size(count, coding.width, span)
    try:
        with np.errstate(over="raise"):
            x = build_matrix(coding, arrays, count, rows)
    except FloatingPointError:
        raise span.error(
            "an interaction is infinite (Inf): its product is too large", "Rescale it."
        ) from None
    alone = {term.variables[0] for term in coding.terms if len(term.variables) == 1}
    names = [*coding.factors, *(variable for variable in coding.numeric if variable not in alone)]
    return x, {name: arrays[name].copy() if rows is None else arrays[name][rows] for name in names}
