"""Coordinate descent along a path of penalties, on glmnet's schedule.

glmnet stops well short of the optimum, so its digits depend on which coordinate moves when, and on
when it stops. Friedman, Hastie and Tibshirani (2010) give the method, and Tibshirani et al. (2012)
the strong rule. All the compiled code is in this one file, as numba's cache requires.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from statreport.compiled import compiled
from statreport.models.descent_state import (
    ACTIVE_COLUMNS,
    ACTIVE_SWEEPS,
    BINOMIAL,
    GAUSSIAN,
    POISSON,
    STALE,
    SWEEPS,
)

# The defaults of glmnet.control.
INFINITE_LAMBDA = 9.9e35
_SMALLEST_PROBABILITY = 1e-9
_LARGEST_LOGIT = np.log(1 / _SMALLEST_PROBABILITY - 1)
_LARGEST_EXPONENT = 707.0
_FEWEST_LAMBDAS = 5
_SATURATED = 0.999
_STALLED = 1e-5

# The copy of an active column sits exactly on the threshold, and rounding must not let it in.
_TIE = 1 + 1e-12

_EXP_SERIES = np.array([1 / math.factorial(k) for k in range(13, -1, -1)])
_ATANH_SERIES = 1 / np.arange(31, 0, -2)

# Sums may be taken in any order, which lets the processor add several rows at a time.
summing = partial(compiled, fastmath={"reassoc", "contract"})
inner = partial(summing, no_cpython_wrapper=True)
inlined = partial(inner, forceinline=True)


@summing
def column_moments(x: Any, weights: Any, means: Any, variances: Any) -> None:
    """Measured from a row that counts, so that a constant column's variance is exactly 0."""
    first = 0
    while weights[first] == 0:
        first += 1
    for j in range(len(x)):
        means[j] = x[j, first] + _product(x, j, x[j, first], weights)
        variances[j] = _cross(x, j, j, means, weights)


@inner
def _total(values: Any) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@inlined
def _product(x: Any, j: int, center: float, other: Any) -> float:
    total = 0.0
    for i in range(len(other)):
        total += (x[j, i] - center) * other[i]
    return total


@inner
def _cross(x: Any, j: int, k: int, centers: Any, weights: Any) -> float:
    total, first, second = 0.0, centers[j], centers[k]
    for i in range(len(weights)):
        total += (x[j, i] - first) * (x[k, i] - second) * weights[i]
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
def _sweep(problem: Any, state: Any, lambda_: float, full: bool, tabulated: bool) -> float:
    """Updates each coordinate once. Returns the largest step, squared and weighted by its curvature.

    The steps are the same whether gradients come from the residuals or from tabulated cross-products.
    """
    x, centers, scales, strong = problem.x, problem.center, problem.scale, state.strong
    beta, curvature, residuals, working = state.beta, state.curvature, state.residuals, state.working
    products, pulls, counts, largest = state.products, state.pulls, state.counts, 0.0
    for position in range(len(x) if full else counts[ACTIVE_COLUMNS]):
        j = position if full else state.active[position]
        if not strong[j]:
            continue
        center, scale, penalty = centers[j], scales[j], problem.penalty[j] * lambda_
        pull = pulls[j] if tabulated else _product(x, j, center, residuals) / scale
        if beta[j] == 0 and abs(pull) <= penalty * problem.alpha * _TIE:
            continue
        if curvature[j] == STALE:
            curvature[j] = _cross(x, j, j, centers, working) / scale**2
        if tabulated and products[j, j] == STALE:
            for k in range(len(x)):
                if strong[k] and products[k, k] == STALE:
                    products[j, k] = products[k, j] = _cross(x, j, k, centers, working) / (scale * scales[k])
        pull += curvature[j] * beta[j]
        excess = max(abs(pull) - penalty * problem.alpha, 0.0)
        new = np.copysign(excess, pull) / (curvature[j] + penalty * (1 - problem.alpha)) if excess else 0.0
        step, beta[j] = new - beta[j], new
        largest = max(largest, curvature[j] * step**2)
        if tabulated:
            for k in range(len(pulls)):
                pulls[k] -= step * products[j, k]
        else:
            step /= scale
            for i in range(len(residuals)):
                residuals[i] -= step * working[i] * (x[j, i] - center)
        if not state.entered[j]:
            state.entered[j], state.active[counts[ACTIVE_COLUMNS]] = True, j
            counts[ACTIVE_COLUMNS] += 1
    if not problem.intercept:
        return largest
    step = (pulls[-1] if tabulated else _total(residuals)) / curvature[-1]
    beta[-1] += step
    moving, along = (pulls, products[-1]) if tabulated else (residuals, working)
    for i in range(len(moving)):
        moving[i] -= step * along[i]
    return max(largest, curvature[-1] * step**2)


@inner
def _tabulate(problem: Any, state: Any) -> None:
    """What a round of sweeps needs before it can leave the rows alone."""
    x, products = problem.x, state.products
    for j in range(len(x)):
        if state.strong[j]:
            center, scale = problem.center[j], problem.scale[j]
            state.pulls[j] = _product(x, j, center, state.residuals) / scale
            if problem.family != GAUSSIAN:
                products[j, j] = STALE
            if problem.intercept:
                products[j, -1] = products[-1, j] = _product(x, j, center, state.working) / scale
    state.pulls[-1], products[-1, -1] = _total(state.residuals), state.curvature[-1]


@inner
def _reweigh(problem: Any, state: Any) -> None:
    """The quadratic approximation to the likelihood at the present coefficients."""
    x, y, weights, offset = problem.x, problem.y, problem.weights, problem.offset
    eta, working, residuals, intercept = state.eta, state.working, state.residuals, state.beta[-1]
    for i in range(len(eta)):
        eta[i] = intercept + offset[i]
    for position in range(state.counts[ACTIVE_COLUMNS]):
        j = state.active[position]
        slope, center = state.beta[j] / problem.scale[j], problem.center[j]
        if slope != 0:
            for i in range(len(eta)):
                eta[i] += slope * (x[j, i] - center)
    family = problem.family
    for i in range(len(eta)):
        mean = variance = _exp(min(max(eta[i], -_LARGEST_EXPONENT), _LARGEST_EXPONENT))
        if family == GAUSSIAN:
            mean, variance = eta[i], 1.0
        elif family == BINOMIAL:
            mean = mean / (1 + mean) if abs(eta[i]) <= _LARGEST_LOGIT else 1.0 * (eta[i] > 0)
            variance = mean * (1 - mean)
        working[i], residuals[i] = weights[i] * variance, weights[i] * (y[i] - mean)
    state.curvature[-1] = _total(working)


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
    full = not (gaussian and counts[ACTIVE_SWEEPS])
    while True:
        for j in range(len(beta)):
            before[j] = beta[j]
        tabulated, start = False, counts[SWEEPS]
        while True:
            # R looks at maxit before a strong set's first sweep, and after any sweep that has not settled.
            if (
                problem.screen
                and full
                and (gaussian or counts[SWEEPS] == start)
                and counts[SWEEPS] > problem.maxit
            ):
                return False
            # Cross-products last a whole gaussian path, but otherwise only this round. So they are taken
            # once the round has cost as much as they will.
            worth_it = gaussian or counts[SWEEPS] - start > 2 + 0.3 * counts[ACTIVE_COLUMNS]
            if worth_it and not tabulated and len(state.products):
                _tabulate(problem, state)
                tabulated = True
            settled = _sweep(problem, state, lambda_, full, tabulated) < tolerance
            counts[SWEEPS] += 1
            counts[ACTIVE_SWEEPS] += not full
            if not settled and counts[SWEEPS] > problem.maxit:
                return False
            if settled and full:
                break
            full = settled
        if tabulated or not gaussian:
            _reweigh(problem, state)
        if not gaussian:
            moved = curvature[-1] * (beta[-1] - before[-1]) ** 2
            for j in range(len(beta) - 1):
                moved, curvature[j] = max(moved, curvature[j] * (beta[j] - before[j]) ** 2), STALE
            if problem.family == BINOMIAL and curvature[-1] <= _SMALLEST_PROBABILITY:
                return True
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
