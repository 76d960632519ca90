"""R's `print` and `summary` of a glm, and MASS's of a negative binomial one."""

from __future__ import annotations

import math
import warnings
from typing import TYPE_CHECKING, Any

from statreport.errors import RWarning
from statreport.models.regression_text import DIGITS, coefficient_lines, dropped_lines, estimate_lines
from statreport.rbase.formats import format_number, format_numbers, round_to, signif
from statreport.rbase.printed import Printed

if TYPE_CHECKING:
    from statreport.models.glm import Glm
    from statreport.models.glm_nb import GlmNb


def brief(fit: Glm) -> Printed:
    null, residual = (format_number(signif(value, DIGITS)) for value in (fit.null_deviance, fit.deviance))
    aic = "NA" if fit.problem.family.quasi else format_number(signif(fit.aic(), DIGITS))
    return Printed.of_lines(
        [
            *("", f"Call:  {fit.call}", ""),
            *(estimate_lines(fit) if fit.design.columns else ["No coefficients", ""]),
            "",
            f"Degrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual} Residual",
            *dropped_lines(fit.design),
            f"Null Deviance:\t    {null} ",
            f"Residual Deviance: {residual} \tAIC: {aic}",
        ]
    )


def summary(fit: Glm, vcov: Any) -> Printed:
    family = fit.problem.family
    if family.estimates_dispersion and fit.df_residual and fit.nobs < len(fit.y):
        warnings.warn(
            "observations with zero weight not used for calculating dispersion", RWarning, stacklevel=3
        )
    null, residual = format_numbers([fit.null_deviance, fit.deviance], DIGITS + 1)
    width = len(str(max(fit.df_null, fit.df_residual)))
    return Printed.of_lines(
        [
            *("", "Call:", fit.call, ""),
            *coefficient_lines(fit, vcov),
            "",
            f"(Dispersion parameter for {family.title} family taken to be {format_number(fit.dispersion)})",
            "",
            f"    Null deviance: {null}  on {fit.df_null:>{width}}  degrees of freedom",
            f"Residual deviance: {residual}  on {fit.df_residual:>{width}}  degrees of freedom",
            *dropped_lines(fit.design),
            f"AIC: {format_number(None if family.quasi else fit.aic(), DIGITS + 1)}",
            "",
            f"Number of Fisher Scoring iterations: {fit.iterations}",
            "",
        ]
    )


def theta_lines(fit: GlmNb) -> list[str]:
    # Enough for three digits of the standard error.
    decimals = max(2 - math.floor(math.log10(fit.theta_se)), 0) if 0 < fit.theta_se < math.inf else 0

    def text(value: float, places: int) -> str:
        return format_number(round_to(value, places), nsmall=places)

    return [
        "",
        f"              Theta:  {text(fit.theta, decimals)} ",
        f"          Std. Err.:  {text(fit.theta_se, decimals)} ",
        *([f"Warning while fitting theta: {fit.theta_warning} "] if fit.theta_warning else []),
        "",
        f" 2 x log-likelihood:  {format_number(round_to(2 * fit.log_lik(), 3), nsmall=decimals)} ",
    ]
