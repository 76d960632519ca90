"""Negative binomial regression: IRLS and the likelihood of theta in turn, as in MASS.

Venables and Ripley (2002), Modern Applied Statistics with S, section 7.4.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from statreport.errors import InputError, RWarning
from statreport.formula.design import Design, build_design
from statreport.models import glm_text
from statreport.models.anova_table import Anova
from statreport.models.base import warned
from statreport.models.family_text import FamilyName
from statreport.models.glm import Glm, glm_fields, posed
from statreport.models.irls import NoValidFit, irls
from statreport.models.predictors import one_of
from statreport.models.regression_text import call_text
from statreport.models.responses import Outcome, read_outcome
from statreport.models.row_blocks import over_spans
from statreport.rbase.formats import EPSILON
from statreport.rbase.printed import Printed


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GlmNb(Glm):
    theta: float
    """The variance is mu + mu² / theta."""
    theta_se: float
    theta_warning: str | None
    likelihood: float

    @property
    def parameters(self) -> int:
        return self.rank + 1

    def log_lik(self) -> float:
        return self.likelihood

    def refitter(self) -> Callable[[Design], GlmNb]:
        epsilon, maxit = self.problem.epsilon, self.problem.maxit
        return partial(fit_glm_nb, link=self.link, init_theta=self.theta, epsilon=epsilon, maxit=maxit)

    def glance(self) -> pd.Series:
        return pd.concat([super().glance(), pd.Series({"theta": self.theta, "theta_se": self.theta_se})])

    @property
    def call(self) -> str:
        return call_text("glm.nb", self.design, f"init.theta = {self.theta:.10g}", f"link = {self.link}")

    def summary(self, vcov: Any = None) -> Printed:
        return Printed(super().summary(vcov) + Printed.of_lines(glm_text.theta_lines(self)))

    def anova(self, test: str | bool | None = None) -> Anova:
        warnings.warn("tests made without re-estimating 'theta'", RWarning, stacklevel=2)
        return super().anova(test)


def glm_nb(
    formula: str,
    data: pd.DataFrame,
    *,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    link: str = "log",
    init_theta: float | None = None,
    epsilon: float = 1e-8,
    maxit: int = 25,
) -> GlmNb:
    """MASS's `glm.nb`."""
    design = build_design(formula, data, subset=subset, weights=weights, offset=offset)
    return warned(fit_glm_nb(design, link=link, init_theta=init_theta, epsilon=epsilon, maxit=maxit))


@np.errstate(all="ignore")
def fit_glm_nb(
    design: Design,
    *,
    link: str = "log",
    init_theta: float | None = None,
    epsilon: float = 1e-8,
    maxit: int = 25,
) -> GlmNb:
    from statreport.models.families import NegativeBinomial, Poisson

    one_of("link", link, ("log", "sqrt", "identity"))
    if init_theta is not None and not (isinstance(init_theta, Real) and 0 < init_theta < math.inf):
        raise InputError(f"init_theta: found {init_theta!r}. Give a positive number.")
    outcome = read_outcome(design, "negative.binomial")
    first = Poisson(FamilyName("poisson", link)) if init_theta is None else NegativeBinomial(link, init_theta)
    problem = posed(design, outcome, first, epsilon, maxit)
    course = irls(problem)
    said = [*design.warnings, *course.warnings, *first.complaints(outcome.y, course.point.mu)]
    counts = _Counts(outcome)
    theta, theta_se, complaint = counts.theta(course.point.mu, problem.maxit)
    likelihood = counts.log_lik(theta, course.point.mu)
    scale = math.sqrt(2 * max(1, int(np.count_nonzero(counts.weights)) - course.solution.rank))
    for _ in range(problem.maxit):
        said += [complaint] if complaint else []
        problem, mu = replace(problem, family=NegativeBinomial(link, theta)), course.point.mu
        course = irls(problem, eta=problem.family.link(mu))
        said += course.warnings
        before = theta, likelihood
        # MASS takes theta from the means that this round began with.
        theta, theta_se, complaint = counts.theta(mu, problem.maxit)
        likelihood = counts.log_lik(theta, course.point.mu)
        if abs(likelihood - before[1]) / scale + abs(theta - before[0]) <= problem.epsilon:
            break
    else:
        said += [complaint] if complaint else []
        complaint = "alternation limit reached"
    fields = glm_fields(design, outcome, problem, course)
    fields["warnings"] = tuple(
        dict.fromkeys([*said, *([complaint] if complaint else []), *fields["warnings"]])
    )
    return GlmNb(**fields, theta=theta, theta_se=theta_se, theta_warning=complaint, likelihood=likelihood)


class _Counts:
    """The likelihood of theta. Its slow special functions are taken once for each distinct count."""

    def __init__(self, outcome: Outcome) -> None:
        self.y = outcome.y
        self.weights = np.ones(len(self.y)) if outcome.weights is None else outcome.weights
        codes, self.distinct = pd.factorize(self.y)
        self.tally = np.bincount(codes, self.weights)

    def log_lik(self, theta: float, mu: np.ndarray) -> float:
        gammas = (
            special.gammaln(theta + self.distinct)
            - special.gammaln(theta)
            - special.gammaln(self.distinct + 1)
        )
        rest = self.y * np.log(mu / (theta + mu)) - theta * np.log1p(mu / theta)
        return float(self.tally @ gammas + self.weights @ rest)

    def theta(self, mu: np.ndarray, limit: int) -> tuple[float, float, str | None]:
        """By Newton's method from the moment estimate: theta, its standard error, and MASS's warning."""
        theta = self.tally.sum() / (self.weights @ (self.y / mu - 1) ** 2)
        errors, step, information, rounds = self.y - mu, 1.0, math.nan, 1

        def of_span(theta: float, rows: slice) -> tuple[float, float]:
            ratio, share = mu[rows] / theta, 1 / (mu[rows] + theta)
            excess, weights = errors[rows] * share, self.weights[rows]
            return weights @ (np.log1p(ratio) + excess), weights @ ((ratio + excess) * share)

        while rounds < limit and abs(step) > EPSILON**0.25:
            rounds, theta = rounds + 1, abs(theta)
            in_score, in_information = np.sum(over_spans(partial(of_span, theta), (len(mu), 1)), axis=0)
            score = self.tally @ (special.digamma(theta + self.distinct) - special.digamma(theta))
            score -= in_score
            information = self.tally @ (special.zeta(2, theta) - special.zeta(2, theta + self.distinct))
            information -= in_information
            step = score / information
            theta += step
        if not 0 < theta < math.inf:
            raise NoValidFit(
                "glm_nb: theta cannot be estimated from these counts. "
                'If they vary no more than Poisson counts do, use glm with family "poisson".'
            )
        return (
            float(theta),
            float(np.sqrt(1 / information)),
            "iteration limit reached" if rounds == limit else None,
        )
