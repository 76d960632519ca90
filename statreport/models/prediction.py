"""Predictions of lm and glm, with their standard errors and intervals."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statreport.errors import InputError, RWarning
from statreport.formula.spec import NewRows
from statreport.models.predictors import match_arg
from statreport.models.row_blocks import squared_lengths
from statreport.rbase.distributions import two_sided_quantile

if TYPE_CHECKING:
    from statreport.models.regression import Regression


def checked_level(level: Any) -> float:
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise InputError(f"level: found {level!r}. Give a number between 0 and 1, such as 0.95.")
    return float(level)


@np.errstate(all="ignore")
def predict(
    fit: Regression,
    newdata: Any,
    type: str,
    se_fit: bool,
    interval: str | None,
    level: float,
    weights: Any,
    offset: Any,
) -> pd.Series | pd.DataFrame:
    type = match_arg("type", type, ("link", "response", "terms"))
    interval = match_arg("interval", interval or "none", ("none", "confidence", "prediction"))
    if interval == "prediction" and fit.is_glm:
        raise InputError('interval: a glm has no prediction interval. Give "confidence".')
    if type == "terms" and (se_fit or interval != "none"):
        raise InputError('type: "terms" comes without standard errors or intervals.')
    as_means = type == "response"
    x, eta, index, gaps = fit.design.x, fit.linear_predictor, fit.design.index, np.arange(0)
    if newdata is not None:
        rows = newdata if isinstance(newdata, NewRows) else fit.design.spec.new_rows(newdata, offset=offset)
        x, index, gaps = rows.x, rows.index, np.flatnonzero(~rows.complete)
        eta = _by_row(fit, lambda part: part @ fit.beta, x, gaps)
        eta = np.where(rows.unseen, np.nan, eta if rows.offset is None else eta + rows.offset)
        for message in () if rows is newdata else rows.warnings:
            _warn(message)
        if fit.aliased and _beyond_the_data(fit, x):
            _warn("prediction from rank-deficient fit has doubtful cases")
    if type == "terms":
        return _by_term(fit, x, index)
    values = fit.inverse_link(eta) if as_means else eta
    if not se_fit and interval == "none":
        return pd.Series(values, index, name="fit", copy=True)
    lengths = _by_row(fit, lambda part: squared_lengths(part, fit.solution.whitener), x, gaps)
    variances = np.where(np.isnan(eta), np.nan, lengths * fit.dispersion)
    table = {"fit": values}
    if interval != "none":
        noise = (
            fit.dispersion / _new_weights(fit, newdata, weights, len(x)) if interval == "prediction" else 0
        )
        reach = two_sided_quantile(checked_level(level), fit.test_df()) * np.sqrt(variances + noise)
        ends = [fit.inverse_link(end) if as_means else end for end in (eta - reach, eta + reach)]
        table |= {"lwr": np.minimum(*ends), "upr": np.maximum(*ends)}
    if se_fit:
        table["se_fit"] = np.sqrt(variances) * (abs(fit.inverse_link(eta, slope=True)) if as_means else 1)
    return pd.DataFrame(table, index)


def _by_term(fit: Regression, x: np.ndarray, index: pd.Index) -> pd.DataFrame:
    """With an intercept, R centres each term at its plain mean over the rows fitted, whatever the weights."""
    design = fit.design
    means = design.x.mean(axis=0) * design.intercept
    assign = np.where(fit.estimable, design.assign, 0)
    own = {label: assign == term for term, label in enumerate(design.term_labels, 1)}
    table = pd.DataFrame({label: (x[:, j] - means[j]) @ fit.beta[j] for label, j in own.items()}, index)
    table.attrs["constant"] = float(means @ fit.beta)
    return table


def _by_row(
    fit: Regression, compute: Callable[[np.ndarray], np.ndarray], x: np.ndarray, gaps: np.ndarray
) -> np.ndarray:
    """R does not look at aliased columns, so a value missing only there costs no prediction."""
    values = compute(x)
    if fit.aliased and len(gaps):
        values[gaps] = compute(np.where(fit.estimable, x[gaps], 0.0))
    return values


def _beyond_the_data(fit: Regression, x: np.ndarray) -> bool:
    """Whether a row breaks a relation that held among the columns. Its prediction is then arbitrary."""
    aliased = ~fit.estimable
    relations = (
        np.eye(len(aliased))[:, aliased] - fit.solution.whitener @ fit.solution.root[:-1, :-1][:, aliased]
    )
    sizes = np.linalg.norm(fit.solution.root[:, :-1], axis=0) @ abs(relations) / np.sqrt(fit.nobs)
    return bool((squared_lengths(x, relations / (sizes + (sizes == 0))) > 1e-10).any())


def _new_weights(fit: Regression, newdata: Any, weights: Any, count: int) -> np.ndarray | float:
    if weights is None:
        if fit.prior_weights is None:
            return 1.0
        if newdata is None:
            return fit.prior_weights
        _warn("Assuming constant prediction variance even though model fit is weighted")
        return 1.0
    given = np.asarray(
        newdata.get(weights) if isinstance(weights, str) and hasattr(newdata, "get") else weights
    )
    if given.dtype.kind not in "fiu" or given.shape not in ((), (count,)) or (given < 0).any():
        raise InputError(
            f"weights: give a column of newdata, one number, or {count:,} numbers, none negative."
        )
    return given


def _warn(message: str) -> None:
    warnings.warn(message, RWarning, stacklevel=5)
