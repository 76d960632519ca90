"""The elastic net's path for the whole data and for each training set, as plain arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from statreport.errors import InputError
from statreport.models.cores import on_cores
from statreport.models.descent_state import FAMILIES, SWEEPS, Problem, read_only, starting_state
from statreport.models.penalty_path import PenaltyPath
from statreport.models.predictors import TooFewPredictors, UnsuitableResponse
from statreport.models.roots import Roots, Samples, refuse_overflow

# From this many columns on, glmnet's gaussian sweeps cover only the strong set.
_SCREENED_FROM = 500
_SMALLEST_RATIO = 1e-6
_MANY_ROWS = 1_000_000


@dataclass(frozen=True)
class Settings:
    family: str
    alpha: float
    lambdas: np.ndarray | None
    nlambda: int
    lambda_min_ratio: float | None
    penalty: np.ndarray
    """Averaging 1, but infinite for a column that is left out."""
    standardize: bool
    intercept: bool
    thresh: float
    maxit: int


@dataclass(frozen=True)
class Observations:
    x: np.ndarray
    y: np.ndarray
    """For the binomial family, the share of successes."""
    weights: np.ndarray | None
    offset: np.ndarray | None
    foldid: np.ndarray | None = None

    @cached_property
    def roots(self) -> Roots:
        """For the gaussian family, where an offset is simply taken from the response."""
        return Roots(
            self.x, self.y if self.offset is None else self.y - self.offset, self.weights, self.foldid
        )

    @property
    def tall(self) -> bool:
        return len(self.x) > 2 * self.x.shape[1]


@dataclass(frozen=True)
class _Training:
    """One training set as the solver reads it: the data in place, or a root that stands for it."""

    x: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    offset: np.ndarray
    center: np.ndarray
    means: np.ndarray
    variances: np.ndarray
    total_weight: float
    nobs: int
    y_center: float = 0.0


def trace_paths(data: Observations, settings: Settings) -> list[PenaltyPath]:
    """The path for all rows, followed by the one without each fold."""
    sizes = np.zeros(1, dtype=int) if data.foldid is None else np.bincount(data.foldid)
    nobs = len(data.x) - sizes
    if settings.family != "gaussian" or not data.tall:
        x = np.ascontiguousarray(data.x.T)
        # A worker holds some eight vectors as long as the data. Together they must stay smaller than x.
        return on_cores(
            lambda fold: _solve(_in_place(x, data, fold, nobs[fold], settings), settings, fold),
            range(len(sizes)),
            most=max(2, len(x) // 10) if len(data.x) > _MANY_ROWS else len(sizes),
        )
    roots = data.roots

    def solve_batch(folds: range) -> list[PenaltyPath]:
        samples = roots.training(folds)
        return on_cores(
            lambda k: _solve(_from_root(samples, k, nobs[folds[k]], settings), settings, folds[k]),
            range(len(folds)),
        )

    return [path for batch in on_cores(solve_batch, roots.batches()) for path in batch]


def _from_root(samples: Samples, k: int, nobs: int, settings: Settings) -> _Training:
    weight, means = samples.weight[k], samples.means[k]
    root = samples.centred[k] / np.sqrt(weight)
    if not settings.intercept:
        root = np.column_stack([root, means])
    ones, variances = np.ones(root.shape[1]), samples.squares[k, :-1] / weight
    y_center = means[-1] if settings.intercept else 0.0
    center = np.zeros(len(variances))
    return _Training(
        root[:-1], root[-1], ones, 0 * ones, center, means[:-1], variances, weight, nobs, y_center
    )


def _in_place(x: np.ndarray, data: Observations, fold: int, nobs: int, settings: Settings) -> _Training:
    from statreport.models.descent import column_moments

    weights = np.ones(len(data.y)) if data.weights is None else data.weights.copy()
    if fold:
        weights[data.foldid == fold] = 0
    total = weights.sum()
    weights /= total
    means, variances = np.empty(len(x)), np.empty(len(x))
    column_moments(read_only(x), read_only(weights), means, variances)
    refuse_overflow(variances)
    y, y_center = data.y, 0.0
    offset = np.zeros(len(y)) if data.offset is None else data.offset
    if settings.family == "gaussian":
        y, offset = y - offset, np.zeros(len(y))
        if settings.intercept:
            first = y[weights.argmax()]
            y_center = first + weights @ (y - first)
            y -= y_center
    return _Training(
        x, y, weights, offset, means * settings.intercept, means, variances, total, nobs, y_center
    )


def _solve(data: _Training, settings: Settings, fold: int) -> PenaltyPath:
    from statreport.models import descent

    where = f" once fold {fold} is held out" if fold else ""
    p, gaussian = len(data.x), settings.family == "gaussian"
    used = (data.variances > 0) & np.isfinite(settings.penalty)
    if not used.any():
        raise TooFewPredictors(
            f"All used predictors have zero variance{where}. Give a predictor that varies."
        )
    sd = np.sqrt(data.variances)
    scale = np.where(used, sd if settings.standardize else 1.0, 0.0)
    y_scale = float(np.sqrt(data.weights @ data.y**2)) if gaussian else 1.0
    if y_scale == 0:
        raise UnsuitableResponse(f"y is constant{where}; gaussian glmnet fails at standardization step")
    y = data.y / y_scale if gaussian else data.y
    problem = Problem(
        x=read_only(data.x),
        center=read_only(data.center),
        scale=read_only(scale),
        penalty=read_only(settings.penalty),
        y=read_only(y),
        weights=read_only(data.weights),
        offset=read_only(data.offset),
        family=FAMILIES.index(settings.family),
        alpha=settings.alpha,
        intercept=settings.intercept and not gaussian,
        screen=not gaussian or p >= _SCREENED_FROM,
        tolerance=settings.thresh,
        maxit=settings.maxit,
    )
    start, saturated = (0.0, 0.0) if gaussian else _null_model(data, settings, where)
    state = starting_state(problem, start)
    if settings.lambdas is None:
        ratio = settings.lambda_min_ratio
        if ratio is None:
            ratio = 0.01 if data.nobs < p else 1e-4
        lambdas = max(ratio, _SMALLEST_RATIO) ** (np.arange(settings.nlambda) / max(settings.nlambda - 1, 1))
        lambdas[0] = descent.INFINITE_LAMBDA
    else:
        lambdas = settings.lambdas / y_scale
    betas, ratios = np.empty((len(lambdas), p + 1)), np.empty(len(lambdas))
    count, converged, null_loss = descent.follow_path(
        problem, state, lambdas, settings.lambdas is None, saturated, betas, ratios
    )
    warnings: tuple[str, ...] = ()
    if not converged:
        warnings = (
            f"from glmnet C++ code (error code -{count + 1}); Convergence for {count + 1}th lambda value "
            f"not reached after maxit={settings.maxit} iterations; solutions for larger lambdas returned",
        )
    if count == 0:
        raise InputError(f"glmnet did not converge at its first lambda{where}. Give larger lambdas or maxit.")
    lambdas = lambdas[:count] * y_scale if settings.lambdas is None else settings.lambdas[:count]
    if settings.lambdas is None and count > 2:
        # R reports the infinite first lambda as the grid's next step up.
        lambdas[0] = lambdas[1] ** 2 / lambdas[2] if lambdas[2] else 0
    columns = np.flatnonzero(state.entered)
    slopes = betas[:count, columns] * (y_scale / scale[columns])
    intercepts = betas[:count, -1] + data.y_center - slopes @ data.means[columns] * settings.intercept
    null_deviance = data.total_weight * (y_scale**2 if gaussian else 2 * null_loss)
    npasses = int(state.counts[SWEEPS])
    return PenaltyPath(
        lambdas, intercepts, columns, slopes, ratios[:count], null_deviance, npasses, sd, warnings
    )


def _null_model(data: _Training, settings: Settings, where: str) -> tuple[float, float]:
    """The intercept of the model with no predictors, and the loss of the model that fits every row."""
    y, weights = data.y, data.weights
    mean = float(weights @ y)
    counted = y[weights > 0]
    if np.ptp(counted) == 0 and (mean == 0 or not data.offset.any()):
        raise UnsuitableResponse(f"y is constant{where}, so there is nothing to fit")
    if settings.family == "poisson":
        start = np.log(mean / (weights @ np.exp(data.offset))) if settings.intercept else 0.0
        return start, mean - float(weights @ x_log_x(y))
    saturated = -float(weights @ (x_log_x(y) + x_log_x(1 - y)))
    if not settings.intercept:
        return 0.0, saturated
    start = np.log(mean / (1 - mean)) - weights @ data.offset
    for _ in range(100 if data.offset.any() else 0):
        fitted = inverse_link("binomial", start + data.offset)
        step = np.clip(weights @ (y - fitted) / (weights @ (fitted * (1 - fitted))), -2, 2)
        start += step
        if abs(step) < 1e-10:
            break
    return start, saturated


def x_log_x(values: np.ndarray) -> np.ndarray:
    return values * np.log(np.where(values > 0, values, 1))


def inverse_link(family: str, eta: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return eta if family == "gaussian" else np.exp(eta) if family == "poisson" else 1 / (1 + np.exp(-eta))
