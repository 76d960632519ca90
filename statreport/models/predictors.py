"""What the penalised and component methods take: predictors, by formula or as a plain matrix."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from statreport.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from statreport.formula.design import Design


class TooFewPredictors(InputError):
    """The method needs more columns than the formula gives."""


class ConstantPredictor(TooFewPredictors):
    """A column that does not vary cannot be scaled, and gives no component."""


class UnsuitableResponse(InputError):
    """The method or family cannot take this response."""


@dataclass(frozen=True)
class PlainResponse:
    values: np.ndarray
    levels: tuple[str, ...] | None = None
    label: str = "y"

    @property
    def kind(self) -> str:
        return "factor" if self.levels else "matrix" if self.values.ndim > 1 else "numeric"


@dataclass(frozen=True)
class PlainDesign:
    """As much of a Design as these methods read, for an x and y that come with no formula."""

    predictors: np.ndarray
    predictor_names: tuple[str, ...]
    named: bool
    index: pd.Index
    response: PlainResponse | None
    weights: np.ndarray | None
    offset: np.ndarray | None
    formula: str = "x, y"
    dropped: int = 0
    warnings: tuple[str, ...] = ()


def design_of(
    x: Any, y: Any, *, subset: Any = None, weights: Any = None, offset: Any = None, keep_unused: bool = False
) -> Design:
    """The design for a formula and its data, or for a matrix and its response."""
    if isinstance(x, str):
        from statreport.formula.design import build_design

        return build_design(x, y, subset=subset, weights=weights, offset=offset, keep_unused=keep_unused)
    if subset is not None:
        raise InputError("subset: it goes with a formula. With a plain x, pass only the rows to use.")
    matrix, named = finite_numbers("x", x), isinstance(x, pd.DataFrame)
    if matrix.ndim != 2 or not len(matrix):
        raise InputError(f"x: found the shape {matrix.shape}. Give a matrix with one row an observation.")
    n, p = matrix.shape
    response = None if y is None else _plain_response(y)
    weights = None if weights is None else finite_numbers("weights", weights).ravel()
    offset = None if offset is None else finite_numbers("offset", offset).ravel()
    for name, values in (("y", getattr(response, "values", None)), ("weights", weights), ("offset", offset)):
        if values is not None and len(values) != n:
            raise InputError(
                f"number of observations in {name} ({len(values)}) not equal to the number of rows of x ({n})"
            )
    names = tuple(map(str, x.columns)) if named else tuple(f"V{j + 1}" for j in range(p))
    index = x.index if named else pd.RangeIndex(n)
    return cast("Design", PlainDesign(matrix, names, named, index, response, weights, offset))


def _plain_response(y: Any) -> PlainResponse:
    if np.ndim(y) != 1 or pd.api.types.is_numeric_dtype(column := pd.Series(y).infer_objects()):
        values = np.atleast_1d(finite_numbers("y", y))
        return PlainResponse(values[:, 0] if values.shape[1:] == (1,) else values)
    if column.isna().any():
        raise InputError("y has missing values. Drop those rows, or give a formula, which drops them.")
    from statreport.rbase.collation import sort_levels

    factor = column.astype("category").cat.remove_unused_categories()
    if not isinstance(column.dtype, pd.CategoricalDtype):
        factor = factor.cat.reorder_categories(sort_levels(factor.cat.categories))
    return PlainResponse(factor.cat.codes.to_numpy(dtype=float), tuple(map(str, factor.cat.categories)))


def new_predictors(
    design: Design, newdata: Any, newoffset: Any = None
) -> tuple[np.ndarray, np.ndarray | None, pd.Index]:
    """The predictors, offset and row labels to predict for. None stands for the rows fitted."""
    if newdata is None:
        return design.predictors, design.offset, design.index
    if not isinstance(design, PlainDesign):
        from statreport.formula.design import NewRows

        rows = newdata if isinstance(newdata, NewRows) else design.spec.new_rows(newdata, offset=newoffset)
        return rows.x[:, int(design.intercept) :], rows.offset, rows.index
    x, index = _plain_rows(design, newdata), getattr(newdata, "index", None)
    offset = None if newoffset is None else _numbers("newoffset", newoffset).ravel()
    if offset is not None and len(offset) != len(x):
        raise InputError(f"newoffset: found {len(offset)} values for {len(x)} rows. Give one a row.")
    return x, offset, index if isinstance(index, pd.Index) else pd.RangeIndex(len(x))


def _plain_rows(design: PlainDesign, newdata: Any) -> np.ndarray:
    names = design.predictor_names
    if design.named and isinstance(newdata, pd.DataFrame):
        newdata = newdata.rename(columns=str)
        if missing := [name for name in names if name not in newdata.columns]:
            raise InputError(f'newdata: no column "{missing[0]}".{did_you_mean(missing[0], newdata.columns)}')
        newdata = newdata if tuple(newdata.columns) == names else newdata[list(names)]
    x = np.atleast_2d(_numbers("newdata", newdata))
    if x.shape[1:] != (len(names),):
        raise InputError(f"The number of variables in newx must be {len(names)}")
    return x


def _numbers(name: str, values: Any) -> np.ndarray:
    try:
        return np.array(values, dtype=float, order="F")
    except (TypeError, ValueError) as error:
        advice = "; a formula can code a factor" if name == "x" else ""
        raise InputError(f"{name}: {error}. Give numbers only{advice}.") from None


def refuse_constants(spread: np.ndarray, names: Sequence[str], scale: bool) -> None:
    """Components need a column that varies, and scaling needs all of them to."""
    if not spread.any():
        raise ConstantPredictor("no predictor varies, so there are no components")
    if scale and not spread.all():
        raise ConstantPredictor(
            f"cannot rescale a constant/zero column to unit variance: {names[int(spread.argmin())]}. "
            "Leave it out, or do not scale."
        )


def finite_numbers(name: str, values: Any) -> np.ndarray:
    numbers = _numbers(name, values)
    if not np.isfinite(numbers).all():
        raise InputError(f"{name} has missing or infinite values. Give finite numbers only.")
    return numbers


def check_options(options: dict[str, Any], *functions: Callable[..., Any]) -> None:
    """Refuses an option that none of the functions, to which the options are passed on, has."""
    known = [name for function in functions for name in function.__kwdefaults__ or ()]
    for name in options.keys() - known:
        nearest = did_you_mean(name, [option for option in known if option.startswith(name)] or known)
        raise InputError(f'no option "{name}". There are: {", ".join(known)}.{nearest}')


def whole_number(name: str, value: Any, least: int, most: float = np.inf) -> int:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool) or not least <= value <= most:
        allowed = f"from {least} to {most}" if most < np.inf else f"of at least {least}"
        raise InputError(f"{name}: found {value!r}. Give a whole number {allowed}.")
    return int(value)


def match_arg(name: str, value: Any, known: tuple[str, ...]) -> str:
    """As R's `match.arg`, which also takes the start of just one choice."""
    fits = [choice for choice in known if isinstance(value, str) and choice.startswith(value)]
    return one_of(name, fits[0] if len(fits) == 1 else value, known)


def one_of(name: str, value: Any, known: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in known:
        choices = ", ".join(f'"{choice}"' for choice in known)
        raise InputError(f"{name}: found {value!r}. Give one of {choices}.{did_you_mean(str(value), known)}")
    return value
