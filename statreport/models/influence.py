"""Leverage, standardised residuals and Cook's distance. Rows of zero weight, which R leaves out, are NaN."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from statreport.models.row_blocks import squared_lengths

if TYPE_CHECKING:
    from statreport.models.regression import Regression


def leverage(fit: Regression) -> np.ndarray:
    hat = squared_lengths(fit.design.x, fit.solution.whitener)
    if fit.root_weights is not None:
        hat *= fit.root_weights**2
    # A row that is fitted exactly has a residual of rounding noise, which must not be blown up.
    hat[hat > 1 - 1e-11] = 1
    return hat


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
