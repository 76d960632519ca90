"""R's `print` and `summary` of an lm."""

from __future__ import annotations

import math
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from statreport.errors import RWarning
from statreport.models.regression_text import (
    DIGITS,
    call_text,
    coefficient_lines,
    dropped_lines,
    estimate_lines,
)
from statreport.models.sandwich import is_classical
from statreport.rbase.formats import (
    format_g,
    format_number,
    format_numbers,
    format_p_values,
    signif,
    zap_small,
)
from statreport.rbase.matrix_text import vector_lines
from statreport.rbase.names import make_unique
from statreport.rbase.printed import Printed

if TYPE_CHECKING:
    from statreport.models.lm import Lm


def brief(fit: Lm) -> Printed:
    estimates = estimate_lines(fit) if fit.design.columns else ["No coefficients"]
    return Printed.of_lines(["", "Call:", call_text("lm", fit.design), "", *estimates, ""])


def summary(fit: Lm, vcov: Any) -> Printed:
    if fit.dispersion < 1e-30 * (fit.mu @ fit.mu) / len(fit.mu):
        warnings.warn("essentially perfect fit: summary may be unreliable", RWarning, stacklevel=3)
    sigma = format_number(signif(math.sqrt(fit.dispersion), DIGITS))
    return Printed.of_lines(
        [
            *("", "Call:", call_text("lm", fit.design), ""),
            *_residual_lines(fit),
            "",
            *coefficient_lines(fit, vcov),
            "",
            f"Residual standard error: {sigma} on {_printed_df(fit)} degrees of freedom",
            *(dropped_lines(fit.design) if fit.rank else ()),
            # The F test assumes a constant variance, so it is not shown beside robust errors.
            *_overall_lines(fit)[: 2 if is_classical(vcov) else 1],
            "",
        ]
    )


def _printed_df(fit: Lm) -> int:
    """With nothing estimated, R's summary counts the rows of zero weight too, and notes no dropped rows."""
    return fit.df_residual if fit.rank else len(fit.y)


def _residual_lines(fit: Lm) -> list[str]:
    weights = fit.prior_weights
    title = "Weighted Residuals:" if weights is not None and weights.min() < weights.max() else "Residuals:"
    residuals = fit.residual_values("pearson")
    if _printed_df(fit) > 5:
        quartiles = format_numbers(zap_small(_quartiles(residuals), DIGITS + 1), DIGITS)
        return [title, *vector_lines(("Min", "1Q", "Median", "3Q", "Max"), quartiles)]
    if not fit.df_residual:
        return [title, f"ALL {fit.rank} residuals are 0: no residual degrees of freedom!"]
    index = fit.design.index
    # pandas numbers rows from 0 where R numbers them from 1.
    names = index + 1 if index.dtype.kind == "i" and index.name is None else index
    return [title, *vector_lines(make_unique(map(str, names)), format_numbers(residuals, DIGITS))]


def _quartiles(values: np.ndarray) -> list[float]:
    ordered, quartiles = np.sort(values), []
    for quarter in range(5):
        place, part = divmod((len(values) - 1) * quarter, 4)
        low, high = float(ordered[place]), float(ordered[place + (part > 0)])
        quartiles.append(low if low == high else (1 - part / 4) * low + part / 4 * high)
    return quartiles


def _overall_lines(fit: Lm) -> list[str]:
    overall = fit.overall
    if math.isnan(overall["df"]):
        return []
    r_squared, adjusted, statistic = (
        format_g(overall[key], DIGITS) for key in ("r_squared", "adj_r_squared", "statistic")
    )
    (p_value,) = format_p_values([overall["p_value"]], DIGITS)
    return [
        f"Multiple R-squared:  {r_squared},\tAdjusted R-squared:  {adjusted} ",
        f"F-statistic: {statistic} on {overall['df']} and {fit.df_residual} DF,  p-value: {p_value}",
    ]
