"""Iteratively reweighted least squares on R's schedule, which decides the digits of hard fits."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from statreport.errors import InputError
from statreport.models.least_squares import Solution, least_squares
from statreport.models.row_blocks import over_spans

if TYPE_CHECKING:
    from statreport.models.families import Family

_ADVICE = "Choose another link, or in Python give coefficients to begin from as start."


class NoValidFit(InputError):
    """IRLS could not reach means that the family allows."""


@dataclass(frozen=True, eq=False)
class Point:
    eta: np.ndarray
    mu: np.ndarray
    deviance: float
    valid: bool
    score: np.ndarray | None = None
    """The slope of the log likelihood in each coefficient, times the dispersion, where it was asked for."""


@dataclass(frozen=True, eq=False)
class Course:
    """Where IRLS ended, and how."""

    point: Point
    coefficients: np.ndarray
    solution: Solution
    root_weights: np.ndarray
    """R takes standard errors from the last round's weights, not the converged ones."""
    last_step: np.ndarray
    iterations: int
    converged: bool
    warnings: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Problem:
    x: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None
    offset: np.ndarray | None
    family: Family
    epsilon: float = 1e-8
    maxit: int = 25
    trials: np.ndarray | None = None

    def prior(self, rows: slice = slice(None)) -> np.ndarray | float:
        return 1.0 if self.weights is None else self.weights[rows]

    def weighted(self, values: np.ndarray, rows: slice) -> np.ndarray:
        return values if self.weights is None else self.weights[rows] * values

    def at(self, coefficients: np.ndarray, *, scored: bool = False) -> Point:
        return self._point(np.empty(len(self.y)), coefficients, scored)

    def at_eta(self, eta: np.ndarray) -> Point:
        return self._point(eta, None)

    def _point(self, eta: np.ndarray, coefficients: np.ndarray | None, scored: bool = False) -> Point:
        family, mu = self.family, np.empty(len(eta))

        def of_span(rows: slice) -> tuple[float, bool, Any]:
            if coefficients is not None:
                np.matmul(self.x[rows], coefficients, out=eta[rows])
                if self.offset is not None:
                    eta[rows] += self.offset[rows]
            mu[rows] = means = family.link.inverse(eta[rows])
            valid = family.in_domain(eta[rows]) and family.in_range(means)
            y, score = self.y[rows], None
            if scored:
                # Taken here, while these rows are still in the processor's cache.
                slopes = self.weighted(family.slope(eta[rows], means), rows) / family.variance(means)
                score = (slopes * (y - means)) @ self.x[rows]
            return family.total_deviance(y, means, self.prior(rows)), valid, score

        deviances, valid, scores = zip(*over_spans(of_span, self.x.shape), strict=True)
        return Point(eta, mu, sum(deviances), all(valid), sum(scores[1:], scores[0]) if scored else None)

    def working(self, point: Point) -> tuple[np.ndarray, np.ndarray]:
        """The working response, less the offset, and the roots of the working weights."""
        response, root_weights = np.empty(len(self.y)), np.empty(len(self.y))

        def of_span(rows: slice) -> None:
            eta, mu = point.eta[rows], point.mu[rows]
            slope = self.family.slope(eta, mu)
            weights = self.weighted(slope * slope, rows) / self.family.variance(mu)
            np.sqrt(weights, out=root_weights[rows])
            z = (eta if self.offset is None else eta - self.offset[rows]) + (self.y[rows] - mu) / slope
            response[rows] = z if weights.min() > 0 else np.where(weights > 0, z, 0.0)

        over_spans(of_span, self.x.shape)
        return response, root_weights


@np.errstate(all="ignore")
def irls(
    problem: Problem,
    *,
    columns: np.ndarray | None = None,
    start: np.ndarray | None = None,
    eta: np.ndarray | None = None,
    printed: bool = False,
) -> Course:
    """From the coefficients `start`, else the linear predictor `eta`, else the family's starting means."""
    family, x = problem.family, problem.x
    empty = not (x.shape[1] if columns is None else len(columns))
    previous = np.zeros(x.shape[1]) if empty else start
    if previous is not None:
        point = problem.at(previous)
    else:
        sizes = problem.prior() if problem.trials is None else problem.trials
        point = problem.at_eta(family.link(family.start(problem.y, sizes)) if eta is None else eta)
    if not (point.valid and np.isfinite(point.eta).all()):
        raise NoValidFit(f"cannot find valid starting values for the {family.named.link} link. {_ADVICE}")
    said: list[str] = []
    first, iterations, converged = None, 0, False
    while not converged and iterations < problem.maxit:
        iterations += 1
        response, root_weights = problem.working(point)
        if not (math.isfinite(response.sum()) and 0 < root_weights.sum() < math.inf):
            raise NoValidFit(
                f"the fit broke down in round {iterations}: its means left the range of the family. {_ADVICE}"
            )
        tolerance = min(1e-7, problem.epsilon / 1000)
        solution = least_squares(
            x, response, root_weights, columns=columns, tolerance=tolerance, printed=printed, like=first
        )
        first = first or solution
        before = point.deviance
        coefficients, point, boundary = _halved_into_range(problem, solution.coefficients, previous, said)
        converged = abs(point.deviance - before) / (0.1 + abs(point.deviance)) < problem.epsilon
        last_step = coefficients - (coefficients if previous is None else previous)
        previous = coefficients
    said += [] if converged else ["glm.fit: algorithm did not converge"]
    said += ["glm.fit: algorithm stopped at boundary value"] if boundary else []
    return Course(
        point,
        coefficients,
        solution,
        root_weights,
        last_step,
        iterations * (not empty),
        converged,
        tuple(said),
    )


def _halved_into_range(
    problem: Problem, coefficients: np.ndarray, previous: np.ndarray | None, said: list[str]
) -> tuple[np.ndarray, Point, bool]:
    point, halved = problem.at(coefficients), False
    for is_sound, warning in (
        (lambda point: math.isfinite(point.deviance), "step size truncated due to divergence"),
        (lambda point: point.valid, "step size truncated: out of bounds"),
    ):
        if is_sound(point):
            continue
        if previous is None:
            raise NoValidFit(f"no valid set of coefficients has been found. {_ADVICE}")
        said += [*problem.family.of_deviance(point.deviance), warning]
        halved = True
        for _ in range(problem.maxit):
            coefficients = (coefficients + previous) / 2
            if is_sound(point := problem.at(coefficients)):
                break
        else:
            raise NoValidFit(f"cannot correct the step size: the means stay out of range. {_ADVICE}")
    return coefficients, point, halved


def runs_off(problem: Problem, course: Course) -> bool:
    """Whether the last step still pushed rows toward a response on the edge, and moved no others."""
    family = problem.family
    if family.named.link not in ("logit", "probit", "cauchit", "cloglog", "log"):
        return False
    moves = problem.x @ course.last_step * (problem.prior() > 0)
    largest = abs(moves).max()
    if largest < 0.02:
        return False
    moved = abs(moves) > 0.05 * largest
    return bool((problem.y[moved] == np.where(moves[moved] < 0, family.lowest, family.highest)).all())
