"""Tail areas and quantiles. scipy.stats has them too, but takes far longer to import and to call."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special


def two_sided_p(statistic: np.ndarray, df: float) -> np.ndarray:
    """Of a t statistic, or of a z statistic when `df` is infinite."""
    if math.isinf(df):
        # ndtr itself gives up at 1e-308, a little before R does.
        return 2 * np.exp(special.log_ndtr(-abs(statistic)))
    return 2 * special.stdtr(df, -abs(statistic))


def two_sided_quantile(level: float, df: float) -> float:
    tail = (1 - level) / 2
    return -float(special.ndtri(tail) if math.isinf(df) else special.stdtrit(df, tail))


def chi_squared_p(statistic: ArrayLike, df: ArrayLike) -> np.ndarray:
    return special.chdtrc(df, statistic)


def f_p(statistic: ArrayLike, df: ArrayLike, df_residual: float) -> np.ndarray:
    if math.isinf(df_residual):
        return chi_squared_p(np.multiply(statistic, df), df)
    return special.fdtrc(df, df_residual, statistic)
