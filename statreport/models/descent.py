"""Coordinate descent along a path of penalties, on glmnet's schedule.

glmnet stops well short of the optimum, so its digits depend on which coordinate moves when, and on
when it stops. Friedman, Hastie and Tibshirani (2010) give the method, and Tibshirani et al. (2012)
the strong rule. `x` holds one variable a row; it is centred and scaled as it is read, never copied.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from statreport.compiled import compiled

GAUSSIAN, BINOMIAL, POISSON = range(3)
FINISHED, OUT_OF_PASSES = range(2)

# The defaults of glmnet.control.
INFINITE_LAMBDA = 9.9e35
_SMALLEST_PROBABILITY = 1e-9
_LARGEST_LOGIT = np.log(1 / _SMALLEST_PROBABILITY - 1)
_LARGEST_EXPONENT = np.log(np.finfo(float).max / 10)
_FEWEST_LAMBDAS = 5
_SATURATED = 0.999
_STALLED = 1e-5

summing = partial(compiled, reorder_sums=True)


class Problem(NamedTuple):
    x: np.ndarray
    center: np.ndarray
    scale: np.ndarray
    """0 for a column that is left out."""
    penalty: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    """They sum to 1, and are 0 on held-out rows."""
    offset: np.ndarray
    family: int
    alpha: float
    intercept: bool
    screen: bool
    """Whether full sweeps cover only the strong set."""
    tolerance: float
    maxit: int


class State(NamedTuple):
    beta: np.ndarray
    """The coefficients of the scaled columns, and last the intercept."""
    curvature: np.ndarray
    """Each column's mean square under the working weights, and last their sum."""
    gradient: np.ndarray
    strong: np.ndarray
    """The columns that a full sweep covers."""
    entered: np.ndarray
    active: np.ndarray
    """Columns in order of first entry."""
    counts: np.ndarray
    """The number of active columns, and of sweeps so far."""
    residuals: np.ndarray
    """Multiplied by the working weights."""
    working: np.ndarray
    eta: np.ndarray


def starting_state(p: int, n: int) -> State:
    flags, order, counts = (
        np.zeros((2, p), dtype=bool),
        np.zeros(p, dtype=np.int64),
        np.zeros(2, dtype=np.int64),
    )
    return State(np.zeros(p + 1), np.zeros(p + 1), np.zeros(p), *flags, order, counts, *np.zeros((3, n)))


@summing
def column_moments(x: Any, weights: Any, means: Any, variances: Any) -> None:
    """Measured from a row that counts, so that a constant column's variance is exactly 0."""
    first = 0
    while weights[first] == 0:
        first += 1
    for j in range(len(x)):
        means[j] = x[j, first] + _product(x, j, x[j, first], weights)
        variances[j] = _square(x, j, means[j], weights)


@summing
def _product(x: Any, j: int, center: float, other: Any) -> float:
    total = 0.0
    for i in range(len(other)):
        total += (x[j, i] - center) * other[i]
    return total


@summing
def _square(x: Any, j: int, center: float, weights: Any) -> float:
    total = 0.0
    for i in range(len(weights)):
        total += (x[j, i] - center) ** 2 * weights[i]
    return total


@summing
def _total(values: Any) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@compiled
def _sweep(problem: Any, state: Any, full: bool, lambda_: float) -> float:
    """Updates each coordinate once. Returns the largest step, squared and weighted by its curvature."""
    x, beta, residuals, working = problem.x, state.beta, state.residuals, state.working
    state.counts[1] += 1
    largest = 0.0
    for position in range(len(x) if full else state.counts[0]):
        j = position if full else state.active[position]
        if not state.strong[j]:
            continue
        center, curvature, penalty = problem.center[j], state.curvature[j], problem.penalty[j] * lambda_
        pull = _product(x, j, center, residuals) / problem.scale[j] + curvature * beta[j]
        excess = abs(pull) - penalty * problem.alpha
        new = np.copysign(excess, pull) / (curvature + penalty * (1 - problem.alpha)) if excess > 0 else 0.0
        step = new - beta[j]
        if step == 0:
            continue
        if not state.entered[j]:
            state.entered[j] = True
            state.active[state.counts[0]] = j
            state.counts[0] += 1
        beta[j] = new
        largest = max(largest, curvature * step**2)
        step /= problem.scale[j]
        for i in range(len(residuals)):
            residuals[i] -= step * working[i] * (x[j, i] - center)
    if problem.intercept:
        step = _total(residuals) / state.curvature[-1]
        beta[-1] += step
        largest = max(largest, state.curvature[-1] * step**2)
        for i in range(len(residuals)):
            residuals[i] -= step * working[i]
    return largest


@compiled
def _reweigh(problem: Any, state: Any) -> None:
    """The quadratic approximation to the likelihood at the present coefficients."""
    x, eta, weights = problem.x, state.eta, problem.weights
    for i in range(len(eta)):
        eta[i] = state.beta[-1] + problem.offset[i]
    for position in range(state.counts[0]):
        j = state.active[position]
        slope, center = state.beta[j] / problem.scale[j], problem.center[j]
        if slope != 0:
            for i in range(len(eta)):
                eta[i] += slope * (x[j, i] - center)
    for i in range(len(eta)):
        if problem.family == POISSON:
            mean = variance = np.exp(min(max(eta[i], -_LARGEST_EXPONENT), _LARGEST_EXPONENT))
        else:
            mean = 1 / (1 + np.exp(-eta[i])) if abs(eta[i]) <= _LARGEST_LOGIT else 1.0 * (eta[i] > 0)
            variance = mean * (1 - mean)
        state.working[i] = weights[i] * variance
        state.residuals[i] = weights[i] * (problem.y[i] - mean)
    state.curvature[-1] = _total(state.working)


@compiled
def _loss(problem: Any, state: Any) -> float:
    """The mean squared error, or else the mean negative log likelihood."""
    total = 0.0
    for i in range(len(problem.y)):
        weight = problem.weights[i]
        if weight == 0:
            continue
        if problem.family == GAUSSIAN:
            total += state.residuals[i] ** 2 / weight
        elif problem.family == POISSON:
            total += state.working[i] - weight * problem.y[i] * state.eta[i]
        else:
            eta = min(max(state.eta[i], -_LARGEST_LOGIT), _LARGEST_LOGIT)
            total += weight * (np.log1p(np.exp(eta)) - problem.y[i] * eta)
    return total


@compiled
def _gradient(problem: Any, state: Any, j: int) -> float:
    return abs(_product(problem.x, j, problem.center[j], state.residuals)) / problem.scale[j]


@compiled
def _widen(problem: Any, state: Any, bar: float, refresh: bool) -> bool:
    """Adds to the strong set each column whose gradient passes the bar. Returns whether any did."""
    grew = False
    for j in range(len(problem.x)):
        if state.strong[j] or problem.scale[j] == 0:
            continue
        if refresh:
            state.gradient[j] = _gradient(problem, state, j)
        if state.gradient[j] > bar * problem.penalty[j]:
            state.strong[j] = grew = True
    return grew


@compiled
def follow_path(
    problem: Any, state: Any, lambdas: Any, automatic: bool, saturated: float, betas: Any, losses: Any
) -> tuple[int, int, float]:
    """Fills a row of `betas` and a loss for each lambda. Returns how many, why it ended, and the null loss.

    An automatic grid comes as shares of the largest lambda, and is scaled in place once that is known.
    """
    x, beta, curvature = problem.x, state.beta, state.curvature
    gaussian = problem.family == GAUSSIAN
    if not gaussian:
        _reweigh(problem, state)
    null_loss = _loss(problem, state) - saturated
    tolerance = problem.tolerance * null_loss
    _widen(problem, state, np.inf, automatic or not automatic)
    before = np.empty(len(beta))
    previous, warm = 0.0, False
    for m in range(len(lambdas)):
        if automatic and m == 1:
            previous = 0.0
            for j in range(len(x)):
                if problem.scale[j] > 0 and problem.penalty[j] > 0:
                    # A screened ridge path has every column strong from the start, so in R its
                    # gradients date from before the unpenalised columns were fitted.
                    if not problem.screen:
                        state.gradient[j] = _gradient(problem, state, j)
                    previous = max(previous, state.gradient[j] / problem.penalty[j])
            previous /= max(problem.alpha, 1e-3)
            for k in range(1, len(lambdas)):
                lambdas[k] *= previous
        lambda_ = lambdas[m]
        _widen(problem, state, problem.alpha * (2 * lambda_ - previous), m < 0)
        previous = lambda_
        full = not (gaussian and warm)
        while True:
            for j in range(len(beta)):
                before[j] = beta[j]
                if not gaussian and j < len(x) and state.strong[j]:
                    curvature[j] = _square(x, j, problem.center[j], state.working) / problem.scale[j] ** 2
            while True:
                settled = _sweep(problem, state, full, lambda_) < tolerance
                if settled and full:
                    break
                if not settled and state.counts[1] > problem.maxit:
                    return m, OUT_OF_PASSES, null_loss
                full, warm = settled, True
            if not gaussian:
                _reweigh(problem, state)
                if problem.family == BINOMIAL and curvature[-1] <= _SMALLEST_PROBABILITY:
                    break
                moved = 0.0
                for j in range(len(beta)):
                    moved = max(moved, curvature[j] * (beta[j] - before[j]) ** 2)
                if moved >= tolerance:
                    continue
            if not _widen(problem, state, problem.alpha * lambda_, m >= 0):
                break
        for j in range(len(beta)):
            betas[m, j] = beta[j]
        losses[m] = 1 - (_loss(problem, state) - saturated) / null_loss
        if automatic and m + 1 >= _FEWEST_LAMBDAS:
            if problem.family == POISSON:
                stalled = losses[m] - losses[m - 4] < 10 * _STALLED * losses[m]
            else:
                stalled = losses[m] - losses[m - 1] < _STALLED * (losses[m] if gaussian else 1)
            if stalled or losses[m] > _SATURATED:
                return m + 1, FINISHED, null_loss
    return len(lambdas), FINISHED, null_loss
