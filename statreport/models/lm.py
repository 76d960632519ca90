"""Linear models."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from statreport.formula.design import Design, build_design
from statreport.models import lm_text
from statreport.models.anova_table import Anova, sequential_lm
from statreport.models.base import warned
from statreport.models.least_squares import least_squares
from statreport.models.regression import Regression
from statreport.models.responses import read_outcome
from statreport.rbase.distributions import chi_squared_p, f_p
from statreport.rbase.printed import Printed


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Lm(Regression):
    errors: np.ndarray
    """The response less the fitted values."""

    @property
    def dispersion(self) -> float:
        return self.deviance / self.df_residual if self.df_residual else math.nan

    @property
    def parameters(self) -> int:
        return self.rank + 1

    def test_df(self, vcov: Any = None) -> float:
        return self.df_residual

    @np.errstate(divide="ignore")
    def log_lik(self) -> float:
        weights = self.prior_weights
        log_weights = 0 if weights is None else np.log(weights[weights > 0]).sum()
        return float(log_weights - self.nobs * (np.log(2 * np.pi * self.deviance / self.nobs) + 1)) / 2

    def residual_values(self, type: str) -> np.ndarray:
        plain = self.root_weights is None or type in ("working", "response")
        return self.errors if plain else self.errors * self.root_weights

    def refitter(self) -> Callable[[Design], Lm]:
        return fit_lm

    def submodels(self, design: Design, column_sets: Iterable[np.ndarray]) -> list[tuple[float, int]]:
        target = _less_offset(self.y, design)
        whole = self.solution if design is self.design else least_squares(design.x, target, self.root_weights)
        x, y = whole.root[:, :-1], whole.root[:, -1]
        return [(part.rss, part.rank) for part in (least_squares(x, y, columns=c) for c in column_sets)]

    @cached_property
    @np.errstate(divide="ignore", invalid="ignore")
    def overall(self) -> dict[str, float]:
        """R² and the F test. Without an intercept they are uncentred, and an offset explains nothing."""
        df = self.rank - self.design.intercept
        if df <= 0:
            return {"r_squared": 0, "adj_r_squared": 0} | dict.fromkeys(
                ("statistic", "p_value", "df"), math.nan
            )
        fitted = _less_offset(self.mu, self.design)
        if self.design.intercept:
            fitted = fitted - np.average(fitted, weights=self.prior_weights)
        explained = np.sum(fitted**2 if self.prior_weights is None else self.prior_weights * fitted**2)
        r_squared = explained / (explained + self.deviance)
        statistic = explained / df / self.dispersion
        return {
            "r_squared": r_squared,
            "adj_r_squared": 1 - (1 - r_squared) * np.divide(self.df_residual + df, self.df_residual),
            "statistic": statistic,
            "p_value": float(f_p(statistic, df, self.df_residual)),
            "df": df,
        }

    def glance(self) -> pd.Series:
        own = {
            "sigma": math.sqrt(self.dispersion),
            "log_lik": self.log_lik(),
            "aic": self.aic(),
            "bic": self.bic(),
        }
        sizes = {"deviance": self.deviance, "df_residual": self.df_residual, "nobs": self.nobs}
        return pd.Series(self.overall | own | sizes, dtype=float)

    def summary(self, vcov: Any = None) -> Printed:
        return lm_text.summary(self, vcov)

    def __repr__(self) -> str:
        return lm_text.brief(self)

    def anova(self, test: str | bool | None = None) -> Anova:
        """Each term's sum of squares after the terms before it. The test is always F."""
        return sequential_lm(self)

    @np.errstate(divide="ignore", invalid="ignore")
    def breusch_pagan(self, studentize: bool = True) -> pd.Series:
        """Whether the variance changes with the predictors, as lmtest's `bptest` has it."""
        # bptest fits the model again, and leaves out any offset.
        fit = self if self.design.offset is None else fit_lm(replace(self.design, offset=None))
        variance = np.float64(fit.deviance / self.nobs)
        excess = fit.errors**2 - variance
        helper = least_squares(self.design.x, excess, self.root_weights, columns=self.solution.kept)
        explained = helper.effects @ helper.effects
        statistic = self.nobs * explained / (excess @ excess) if studentize else explained / (2 * variance**2)
        df = self.rank - 1
        p_value = float(chi_squared_p(statistic, df)) if df > 0 else math.nan
        return pd.Series({"statistic": statistic, "df": df, "p_value": p_value}, dtype=float)

    @cached_property
    def statsmodels(self) -> Any:
        """The same fit as a statsmodels result, without aliased columns and rows of zero weight."""
        from statreport.models.statsmodels_results import linear_results

        return linear_results(self)


def lm(
    formula: str, data: pd.DataFrame, *, subset: Any = None, weights: Any = None, offset: Any = None
) -> Lm:
    """R's `lm`. `subset`, `weights` and `offset` are R text, such as "1:100" or a column's name, or arrays."""
    return warned(fit_lm(build_design(formula, data, subset=subset, weights=weights, offset=offset)))


def fit_lm(design: Design) -> Lm:
    outcome = read_outcome(design, "gaussian")
    weights, target = outcome.weights, _less_offset(outcome.y, design)
    root_weights = None if weights is None else np.sqrt(weights)
    solution = least_squares(design.x, target, root_weights, printed=True)
    errors = solution.weighted_residuals
    if errors is None:
        errors = target - design.x @ solution.coefficients
    elif root_weights is not None:
        unweighted = target - design.x @ solution.coefficients
        errors = np.divide(errors, root_weights, out=unweighted, where=root_weights > 0)
    if solution.rank == (len(target) if weights is None else np.count_nonzero(weights)):
        errors[slice(None) if weights is None else weights > 0] = 0
    fitted = target - errors if design.offset is None else target - errors + design.offset
    return Lm(
        design=design,
        warnings=design.warnings,
        outcome=outcome,
        solution=solution,
        root_weights=root_weights,
        beta=solution.coefficients,
        linear_predictor=fitted,
        mu=fitted,
        errors=errors,
        deviance=float(np.sum(errors**2 if weights is None else weights * errors**2)),
    )


def _less_offset(values: np.ndarray, design: Design) -> np.ndarray:
    return values if design.offset is None else values - design.offset
