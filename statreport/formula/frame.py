"""The steps of R's model frame: weights and offsets, rows with NA, infinities, unused levels, coding."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula import limits
from statreport.formula.arguments import need_numbers
from statreport.formula.coding import Coding, FactorCoding, code_terms
from statreport.formula.contrasts import default_contrast, numbered
from statreport.formula.deparse import label
from statreport.formula.evaluate import evaluate_variable
from statreport.formula.parser import parse_expression
from statreport.formula.scope import Scope
from statreport.formula.syntax import Name, Node, Span
from statreport.formula.terms import Terms
from statreport.formula.values import (
    Factor,
    Numbers,
    Vector,
    as_factor,
    check_levels,
    is_missing,
    logical_as_factor,
)


@dataclass(frozen=True, slots=True, eq=False)
class Variable:
    label: str
    node: Node
    value: Vector


def side_variable(role: str, given: Any, scope: Scope) -> Variable | None:
    """Weights or an offset: a column's name, an R expression, or an array."""
    if given is None:
        return None
    if isinstance(given, str):
        named = given in scope.table.positions
        node = Name(Span(given, 0, len(given)), given) if named else parse_expression(given)
        try:
            value = evaluate_variable(node, scope)
            return Variable(label(node), node, Numbers(one_column(value, node.span)))
        except InputError as error:
            raise error.at(role) from None
    try:
        numbers = pd.Series(np.ravel(given)).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        raise InputError(f"{role}: give a column's name, an R expression or an array of numbers") from None
    if len(numbers) != scope.table.rows:
        raise InputError(
            f"{role}: there are {len(numbers):,} values, but the data has {scope.table.rows:,} rows"
        )
    return Variable(role, Name(Span(role, 0, len(role)), role), Numbers(numbers))


def one_column(value: Vector, span: Span) -> np.ndarray:
    numbers = need_numbers(value, span)
    if numbers.data.ndim != 1:
        raise span.error("one column is needed here, not a matrix")
    return numbers.floats


def screen(variables: list[Variable], count: int) -> tuple[np.ndarray, list[Variable]]:
    """Which rows lack a value, and the variables that hold an NA or an infinity."""
    missing = np.zeros(count, dtype=bool)
    suspects = []
    with np.errstate(all="ignore"):
        for variable in variables:
            value = variable.value
            if isinstance(value, Factor):
                whole = value.codes.min(initial=0) >= 0
            else:
                # One pass and no mask, where all is well.
                whole = value.data.dtype.kind != "f" or math.isfinite(np.add.reduce(value.data, axis=None))
            if not whole:
                suspects.append(variable)
                missing |= _rows_of(is_missing(value))
    return missing, suspects


def _rows_of(flags: np.ndarray) -> np.ndarray:
    return np.asarray(flags.any(axis=1)) if flags.ndim == 2 else flags


def no_rows_left(suspects: list[Variable], selected: np.ndarray) -> InputError:
    counts = [int(_rows_of(is_missing(variable.value))[selected].sum()) for variable in suspects]
    worst = suspects[int(np.argmax(counts))]
    return worst.node.span.error(
        f"no rows are left: each has a missing value, and {worst.label} is missing in "
        f"{max(counts):,} of the {len(selected):,}",
        "Leave that variable out, or fill in its values.",
    )


def check_finite(variable: Variable, rows: np.ndarray) -> None:
    if isinstance(variable.value, Numbers):
        infinite = _rows_of(np.isinf(variable.value.data))[rows]
        if infinite.any():
            others = f" and {infinite.sum() - 1:,} more" if infinite.sum() > 1 else ""
            raise variable.node.span.error(
                f"{variable.label} is infinite (Inf) in row {rows[infinite.argmax()] + 1:,}{others}",
                "Leave those rows out with a subset. A logarithm of 0 or a division by 0 is the usual cause.",
            )


def used_levels(
    variable: Variable, factor: Factor, rows: np.ndarray, scope: Scope, keep_unused: bool = False
) -> Factor:
    """The factor on the rows used, with only the levels that occur there."""
    taken = replace(factor, codes=factor.codes[rows])
    if isinstance(variable.value, Numbers):
        return taken
    used = taken if keep_unused else taken.without_unused()
    if taken.contrast is not None and used is not taken:
        scope.warn(f"contrasts dropped from factor {variable.label} due to missing levels")
    check_levels(len(used.levels), variable.node.span, limits.MODEL_LEVELS, variable.label)
    return as_factor(used, variable.node.span)


def _factor_coding(variable: Variable, factor: Factor, scope: Scope) -> FactorCoding:
    span = variable.node.span
    if len(factor.levels) < 2:
        raise span.error(
            f'{variable.label} has only one level, "{factor.levels[0]}", in the rows used',
            "A factor needs two or more. Leave it out of the formula.",
        )
    if factor.contrast is None:
        scope.reserve_contrast(len(factor.levels), span)
    contrast = factor.contrast or default_contrast(factor, span)
    return FactorCoding(factor.levels, contrast.matrix, contrast.suffixes)


def code_variables(
    variables: list[Variable], terms: Terms, rows: np.ndarray, scope: Scope, keep_unused: bool
) -> tuple[Coding, dict[str, np.ndarray]]:
    """The coding, and each variable's numbers or codes for all the rows of the data."""
    factors, numeric, arrays = {}, {}, {}
    for variable in variables:
        name, value = variable.label, logical_as_factor(variable.value)
        if isinstance(value, Factor):
            factor = used_levels(variable, value, rows, scope, keep_unused)
            factors[name] = _factor_coding(variable, factor, scope)
            # The type that pandas gives codes, which patsy then takes without a copy.
            arrays[name] = np.zeros(scope.table.rows, dtype=np.int8 if len(factor.levels) < 127 else np.int16)
            arrays[name][rows] = factor.codes
        else:
            numeric[name] = ("",) if value.data.ndim == 1 else value.names or numbered(value.data.shape[1])
            arrays[name] = value.data
    return code_terms(terms, factors, numeric), arrays
