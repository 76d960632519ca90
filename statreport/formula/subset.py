"""Which rows a subset selects."""

from typing import Any

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula.arguments import need_numbers
from statreport.formula.columns import Table
from statreport.formula.evaluate import evaluate
from statreport.formula.parser import parse_expression
from statreport.formula.scope import Scope
from statreport.formula.syntax import Span


def select_rows(subset: Any, data: pd.DataFrame) -> np.ndarray:
    """The 0-based positions of the selected rows, in R's order. A row whose condition is NA is left out."""
    rows, _ = selection(subset, Scope(Table(data)), strict=True)
    return rows


def selection(subset: Any, scope: Scope, *, strict: bool = False) -> tuple[np.ndarray, int]:
    """The positions, and the number of rows of NA that R would add for an NA or a position past the end."""
    count = scope.table.rows
    if subset is None:
        return np.arange(count), 0
    if not isinstance(subset, str):
        return _from_array(subset, count)
    node = parse_expression(subset)
    value = need_numbers(evaluate(node, scope), node.span)
    index = value.floats.ravel(order="F")
    if value.kind == "logical":
        if len(index) > count:
            raise node.span.error(f"the subset has {len(index):,} values, but the data has {count:,} rows")
        return _from_mask(np.resize(index, count))
    return _from_numbers(np.trunc(index), count, node.span, strict)


def _from_mask(mask: np.ndarray) -> tuple[np.ndarray, int]:
    return np.flatnonzero(mask == 1), int(np.isnan(mask).sum())


def _from_numbers(index: np.ndarray, count: int, span: Span, strict: bool) -> tuple[np.ndarray, int]:
    if (index < 0).any():
        if not (index <= 0).all():
            raise span.error(
                "the subset mixes rows to keep with rows to leave out",
                "To leave out rows 1 to 5, write -(1:5).",
            )
        kept = np.ones(count, dtype=bool)
        kept[-index[(index < 0) & (index >= -count)].astype(int) - 1] = False
        return np.flatnonzero(kept), 0
    if strict and (index > count).any():
        raise span.error(f"this asks for row {np.nanmax(index):,.0f}, but the data has {count:,} rows")
    index = index[index != 0]
    present = index <= count
    return index[present].astype(int) - 1, int((~present).sum())


def _from_array(subset: Any, count: int) -> tuple[np.ndarray, int]:
    if isinstance(subset, slice):
        return np.arange(count)[subset], 0
    values = pd.Series(subset).convert_dtypes() if np.ndim(subset) == 1 else pd.Series(dtype=object)
    if values.dtype.kind == "b":
        if len(values) != count:
            raise InputError(f"subset: the mask has {len(values):,} values, but the data has {count:,} rows")
        return _from_mask(values.to_numpy(float, na_value=np.nan))
    if values.dtype.kind not in "iu" or values.hasnans:
        raise InputError('subset: give R text such as "x > 0", a boolean mask, or positions counted from 0')
    rows = values.to_numpy(int, copy=True)
    if len(rows) and not 0 <= rows.min() <= rows.max() < count:
        raise InputError(
            f"subset: positions run from 0 to {count - 1:,}, not {rows.min():,} to {rows.max():,}"
        )
    return rows, 0
