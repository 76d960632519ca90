"""Summaries and correlations of a study's variables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from statreport.models.row_blocks import over_spans
from statreport.study.outcome import Description

MOST_CORRELATED = 40
SUMMARY = ("min", "q1", "median", "mean", "q3", "max", "sd")


def is_factor(column: pd.Series) -> bool:
    return not pd.api.types.is_datetime64_any_dtype(column) and not is_number(column)


def is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def as_factor(column: pd.Series) -> pd.Series:
    """A factor or logical column, with only the levels that occur, named as R names them."""
    factor = column.astype("category")
    factor = factor.cat.rename_categories(
        lambda level: str(level).upper() if isinstance(level, bool | np.bool_) else str(level)
    )
    sizes = factor.value_counts(sort=False)
    return factor.cat.remove_categories(sizes.index[sizes == 0].tolist())


def describe(frame: pd.DataFrame, variables: Sequence[str], responses: Sequence[str]) -> Description:
    columns = {name: frame[name] for name in variables}
    numbers = {name: _floats(column) for name, column in columns.items() if is_number(column)}
    with np.errstate(all="ignore"):
        summaries = np.array([_summary(values) for values in numbers.values()]).reshape(-1, len(SUMMARY))
        numeric = pd.DataFrame(summaries, index=list(numbers), columns=list(SUMMARY))
        shown = _closest(numbers, {name: columns[name] for name in responses})
        kept = [numbers[name] for name in shown]
        correlations = pd.DataFrame(_correlate(kept, kept), index=shown, columns=shown)
    return Description(
        variables=tuple(variables),
        responses=tuple(responses),
        missing={name: len(column) - int(column.count()) for name, column in columns.items()},
        numeric=numeric,
        counts={
            name: as_factor(column).value_counts(sort=False).rename(index=str)
            for name, column in columns.items()
            if is_factor(column)
        },
        modes={
            name: float(columns[name].mode().iloc[0])
            for name in responses
            if name in numbers
            and columns[name].count()
            and not (numbers[name] > np.floor(numbers[name])).any()
        },
        correlations=correlations,
        dates={
            name: (f"{column.min():%Y-%m-%d}", f"{column.max():%Y-%m-%d}")
            for name, column in columns.items()
            if pd.api.types.is_datetime64_any_dtype(column) and column.count()
        },
    )


def _floats(column: pd.Series) -> np.ndarray:
    return np.asarray(column, dtype=float)


def _summary(values: np.ndarray) -> list[float]:
    # One sort is quicker than numpy's partition for five quantiles, and it puts NaN last.
    ordered = np.sort(values)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    if not ordered.size:
        return [np.nan] * len(SUMMARY)
    position = np.linspace(0, ordered.size - 1, 5)
    below, above = ordered[np.floor(position).astype(int)], ordered[np.ceil(position).astype(int)]
    low, q1, median, q3, high = np.where(below == above, below, below + position % 1 * (above - below))
    return [low, q1, median, ordered.mean(), q3, high, ordered.std(ddof=1) if ordered.size > 1 else np.nan]


def _closest(numbers: dict[str, np.ndarray], responses: dict[str, pd.Series]) -> list[str]:
    """The numeric variables, or if there are too many, those most correlated with a response."""
    names = list(numbers)
    if len(names) <= MOST_CORRELATED:
        return names
    targets = [
        _floats(column if is_number(column) else column.astype("category").cat.codes.where(column.notna()))
        for column in responses.values()
    ]
    closeness = np.nan_to_num(np.abs(_correlate(list(numbers.values()), targets))).max(axis=1, initial=0)
    closeness[[name in responses for name in names]] = np.inf
    return [names[i] for i in np.sort(np.argsort(-closeness, kind="stable")[:MOST_CORRELATED])]


def _correlate(left: list[np.ndarray], right: list[np.ndarray]) -> np.ndarray:
    """R's cor(left, right, use = "pairwise"), a span of rows at a time."""
    if not left or not right:
        return np.zeros((len(left), len(right)))
    # Any value of a column centres it well enough, and leaves a constant column at exactly zero.
    centres = [np.array([[column[np.argmax(column == column)]] for column in side]) for side in (left, right)]

    def sums(rows: slice) -> np.ndarray:
        x, y = (
            np.array([c[rows] for c in side]) - at for side, at in zip((left, right), centres, strict=True)
        )
        x_missing, y_missing = np.isnan(x), np.isnan(y)
        if x_missing.any() or y_missing.any():
            x[x_missing], y[y_missing] = 0, 0
            x_present, y_present = 1.0 - x_missing, 1.0 - y_missing
        else:
            x_present = y_present = np.ones((1, x.shape[1]))
        pairs = [
            (x_present, y_present),
            (x, y_present),
            (x_present, y),
            (x**2, y_present),
            (x_present, y**2),
            (x, y),
        ]
        return np.array(np.broadcast_arrays(*(a @ b.T for a, b in pairs)))

    n, sum_x, sum_y, sum_xx, sum_yy, sum_xy = np.sum(over_spans(sums, (len(left[0]), len(left))), axis=0)
    spread = np.sqrt(sum_xx - sum_x**2 / n) * np.sqrt(sum_yy - sum_y**2 / n)
    return np.where(spread > 0, np.clip((sum_xy - sum_x * sum_y / n) / spread, -1, 1), np.nan)
