"""Variance inflation, after Fox and Monette (1992), and the condition number."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from statreport.errors import InputError

if TYPE_CHECKING:
    from statreport.models.regression import Regression


def vif(fit: Regression) -> pd.DataFrame:
    design = fit.design
    if len(design.term_labels) < 2:
        raise InputError("vif: the model has fewer than 2 terms, so there is no collinearity to measure.")
    if fit.aliased:
        raise InputError(
            f"vif: there are aliased coefficients in the model: {', '.join(fit.aliased)}. Drop their terms first."
        )
    # Without the intercept's row the triangle is a root of the centred cross-products. A term's factor is
    # the determinant of its block of those, times the determinant of its block of their inverse.
    first = int(design.intercept)
    triangle, inverse = fit.solution.triangle[first:, first:], fit.solution.whitener[first:, first:].T
    assign = np.array(design.assign[first:])
    terms = [assign == term for term in range(1, len(design.term_labels) + 1)]
    gvif = np.exp([2 * (_log_volume(triangle[:, term]) + _log_volume(inverse[:, term])) for term in terms])
    df = np.array([term.sum() for term in terms])
    columns = {"gvif": gvif, "df": df, "gvif_adjusted": gvif ** (1 / (2 * df))}
    return pd.DataFrame(columns, pd.Index(design.term_labels, name="term"))


def _log_volume(columns: np.ndarray) -> float:
    return float(np.log(abs(np.diagonal(np.linalg.qr(columns, mode="r")))).sum())


def condition_number(fit: Regression, scaled: bool) -> float:
    triangle = fit.solution.triangle
    if not fit.rank:
        return np.nan
    return float(np.linalg.cond(triangle / np.linalg.norm(triangle, axis=0) if scaled else triangle))
