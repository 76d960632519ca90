"""R's operators: arithmetic, comparison, logic, %in% and the colon."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from statreport.formula.arguments import need_numbers
from statreport.formula.columns import calendar, in_units_of
from statreport.formula.factors import cross_factors
from statreport.formula.scope import Scope
from statreport.formula.syntax import Span
from statreport.formula.values import (
    CALENDAR,
    DAY,
    INTEGER_MAX,
    WHOLE,
    Factor,
    Numbers,
    Vector,
    as_factor,
    as_text,
    is_missing,
)
from statreport.rbase.collation import sort_levels

Spans = tuple[Span, Span]

_ARITHMETIC = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def unary(operator: str, value: Vector, span: Span) -> Numbers:
    numbers = need_numbers(value, span)
    x = numbers.floats
    if operator == "!":
        return _logical(x == 0, np.isnan(x), numbers.names)
    return Numbers(
        -x if operator == "-" else x, "integer" if numbers.kind in WHOLE else "double", numbers.names
    )


def binary(operator: str, left: Vector, right: Vector, spans: Spans, scope: Scope) -> Vector:
    if operator == ":":
        return _colon(left, right, spans, scope)
    if operator == "%in%" or operator in _COMPARISONS:
        left, right = _beside_date(left, right, spans[0]), _beside_date(right, left, spans[1])
        if operator == "%in%":
            return _contained(left, right, spans)
        if isinstance(left, Factor) or isinstance(right, Factor):
            left, right = _ranks(operator, as_text(left, spans[0]), as_text(right, spans[1]), spans)
    left, right = need_numbers(left, spans[0]), need_numbers(right, spans[1])
    x, y = recycle([left.floats, right.floats], spans[0].to(spans[1]), scope)
    names = left.names or right.names
    if operator in _ARITHMETIC:
        return _arithmetic(operator, x, y, left, right, scope)
    missing = np.isnan(x) | np.isnan(y)
    if operator in _COMPARISONS:
        return _logical(_COMPARISONS[operator](x, y), missing, names)
    # NA & FALSE is FALSE, and NA | TRUE is TRUE.
    if operator == "&":
        false = (x == 0) | (y == 0)
        return _logical(~false, missing & ~false, names)
    true = (np.abs(x) > 0) | (np.abs(y) > 0)
    return _logical(true, missing & ~true, names)


def recycle(arrays: Sequence[np.ndarray], span: Span, scope: Scope) -> list[np.ndarray]:
    """The arrays in one shape: R repeats the shorter ones, down the columns of a matrix."""
    shapes = {array.shape for array in arrays if array.ndim == 2}
    longest = max(array.size for array in arrays) if all(array.size for array in arrays) else 0
    shape = next(iter(shapes), (longest,))
    if len(shapes) > 1 or math.prod(shape) != longest:
        raise span.error("these matrices and vectors do not have the same shape")
    if any(array.size and longest % array.size for array in arrays):
        scope.warn("longer object length is not a multiple of shorter object length")
    return [stretch(array, shape) for array in arrays]


def stretch(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    if array.shape == shape or array.shape == (1,):
        return np.broadcast_to(array, shape)
    return np.resize(array.ravel(order="F"), math.prod(shape)).reshape(shape, order="F")


def _logical(truth: np.ndarray, missing: np.ndarray, names: tuple[str, ...] | None) -> Numbers:
    return Numbers(np.where(missing, np.nan, truth), "logical", names)


def _arithmetic(
    operator: str, x: np.ndarray, y: np.ndarray, left: Numbers, right: Numbers, scope: Scope
) -> Numbers:
    result, kind = _ARITHMETIC[operator](x, y), "double"
    if _fits_integer(left) and _fits_integer(right) and operator not in ("/", "^"):
        kind = "integer"
        too_large = np.abs(result) > INTEGER_MAX
        if too_large.any():
            result[too_large] = np.nan
            if operator != "%/%":
                scope.warn("NAs produced by integer overflow")
    elif operator in ("+", "-") and (left.kind in CALENDAR) != (right.kind in CALENDAR):
        kind = left.kind if left.kind in CALENDAR else right.kind
    elif operator == "-" and left.kind == right.kind == "time":
        # R counts a difference of times in the largest unit that the smallest gap fills.
        smallest = np.fmin.reduce(np.abs(result), axis=None, initial=np.inf)
        result /= next((unit for unit in (DAY, 3600, 60) if smallest >= unit), 1)
    elif {left.kind, right.kind} == set(CALENDAR):
        x, y = (v * (DAY if side.kind == "date" else 1) for v, side in ((x, left), (y, right)))
        return _arithmetic(operator, x, y, Numbers(x, "time"), Numbers(y, "time"), scope)
    return Numbers(result, kind, left.names or right.names)


def _fits_integer(value: Numbers) -> bool:
    """R would hold a column of larger whole numbers as doubles."""
    return value.kind in WHOLE and not (np.abs(value.floats) > INTEGER_MAX).any()


def _beside_date(value: Vector, other: Vector, span: Span) -> Vector:
    """Text that is compared with a date is read as a date."""
    if not isinstance(other, Numbers) or other.kind not in CALENDAR:
        return value
    if isinstance(value, Numbers):
        return in_units_of(value, "time")
    stamps = pd.to_datetime(list(value.levels), format="ISO8601", errors="coerce", utc=True)
    if stamps.hasnans:
        raise span.error("this is compared with a date, but is not one", 'Write a date as "2020-01-31".')
    dates = in_units_of(calendar(stamps), other.kind)
    return Numbers(value.per_row(dates.data, np.nan), other.kind)


def _ranks(operator: str, left: Factor, right: Factor, spans: Spans) -> tuple[Numbers, Numbers]:
    """Numbers that compare as the labels do."""
    levels: Sequence[str] = list(dict.fromkeys(left.levels + right.levels))
    if operator not in ("==", "!="):
        for side, span in zip((left, right), spans, strict=True):
            if not (side.text or side.ordered):
                raise span.error(
                    f"{operator} has no meaning for a factor without an order", "Use ==, %in% or ordered()."
                )
        levels = left.levels if left.ordered else right.levels if right.ordered else sort_levels(levels)
    first, second = (
        np.where(codes < 0, np.nan, codes) for codes in (s.codes_among(levels) for s in (left, right))
    )
    return Numbers(first), Numbers(second)


def _contained(left: Vector, right: Vector, spans: Spans) -> Numbers:
    if isinstance(left, Numbers) and isinstance(right, Numbers):
        found = np.isin(left.floats, right.floats).ravel(order="F")
    else:
        left = as_text(left, spans[0])
        found = left.codes_among(as_text(right, spans[1]).without_unused().levels) >= 0
    if is_missing(right).any():
        found |= is_missing(left).ravel(order="F")
    return Numbers(found, "logical")


def _colon(left: Vector, right: Vector, spans: Spans, scope: Scope) -> Vector:
    whole = spans[0].to(spans[1])
    if isinstance(left, Factor) and isinstance(right, Factor) and len(left) == len(right):
        return cross_factors([as_factor(left, spans[0]), as_factor(right, spans[1])], ":", True, whole)
    ends = []
    for value, span in zip((left, right), spans, strict=True):
        numbers = need_numbers(value, span).floats.ravel()
        if len(numbers) != 1 or np.isnan(numbers[0]):
            raise span.error("inside a call, : counts from one number to another", "For a product, use *.")
        ends.append(float(numbers[0]))
    start, stop = ends
    scope.reserve_sequence(abs(stop - start) + 1, whole)
    steps = np.arange(math.floor(abs(stop - start) + 1e-10) + 1, dtype=float)
    return Numbers(
        start + steps if start <= stop else start - steps, "integer" if start.is_integer() else "double"
    )
