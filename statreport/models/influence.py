"""Leverage, standardised residuals and Cook's distance. Rows of zero weight, which R leaves out, are NaN."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from statreport.models.row_blocks import cross_products, squared_lengths

if TYPE_CHECKING:
    from statreport.models.regression import Regression

_NEAR_ONE = 0.9999


def leverage(fit: Regression) -> np.ndarray:
    hat = squared_lengths(fit.design.x, fit.solution.whitener)
    if fit.root_weights is not None:
        hat *= fit.root_weights**2
    if hat.max() > _NEAR_ONE and fit.df_residual:
        _sharpen(fit, hat)
    # A row that is fitted exactly has a residual of rounding noise, which must not be blown up.
    hat[hat > 1 - 1e-11] = 1
    return hat


def _sharpen(fit: Regression, hat: np.ndarray) -> None:
    """Near 1, what counts is 1 - h, which needs the columns made orthonormal a second time."""
    x, whitener = fit.design.x, fit.solution.whitener
    extreme: dict[int, np.ndarray] = {}

    def block_of(rows: slice) -> np.ndarray:
        block = x[rows] @ whitener
        if fit.root_weights is not None:
            block *= fit.root_weights[rows, None]
        extreme.update((rows.start + i, block[i].copy()) for i in np.flatnonzero(hat[rows] > _NEAR_ONE))
        return block

    products = cross_products(block_of, (len(x), fit.rank))
    rows = np.array(list(extreme.values()))
    hat[list(extreme)] = np.einsum("ij,ji->i", rows, np.linalg.solve(products, rows.T))


def where_weighted(fit: Regression, values: np.ndarray) -> np.ndarray:
    return values if fit.nobs == len(values) else np.where(fit.prior_weights, values, np.nan)  # type: ignore[arg-type]


@np.errstate(divide="ignore", invalid="ignore")
def standardised(fit: Regression, type: str) -> np.ndarray:
    values = fit.residual_values(type) / np.sqrt(fit.dispersion * (1 - fit.leverage))
    values[np.isinf(values)] = np.nan
    return where_weighted(fit, values)


@np.errstate(divide="ignore", invalid="ignore")
def cooks_distance(fit: Regression, std_pearson: np.ndarray) -> np.ndarray:
    return std_pearson**2 * fit.leverage / ((1 - fit.leverage) * fit.rank)


def _qq_residuals(fit: Regression) -> np.ndarray:
    residuals = standardised(fit, "deviance")
    return abs(residuals) if fit.is_glm else residuals


def panels(fit: Regression) -> pd.DataFrame:
    std_pearson = standardised(fit, "pearson")
    columns = {
        "fitted": fit.linear_predictor.copy(),
        "residual": fit.residual_values("pearson" if fit.is_glm else "response").copy(),
        "std_residual": std_pearson,
        "qq_residual": _qq_residuals(fit),
        "leverage": where_weighted(fit, fit.leverage.copy()),
        "cooks_distance": cooks_distance(fit, std_pearson),
    }
    return pd.DataFrame(columns, fit.design.index, copy=False)


def qq_quantiles(fit: Regression) -> np.ndarray:
    """Normal quantiles at R's `ppoints`; half-normal ones for a glm."""
    residuals = _qq_residuals(fit)
    count = int(np.isfinite(residuals).sum())
    margin = 3 / 8 if count <= 10 else 1 / 2
    points = (np.arange(1, count + 1) - margin) / (count + 1 - 2 * margin)
    quantiles = np.full(len(residuals), np.nan)
    quantiles[np.argsort(residuals)[:count]] = special.ndtri((1 + points) / 2 if fit.is_glm else points)
    return quantiles
