"""Profile likelihood intervals for a glm, read off a spline through the points that R visits.

Solving for the bounds would be more exact, and would differ from R in the fourth digit.
Venables and Ripley (2002), Modern Applied Statistics with S, section 8.4.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from statreport.models.cores import on_cores
from statreport.models.family_text import DEFAULT_LINKS
from statreport.models.irls import NoValidFit, Problem, irls
from statreport.rbase.distributions import two_sided_quantile

if TYPE_CHECKING:
    from statreport.models.glm import Glm

_MOST_STEPS = 9


def profile_bounds(fit: Glm, level: float) -> np.ndarray:
    """Two bounds for each coefficient; NaN where it is aliased or the profile does not reach that far."""
    df = math.inf if fit.family in ("binomial", "poisson") else len(fit.y) - len(fit.beta)
    reach = two_sided_quantile(1 - (1 - level) / 4, df)
    cutoffs = two_sided_quantile(level, math.inf) * np.array([-1, 1])
    strides = fit.tests()[1] * reach / 5

    @np.errstate(all="ignore")
    def of_column(column: int) -> np.ndarray:
        stride = strides[column]
        if not 0 < stride < math.inf:
            return np.full(2, np.nan)
        try:
            below, above = (_trace(fit, column, side * stride, reach) for side in (-1, 1))
        except NoValidFit:
            return np.full(2, np.nan)
        shifts, roots = np.array([*below[::-1], (0, 0), *above]).T
        grid = np.linspace(shifts[0], shifts[-1], 3 * len(shifts))
        curve = _spline(shifts, roots, grid)
        order = np.argsort(curve)
        return fit.beta[column] + stride * np.interp(cutoffs, curve[order], grid[order], np.nan, np.nan)

    # Each worker holds a dozen vectors as long as the data, so the longest tables go a column at a time.
    found = on_cores(of_column, range(len(strides)), worth_it=20_000 < len(fit.y) < 1_000_000)
    return np.reshape(found, (-1, 2))


def _trace(fit: Glm, column: int, stride: float, reach: float) -> list[tuple[float, float]]:
    """Strides from the estimate, each with the signed root of the rise in deviance, until that passes `reach`."""
    problem, covariance = fit.problem, fit.solution.unscaled_covariance
    direction = covariance[column] / covariance[column, column]
    conditional = covariance - np.outer(direction, covariance[column])
    conditional[column], conditional[:, column] = 0, 0
    free = fit.solution.kept[fit.solution.kept != column]
    visited, eta = [fit.beta - stride * direction, fit.beta], fit.linear_predictor
    side, points = math.copysign(1, stride), list[tuple[float, float]]()
    for step in range(1, _MOST_STEPS + 1):
        value = fit.beta[column] + step * stride
        guess = 2 * visited[-1] - visited[-2] if step < 3 else 3 * (visited[-1] - visited[-2]) + visited[-3]
        guess[column] = value
        found = _descend(problem, guess, conditional, fit.dispersion) if _any_route_will_do(fit) else None
        if found is None:
            held = problem.x[:, column] * value
            course = irls(
                replace(problem, offset=held if problem.offset is None else held + problem.offset),
                columns=free,
                eta=eta,
            )
            course.coefficients[column] = value
            found = course.coefficients, course.point.eta, course.point.deviance
        coefficients, eta, deviance = found
        visited.append(coefficients)
        rise = (deviance - fit.deviance) / fit.dispersion
        if not rise > -1e-3:
            raise NoValidFit("profiling has found a better solution, so the original fit had not converged")
        points.append((side * step, side * math.sqrt(max(rise, 0))))
        if rise >= reach**2:
            break
    return points


def _any_route_will_do(fit: Glm) -> bool:
    """Whether R's IRLS ends at the maximum itself. Elsewhere its digits depend on the rounds that it takes."""
    newton = fit.link == DEFAULT_LINKS.get(fit.family) and fit.family != "quasi"
    return fit.converged and not fit.separated and (newton or fit.nobs >= 200 * fit.rank)


def _descend(
    problem: Problem, coefficients: np.ndarray, conditional: np.ndarray, dispersion: float
) -> tuple[np.ndarray, np.ndarray, float] | None:
    """Scoring with the full fit's curvature, which spares a factorisation. None unless it converges fast."""
    last = math.inf
    while (point := problem.at(coefficients, scored=True)).valid:
        step = conditional @ point.score
        coefficients, gain = coefficients + step, float(point.score @ step)
        if gain < 1e-7 * dispersion:
            return coefficients, point.eta, point.deviance - gain
        if not gain < last / 3:
            break
        last = gain
    return None


def _spline(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> np.ndarray:
    """R's default spline, on knots 1 apart: at each end its third derivative is that of the last four points."""
    n = len(x)
    system, right = 4 * np.eye(n) + np.eye(n, k=1) + np.eye(n, k=-1), np.zeros(n)
    system[0, :2] = system[-1, -2:] = -1, 1
    right[1:-1] = 6 * np.diff(y, 2)
    if n > 3:
        right[[0, -1]] = np.diff(y, 3)[[0, -1]]
    curvature = np.linalg.solve(system, right)
    left = np.minimum((at - x[0]).astype(int), n - 2)
    t = at - x[left]
    bend = ((1 - t) ** 3 - (1 - t)) * curvature[left] + (t**3 - t) * curvature[left + 1]
    return (1 - t) * y[left] + t * y[left + 1] + bend / 6
