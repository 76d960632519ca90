"""The columns of a DataFrame as R's vectors."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from statreport.errors import InputError
from statreport.formula.syntax import Name, Span
from statreport.formula.terms import unknown_column
from statreport.formula.values import DAY, Factor, Numbers, Vector, labelled, number_labels

_NUMBER_KINDS = {"b": "logical", "i": "integer", "u": "integer", "f": "double"}
_INFERRED_KINDS = {
    "boolean": "logical",
    "empty": "logical",
    "integer": "integer",
    "integer-na": "integer",
    "floating": "double",
    "mixed-integer-float": "double",
    "decimal": "double",
}


class Table:
    """A DataFrame's columns by the text of their names."""

    def __init__(self, data: pd.DataFrame | dict[str, Any]) -> None:
        if isinstance(data, dict):
            try:
                data = pd.DataFrame(data, [0] if all(map(np.isscalar, data.values())) else None)
            except ValueError as error:
                raise InputError(f"the data's columns do not make a table: {error}") from None
        if not isinstance(data, pd.DataFrame):
            raise InputError(f"the data must be a pandas DataFrame, not {type(data).__name__}")
        self.data = data
        self.rows = len(data)
        names = [str(name) for name in data.columns.tolist()]
        self.positions = dict(zip(names, range(len(names)), strict=True))
        self.repeats = Counter(names) if len(self.positions) < len(names) else Counter()

    def read(self, node: Name) -> Vector:
        if node.name not in self.positions:
            raise unknown_column(node, self.positions)
        if self.repeats and self.repeats[node.name] > 1:
            raise node.span.error(
                f'the data has {self.repeats[node.name]} columns called "{node.name}"',
                "Give each its own name.",
            )
        # The public ways build a Series for each column, which takes 20 times as long on a wide table.
        array = self.data._get_column_array(self.positions[node.name])
        return _vector(array, node.name, node.span)


def _vector(array: Any, name: str, span: Span) -> Vector:
    dtype = array.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return labelled(array.codes, _labels(dtype.categories), ordered=bool(dtype.ordered))
    if dtype.kind in _NUMBER_KINDS:
        data = array if isinstance(array, np.ndarray) else array.to_numpy(float, na_value=np.nan)
        return Numbers(data, _NUMBER_KINDS[dtype.kind])
    inferred = infer_dtype(array, skipna=True)
    if inferred == "string":
        codes, distinct = pd.factorize(array)
        return Factor(codes, tuple(distinct.tolist()), text=True)
    if inferred in _INFERRED_KINDS:
        return Numbers(pd.Series(array).to_numpy(float, na_value=np.nan), _INFERRED_KINDS[inferred])
    if inferred in ("date", "datetime", "datetime64"):
        return calendar(pd.to_datetime(array, utc=True))
    if inferred in ("timedelta", "timedelta64"):
        return Numbers(np.asarray(pd.to_timedelta(array).total_seconds()) / DAY)
    kinds = sorted({type(value).__name__ for value in pd.Series(array).dropna().head(100_000)})
    raise span.error(
        f'column "{name}" holds {" and ".join(kinds)} values',
        "A column must hold only numbers, only text, only logical values or only dates.",
    )


def calendar(stamps: pd.DatetimeIndex) -> Numbers:
    """pandas has one type for R's Date and POSIXct. Stamps that all fall at midnight are dates."""
    seconds = (stamps.tz_localize(None).to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    return Numbers(seconds, "time") if (seconds % DAY > 0).any() else Numbers(seconds / DAY, "date")


def in_units_of(value: Numbers, kind: str) -> Numbers:
    """A date as a time, or a time as a date."""
    if {value.kind, kind} != {"date", "time"}:
        return value
    return replace(value, data=value.data * DAY if kind == "time" else value.data / DAY, kind=kind)


def _labels(categories: pd.Index) -> list[str]:
    if categories.dtype.kind in "bf":
        return number_labels(categories.to_numpy(float), _NUMBER_KINDS[categories.dtype.kind])
    if isinstance(categories, pd.DatetimeIndex):
        dates = calendar(categories)
        return number_labels(dates.data, dates.kind)
    return [str(level).upper() if isinstance(level, bool) else str(level) for level in categories.tolist()]
