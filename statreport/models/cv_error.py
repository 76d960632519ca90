"""The error of each training set's path on the fold that it left out, as cv.glmnet reckons it."""

import numpy as np

from statreport.models.cores import on_cores
from statreport.models.elastic_net import Observations, inverse_link, x_log_x
from statreport.models.measures import auc
from statreport.models.penalty_path import PenaltyPath
from statreport.models.roots import fold_order

_BLOCK_CELLS = 1 << 16
_RANKED_CELLS = 1 << 22
# cv.glmnet keeps a held-out probability this far from 0 and 1.
_SMALLEST_PROBABILITY = 1e-5


def cv_error(
    data: Observations,
    paths: list[PenaltyPath],
    family: str,
    measure: str,
    grouped: bool,
    prior: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray]:
    """The mean error at each lambda of the first path, and its standard error over folds or over rows."""
    assert data.foldid is not None
    order, bounds = fold_order(data.foldid, len(paths) - 1)
    weights = np.ones(len(order)) if data.weights is None else data.weights

    def score(fold: int) -> tuple[np.ndarray, np.ndarray]:
        rows, path = order[bounds[fold - 1] : bounds[fold]], paths[fold]
        intercepts, slopes = path.at(paths[0].lambdas)

        def predicted(rows: np.ndarray, lambdas: slice = slice(None)) -> np.ndarray:
            eta = slopes[lambdas] @ data.x.T[np.ix_(path.columns, rows)]
            eta += intercepts[lambdas, None]
            return inverse_link(family, eta if data.offset is None else eta + data.offset[rows])

        if not grouped:
            return _losses(family, measure, data.y[rows], predicted(rows)).T, weights[rows]
        weight = weights[rows].sum(keepdims=True)
        if measure == "auc":
            y, w = data.y[rows], weights[rows]
            runs = _runs(len(intercepts), _RANKED_CELLS // len(rows))
            areas = [auc(y, p, w) for run in runs for p in predicted(rows, run)]
            # For this measure alone, a row of counts adds to its fold's weight as a single row does.
            return np.array([areas]), np.array([len(rows) if prior is None else prior[rows].sum()])
        if family == "gaussian" and measure != "mae" and data.tall:
            total = data.roots.squared_errors(data.roots.held_out(fold), intercepts, path.all_slopes(slopes))
        else:
            blocks = (rows[run] for run in _runs(len(rows), _BLOCK_CELLS // len(intercepts)))
            total = np.sum(
                [_losses(family, measure, data.y[b], predicted(b)) @ weights[b] for b in blocks], 0
            )
        with np.errstate(invalid="ignore"):
            return total[None] / weight, weight

    scored = on_cores(score, range(1, len(paths)), worth_it=len(order) > 5000)
    errors, shares = (np.concatenate(parts) for parts in zip(*scored, strict=True))
    known = np.isfinite(errors)
    errors, shares = np.where(known, errors, 0), shares[:, None] * known
    with np.errstate(invalid="ignore", divide="ignore"):
        cvm = _weighted_mean(errors, shares)
        count = len(errors) if grouped else known.sum(axis=0)
        return cvm, np.sqrt(_weighted_mean((errors - cvm) ** 2, shares) / (count - 1))


def _runs(count: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, start + step) for start in range(0, count, step)]


def _weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    # R sums in extended precision, and that decides between lambdas that misclassify equally many rows.
    above, below = (
        terms.sum(axis=0, dtype=np.longdouble).astype(float) for terms in (values * weights, weights)
    )
    return above / below


def _losses(family: str, measure: str, y: np.ndarray, mean: np.ndarray) -> np.ndarray:
    if measure == "class":
        return np.where(mean > 0.5, 1 - y, y)
    if measure == "deviance" and family == "poisson":
        return 2 * (x_log_x(y) - y + mean - y * np.log(np.maximum(mean, np.finfo(float).tiny)))
    if measure == "deviance" and family == "binomial":
        p = np.clip(mean, _SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY)
        return 2 * (x_log_x(y) + x_log_x(1 - y) - y * np.log(p) - (1 - y) * np.log(1 - p))
    errors = np.abs(mean - y) if measure == "mae" else (mean - y) ** 2
    # R adds the errors in the probabilities of both classes.
    return 2 * errors if family == "binomial" else errors
