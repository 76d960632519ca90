"""Coordinate descent along a path of penalties, on glmnet's schedule.

glmnet stops well short of the optimum, so its digits depend on which coordinate moves when, and on
when it stops. Friedman, Hastie and Tibshirani (2010) give the method, and Tibshirani et al. (2012)
the strong rule. `x` holds one variable a row; it is centred and scaled as it is read, never copied.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from statreport.compiled import compiled

GAUSSIAN, BINOMIAL, POISSON = range(3)

# The defaults of glmnet.control.
INFINITE_LAMBDA = 9.9e35
_SMALLEST_PROBABILITY = 1e-9
_LARGEST_LOGIT = np.log(1 / _SMALLEST_PROBABILITY - 1)
_LARGEST_EXPONENT = 707.0
_FEWEST_LAMBDAS = 5
_SATURATED = 0.999
_STALLED = 1e-5

_STALE = -1.0
_EXP_SERIES = np.array([1 / math.factorial(k) for k in range(13, -1, -1)])
_ATANH_SERIES = 1 / np.arange(31, 0, -2)

# Sums may be taken in any order, which lets the processor add several rows at a time.
summing = partial(compiled, fastmath={"reassoc", "contract"})
inner = partial(summing, no_cpython_wrapper=True)
inlined = partial(inner, forceinline=True)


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
    """The number of active columns, of sweeps so far, and of active sweeps."""
    residuals: np.ndarray
    """Multiplied by the working weights."""
    working: np.ndarray
    eta: np.ndarray


def starting_state(p: int, n: int) -> State:
    flags, order, counts = (
        np.zeros((2, p), dtype=bool),
        np.zeros(p, dtype=np.int64),
        np.zeros(3, dtype=np.int64),
    )
    return State(
        np.zeros(p + 1), np.full(p + 1, _STALE), np.zeros(p), *flags, order, counts, *np.zeros((3, n))
    )


@summing
def column_moments(x: Any, weights: Any, means: Any, variances: Any) -> None:
    """Measured from a row that counts, so that a constant column's variance is exactly 0."""
    first = 0
    while weights[first] == 0:
        first += 1
    for j in range(len(x)):
        means[j] = x[j, first] + _product(x, j, x[j, first], weights)
        variances[j] = _square(x, j, means[j], weights)


@inlined
def _product(x: Any, j: int, center: float, other: Any) -> float:
    total = 0.0
    for i in range(len(other)):
        total += (x[j, i] - center) * other[i]
    return total


@inner
def _square(x: Any, j: int, center: float, weights: Any) -> float:
    total = 0.0
    for i in range(len(weights)):
        total += (x[j, i] - center) ** 2 * weights[i]
    return total


@inlined
def _exp(value: float) -> float:
    """Unlike the C library's, this runs on several rows at a time, and is some thirty times as fast."""
    power = np.floor(value * (1 / np.log(2)) + 0.5)
    rest, total = value - power * np.log(2), 0.0
    for k in range(len(_EXP_SERIES)):
        total = total * rest + _EXP_SERIES[k]
    return total * np.int64((np.int32(power) + 1023) << 52).view(np.float64)


@inlined
def _log_1_plus_exp(value: float) -> float:
    small = _exp(-abs(value))
    ratio, total = small / (2 + small), 0.0
    for k in range(len(_ATANH_SERIES)):
        total = total * (ratio * ratio) + _ATANH_SERIES[k]
    return max(value, 0.0) + 2 * ratio * total


@inner
def _sweep(problem: Any, state: Any, full: bool, lambda_: float) -> float:
    """Updates each coordinate once. Returns the largest step, squared and weighted by its curvature."""
    x, largest = problem.x, 0.0
    beta, curvature, residuals, working = state.beta, state.curvature, state.residuals, state.working
    for position in range(len(x) if full else state.counts[0]):
        j = position if full else state.active[position]
        if not state.strong[j]:
            continue
        center, scale, penalty = problem.center[j], problem.scale[j], problem.penalty[j] * lambda_
        pull = _product(x, j, center, residuals) / scale
        if beta[j] == 0 and abs(pull) <= penalty * problem.alpha:
            continue
        if curvature[j] == _STALE:
            curvature[j] = _square(x, j, center, working) / scale**2
        pull += curvature[j] * beta[j]
        excess = max(abs(pull) - penalty * problem.alpha, 0.0)
        new = np.copysign(excess, pull) / (curvature[j] + penalty * (1 - problem.alpha)) if excess else 0.0
        step, beta[j] = new - beta[j], new
        largest = max(largest, curvature[j] * step**2)
        step /= scale
        for i in range(len(residuals)):
            residuals[i] -= step * working[i] * (x[j, i] - center)
        if not state.entered[j]:
            state.entered[j] = True
            state.active[state.counts[0]] = j
            state.counts[0] += 1
    if problem.intercept:
        step = 0.0
        for i in range(len(residuals)):
            step += residuals[i]
        step /= curvature[-1]
        beta[-1] += step
        largest = max(largest, curvature[-1] * step**2)
        for i in range(len(residuals)):
            residuals[i] -= step * working[i]
    return largest


@inner
def _reweigh(problem: Any, state: Any) -> None:
    """The quadratic approximation to the likelihood at the present coefficients."""
    x, y, weights, offset = problem.x, problem.y, problem.weights, problem.offset
    eta, working, residuals, intercept = state.eta, state.working, state.residuals, state.beta[-1]
    for i in range(len(eta)):
        eta[i] = intercept + offset[i]
    for position in range(state.counts[0]):
        j = state.active[position]
        slope, center = state.beta[j] / problem.scale[j], problem.center[j]
        if slope != 0:
            for i in range(len(eta)):
                eta[i] += slope * (x[j, i] - center)
    total, poisson = 0.0, problem.family == POISSON
    for i in range(len(eta)):
        mean = variance = _exp(min(max(eta[i], -_LARGEST_EXPONENT), _LARGEST_EXPONENT))
        if not poisson:
            mean = mean / (1 + mean) if abs(eta[i]) <= _LARGEST_LOGIT else 1.0 * (eta[i] > 0)
            variance = mean * (1 - mean)
        working[i], residuals[i] = weights[i] * variance, weights[i] * (y[i] - mean)
        total += working[i]
    state.curvature[-1] = total


@inner
def _loss(problem: Any, state: Any) -> float:
    """The mean squared error, or else the mean negative log likelihood."""
    y, weights, eta, total = problem.y, problem.weights, state.eta, 0.0
    if problem.family == BINOMIAL:
        for i in range(len(y)):
            logit = min(max(eta[i], -_LARGEST_LOGIT), _LARGEST_LOGIT)
            total += weights[i] * (_log_1_plus_exp(logit) - y[i] * logit)
    elif problem.family == POISSON:
        for i in range(len(y)):
            total += state.working[i] - weights[i] * y[i] * eta[i]
    else:
        for i in range(len(y)):
            total += state.residuals[i] ** 2 / weights[i] if weights[i] else 0.0
    return total


@inner
def _measure_gradients(problem: Any, state: Any, of_strong: bool) -> None:
    x, center, scale, residuals = problem.x, problem.center, problem.scale, state.residuals
    for j in range(len(x)):
        if scale[j] > 0 and state.strong[j] == of_strong:
            state.gradient[j] = abs(_product(x, j, center[j], residuals)) / scale[j]


@inner
def _widen(problem: Any, state: Any, bar: float) -> bool:
    """Adds to the strong set each column whose gradient passes the bar. Returns whether any did."""
    grew = False
    for j in range(len(problem.x)):
        if not state.strong[j] and problem.scale[j] > 0 and state.gradient[j] > bar * problem.penalty[j]:
            state.strong[j] = grew = True
    return grew


@inner
def _descend(problem: Any, state: Any, lambda_: float, tolerance: float) -> bool:
    """Moves from the last lambda's solution to this one's. Returns False if the sweeps ran out."""
    beta, curvature, counts = state.beta, state.curvature, state.counts
    gaussian, before = problem.family == GAUSSIAN, np.empty(len(beta))
    # Once any active sweep has run, a gaussian lambda starts with active sweeps.
    full = not (gaussian and counts[2])
    while True:
        for j in range(len(beta)):
            before[j] = beta[j]
        while True:
            settled = _sweep(problem, state, full, lambda_) < tolerance
            counts[1] += 1
            counts[2] += not full
            if counts[1] > problem.maxit and (not settled or (full and problem.screen)):
                return False
            if settled and full:
                break
            full = settled
        if not gaussian:
            _reweigh(problem, state)
            if problem.family == BINOMIAL and curvature[-1] <= _SMALLEST_PROBABILITY:
                return True
            moved = curvature[-1] * (beta[-1] - before[-1]) ** 2
            for j in range(len(beta) - 1):
                moved, curvature[j] = max(moved, curvature[j] * (beta[j] - before[j]) ** 2), _STALE
            if moved >= tolerance:
                continue
        _measure_gradients(problem, state, np.bool_(False))
        if not _widen(problem, state, problem.alpha * lambda_):
            return True


@compiled
def follow_path(
    problem: Any, state: Any, lambdas: Any, automatic: bool, saturated: float, betas: Any, explained: Any
) -> tuple[int, bool, float]:
    """Fills in coefficients and the share of deviance explained, lambda by lambda.

    Returns how many lambdas were solved, whether the sweeps sufficed, and the null model's loss.
    An automatic grid comes as shares of the largest lambda, and is scaled in place once that is known.
    """
    if problem.family != GAUSSIAN:
        _reweigh(problem, state)
    null_loss, previous = _loss(problem, state) - saturated, 0.0
    _measure_gradients(problem, state, np.bool_(False))
    for m in range(len(lambdas)):
        if automatic and m == 1:
            # A screened ridge path has every column strong from the start, so R takes its largest
            # lambda from gradients that date from before the unpenalised columns were fitted.
            _measure_gradients(problem, state, not problem.screen)
            previous = 0.0
            for j in range(len(problem.x)):
                if problem.penalty[j] > 0:
                    previous = max(previous, state.gradient[j] / problem.penalty[j])
            previous /= max(problem.alpha, 1e-3)
            for k in range(1, len(lambdas)):
                lambdas[k] *= previous
        _widen(problem, state, problem.alpha * (2 * lambdas[m] - previous))
        previous = lambdas[m]
        if not _descend(problem, state, lambdas[m], problem.tolerance * null_loss):
            return m, False, null_loss
        for j in range(len(state.beta)):
            betas[m, j] = state.beta[j]
        explained[m] = share = 1 - (_loss(problem, state) - saturated) / null_loss
        if automatic and m + 1 >= _FEWEST_LAMBDAS:
            if problem.family == POISSON:
                stalled = share - explained[m - 4] < 10 * _STALLED * share
            else:
                stalled = share - explained[m - 1] < _STALLED * (share if problem.family == GAUSSIAN else 1)
            if stalled or share > _SATURATED:
                return m + 1, True, null_loss
    return len(lambdas), True, null_loss
