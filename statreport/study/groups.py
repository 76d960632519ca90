"""The descriptive table by group, with R's default test for each variable."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from statreport.errors import InputError
from statreport.study.describe import as_factor, is_factor, is_number
from statreport.study.outcome import GroupTable

MOST_GROUPS = 20


def describe_groups(frame: pd.DataFrame, by: str, variables: Sequence[str]) -> GroupTable:
    column = frame[by]
    found = column.nunique()
    if not 2 <= found <= MOST_GROUPS:
        raise InputError(
            f'"{by}" has {found:,} distinct values, and a table by group takes 2 to {MOST_GROUPS}'
        )
    if is_number(column):
        column = column.astype("category").cat.rename_categories(lambda level: f"{level:.15g}")
    group = as_factor(column)
    others = [name for name in variables if name != by]
    grouped = frame[[name for name in others if is_number(frame[name])]].groupby(group, observed=False)
    sizes, means, sds = (
        table.rename(index=str).T.astype(float) for table in (grouped.count(), grouped.mean(), grouped.std())
    )
    counts = {name: _cross(as_factor(frame[name]), group) for name in others if is_factor(frame[name])}
    with np.errstate(all="ignore"):
        p_values = {
            name: _welch(*(table.loc[name].to_numpy() for table in (sizes, means, sds)))
            for name in means.index
        }
        p_values |= {name: _chi_squared(table.to_numpy()) for name, table in counts.items()}
    return GroupTable(by, group.value_counts(sort=False).rename(index=str), means, sds, counts, p_values)


def _cross(rows: pd.Series, columns: pd.Series) -> pd.DataFrame:
    i, j = (factor.cat.codes.to_numpy(np.int64) for factor in (rows, columns))
    levels, groups = list(rows.cat.categories), list(columns.cat.categories)
    cells = np.bincount((i * len(groups) + j)[(i >= 0) & (j >= 0)], minlength=len(levels) * len(groups))
    return pd.DataFrame(cells.reshape(len(levels), len(groups)), index=levels, columns=groups)


def _welch(sizes: np.ndarray, means: np.ndarray, sds: np.ndarray) -> float:
    """The p-value of oneway.test, which does not assume equal variances (Welch, 1951)."""
    sizes, means, sds = sizes[sizes > 0], means[sizes > 0], sds[sizes > 0]
    k = len(sizes)
    if k < 2:
        return np.nan
    weights = sizes / sds**2
    shares = weights / weights.sum()
    imbalance = np.sum((1 - shares) ** 2 / (sizes - 1)) / (k**2 - 1)
    between = np.sum(weights * (means - shares @ means) ** 2) / (k - 1)
    return float(fdtrc(k - 1, 1 / (3 * imbalance), between / (1 + 2 * (k - 2) * imbalance)))


def _chi_squared(table: np.ndarray) -> float:
    """The p-value of chisq.test, which corrects for continuity in a 2 x 2 table."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return np.nan
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    gaps = np.abs(table - expected)
    if table.shape == (2, 2):
        gaps = np.maximum(gaps - 0.5, 0)
    return float(chdtrc((table.shape[0] - 1) * (table.shape[1] - 1), np.sum(gaps**2 / expected)))
