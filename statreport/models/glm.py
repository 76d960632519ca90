"""Generalised linear models. statsmodels is imported when the first is fitted."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula.design import Design, build_design
from statreport.models import glm_text
from statreport.models.anova_table import Anova, sequential_glm
from statreport.models.base import warned
from statreport.models.family_text import parse_family
from statreport.models.irls import Course, NoValidFit, Problem, irls, runs_off
from statreport.models.least_squares import least_squares
from statreport.models.predictors import whole_number
from statreport.models.profile import profile_bounds
from statreport.models.regression import Regression
from statreport.models.regression_text import call_text
from statreport.models.responses import Outcome, read_outcome
from statreport.models.sandwich import is_classical
from statreport.rbase.printed import Printed

if TYPE_CHECKING:
    from statreport.models.families import Family


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Glm(Regression):
    problem: Problem
    null_deviance: float
    iterations: int
    is_glm = True
    _profiles: dict[float, np.ndarray] = field(default_factory=dict, init=False)

    @property
    def df_null(self) -> int:
        return self.nobs - self.design.intercept

    @cached_property
    def dispersion(self) -> float:
        if not self.problem.family.estimates_dispersion:
            return 1.0
        residuals = np.where(self.root_weights, self.residual_values("working") * self.root_weights, 0)  # type: ignore[arg-type]
        return float(residuals @ residuals) / self.df_residual if self.df_residual else math.nan

    @property
    def parameters(self) -> int:
        return self.rank + self.problem.family.has_dispersion

    def test_df(self, vcov: Any = None) -> float:
        # lmtest gives every glm z tests.
        return (
            self.df_residual if self.problem.family.estimates_dispersion and is_classical(vcov) else math.inf
        )

    def log_lik(self) -> float:
        return math.nan if self.problem.family.quasi else self._log_lik

    @cached_property
    @np.errstate(all="ignore")
    def _log_lik(self) -> float:
        weights = np.ones(len(self.y)) if self.prior_weights is None else self.prior_weights
        return self.problem.family.log_lik(self.y, self.mu, weights, self.outcome.trials, self.deviance)

    def bic(self) -> float:
        # For a glm R counts the rows of zero weight here.
        return math.log(len(self.y)) * self.parameters - 2 * self.log_lik()

    def residuals(self, type: str | None = None) -> Any:
        return super().residuals(type or "deviance")

    @np.errstate(all="ignore")
    def residual_values(self, type: str) -> np.ndarray:
        family, prior = self.problem.family, self.problem.prior()
        if type == "deviance":
            return family.resid_dev(self.y, self.mu, prior) if self.df_residual else np.zeros(len(self.y))
        errors = self.y - self.mu
        if type == "pearson":
            return errors * np.sqrt(prior / family.variance(self.mu))
        return errors / family.link.inverse_deriv(self.linear_predictor) if type == "working" else errors

    def inverse_link(self, eta: np.ndarray, slope: bool = False) -> np.ndarray:
        link = self.problem.family.link
        return link.inverse_deriv(eta) if slope else link.inverse(eta)

    def refitter(self) -> Callable[[Design], Glm]:
        problem = self.problem
        return partial(
            fit_glm, family=problem.family.named.source, epsilon=problem.epsilon, maxit=problem.maxit
        )

    def submodels(self, design: Design, column_sets: Iterable[np.ndarray]) -> list[tuple[float, int]]:
        # R refits the fit's own columns to its proportions, so the starting means know nothing of the trials.
        problem = replace(
            self.problem, x=design.x, trials=None if design is self.design else self.problem.trials
        )
        # With these links IRLS is Newton's method, and ends at the same maximum wherever it starts.
        newton = (self.family.removeprefix("quasi"), self.link) in (("binomial", "logit"), ("poisson", "log"))
        settled = self.converged and problem.epsilon <= 1e-8 and not (self.separated or self.aliased)
        warm = newton and settled and design is self.design
        courses = ((warm and self._from_here(c)) or irls(problem, columns=c) for c in column_sets)
        return [(course.point.deviance, course.solution.rank) for course in courses]

    def _from_here(self, columns: np.ndarray) -> Course | None:
        """A submodel, begun where this fit's last least squares puts it. None unless it converges at once."""
        root = self.solution.root
        start = least_squares(root[:, :-1], root[:, -1], columns=columns).coefficients
        try:
            course = irls(
                replace(self.problem, maxit=min(self.problem.maxit, 5)), columns=columns, start=start
            )
        except NoValidFit:
            return None
        return None if course.warnings else course

    def _bounds(self, level: float, vcov: Any) -> np.ndarray:
        if not is_classical(vcov):
            return super()._bounds(level, vcov)
        if level not in self._profiles:
            self._profiles[level] = profile_bounds(self, level)
        return self._profiles[level].copy()

    def glance(self) -> pd.Series:
        null = {"null_deviance": self.null_deviance, "df_null": self.df_null}
        likelihood = {
            "log_lik": self.log_lik(),
            "aic": self.aic(),
            "bic": self.bic(),
            "deviance": self.deviance,
        }
        sizes = {"df_residual": self.df_residual, "nobs": self.nobs, "dispersion": self.dispersion}
        return pd.Series(null | likelihood | sizes, dtype=float)

    @property
    def call(self) -> str:
        return call_text("glm", self.design, f"family = {self.problem.family.named.source}")

    def summary(self, vcov: Any = None) -> Printed:
        return glm_text.summary(self, vcov)

    def __repr__(self) -> str:
        return glm_text.brief(self)

    def anova(self, test: str | bool | None = None) -> Anova:
        """The deviance that each term takes off. `test` is "Chisq", "LRT", "F", "Rao", "Cp" or False."""
        return sequential_glm(self, test)

    @cached_property
    def statsmodels(self) -> Any:
        """The same fit as a statsmodels result, without aliased columns and rows of zero weight."""
        from statreport.models.statsmodels_results import glm_results

        return glm_results(self)


def glm(
    formula: str,
    *unnamed: pd.DataFrame | str,
    data: pd.DataFrame | None = None,
    family: str | None = None,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    start: Any = None,
    epsilon: float = 1e-8,
    maxit: int = 25,
) -> Glm:
    """R's `glm`. `family` is as typed in R: "poisson", 'binomial(link = "probit")'.

    The data and the family may come unnamed in either order, since R has the family first.
    """
    tables = [given for given in (*unnamed, data) if not isinstance(given, str | None)]
    families: list[Any] = [given for given in unnamed if isinstance(given, str)] + [family] * (
        family is not None
    )
    if len(tables) != 1 or len(families) > 1:
        raise InputError('glm: give one table, and one family as text, as in glm("y ~ x", data, "poisson").')
    design = build_design(formula, tables[0], subset=subset, weights=weights, offset=offset)
    return warned(fit_glm(design, *families, start=start, epsilon=epsilon, maxit=maxit))


def fit_glm(
    design: Design, family: str = "gaussian", *, start: Any = None, epsilon: float = 1e-8, maxit: int = 25
) -> Glm:
    named = parse_family(family)
    outcome = read_outcome(design, named.variance or named.name)
    if start is not None:
        start = np.atleast_1d(start)
        if start.dtype.kind not in "fiu" or start.shape != (len(design.columns),):
            raise InputError(f"start: give one number for each of {', '.join(design.columns)}.")
        start = start.astype(float)
    from statreport.models.families import make_family

    problem = posed(design, outcome, make_family(named), epsilon, maxit)
    return Glm(**glm_fields(design, outcome, problem, irls(problem, start=start, printed=True)))


def posed(design: Design, outcome: Outcome, family: Family, epsilon: float, maxit: int) -> Problem:
    if not isinstance(epsilon, Real) or not 0 < epsilon < math.inf:
        raise InputError(f"epsilon: found {epsilon!r}. Give a small positive number, such as 1e-8.")
    rounds = whole_number("maxit", maxit, 1)
    return Problem(
        design.x, outcome.y, outcome.weights, design.offset, family, float(epsilon), rounds, outcome.trials
    )


@np.errstate(all="ignore")
def glm_fields(design: Design, outcome: Outcome, problem: Problem, course: Course) -> dict[str, Any]:
    family, point = problem.family, course.point
    said = [*design.warnings, *(outcome.warnings if family.name == "binomial" else ()), *course.warnings]
    said += family.complaints(outcome.y, point.mu)
    if family.name == "Gamma" and point.deviance <= 0:
        # The AIC of a perfect fit takes a dispersion that rounding has left at or under 0.
        said.append("NaNs produced")
    if design.intercept and design.offset is not None:
        null = irls(replace(problem, x=design.x[:, :1]), eta=family.link(point.mu))
        null_deviance = null.point.deviance
        said += [*null.warnings, *family.complaints(outcome.y, null.point.mu)]
        if not null.converged:
            said.append("fitting to calculate the null deviance did not converge -- increase 'maxit'?")
    else:
        if design.intercept:
            means = np.full(len(outcome.y), np.average(outcome.y, weights=outcome.weights))
        else:
            means = family.link.inverse(np.zeros(len(outcome.y)) if design.offset is None else design.offset)
        null_deviance = family.total_deviance(outcome.y, means, problem.prior())
        said += family.of_deviance(null_deviance) if means.min() < 0 else []
    return {
        "design": design,
        "warnings": tuple(dict.fromkeys(said)),
        "outcome": outcome,
        "solution": course.solution,
        "root_weights": course.root_weights,
        "beta": course.coefficients,
        "linear_predictor": point.eta,
        "mu": point.mu,
        "deviance": point.deviance,
        "family": family.name,
        "link": family.named.link,
        "converged": course.converged,
        "separated": not family.has_dispersion and runs_off(problem, course),
        "problem": problem,
        "null_deviance": null_deviance,
        "iterations": course.iterations,
    }
