"""Partial least squares and principal components of centred data, for a stack of training sets at once.

`x` has the shape (sets, predictors, rows) and may be any root of the centred cross-products.
"""

from dataclasses import dataclass

import numpy as np

# A score this small beside the columns that make it up is what rounding leaves of exact collinearity.
_NOISE = 1e-11
# An eigenvector of X'X is off by about eps times the first eigenvalue over its own.
_SMALLEST_EIGENVALUE = 1e-7
_BLOCK_CELLS = 1 << 20


@dataclass(frozen=True)
class Components:
    """Arrays run over sets, then components, then predictors. A component past the rank is all zeros."""

    weights: np.ndarray
    projection: np.ndarray
    """Takes the predictors to the scores."""
    loadings: np.ndarray
    y_loadings: np.ndarray
    score_squares: np.ndarray

    def first(self) -> "Components":
        return Components(*(stack[:1].copy() for stack in vars(self).values()))

    @property
    def slopes(self) -> np.ndarray:
        """The regression on the first component, on the first two, and so on."""
        return np.cumsum(self.projection * self.y_loadings[..., None], axis=1)


def partial_least_squares(x: np.ndarray, y: np.ndarray, ncomp: int) -> Components:
    """The kernel algorithm (Dayal and MacGregor, 1997), which never deflates `x`."""
    sets, p, _ = x.shape
    weights, projection, loadings = np.zeros((3, sets, ncomp, p))
    y_loadings, squares = np.zeros((2, sets, ncomp))
    norms, real = np.sqrt(_dot(x, x)), np.ones(sets, dtype=bool)
    covariances = _dot_rows(x, y)
    for a in range(ncomp):
        # In exact arithmetic the weights are orthogonal already.
        w = covariances - _combine(_dot_rows(weights[:, :a], covariances), weights[:, :a])
        size = np.sqrt(_dot(w, w))
        w /= np.where(size > 0, size, 1)[:, None]
        r = w - _combine(_dot_rows(loadings[:, :a], w), projection[:, :a])
        scores = _combine(r, x)
        square = _dot(scores, scores)
        real &= np.sqrt(square) > _NOISE * _dot(np.abs(w) + np.abs(r), norms)
        inverse = real / np.where(real, square, 1)
        weights[:, a], projection[:, a], squares[:, a] = w * real[:, None], r * real[:, None], square * real
        y_loadings[:, a] = _dot(scores, y) * inverse
        y = y - scores * y_loadings[:, a, None]
        products = x @ np.stack([scores, y], axis=2)
        loadings[:, a], covariances = products[..., 0] * inverse[:, None], products[..., 1]
    return Components(weights, projection, loadings, y_loadings, squares)


def principal_regression(x: np.ndarray, y: np.ndarray, ncomp: int) -> Components:
    singular, axes = principal_axes(x, ncomp)
    norms = np.sqrt(_dot(x, x))
    floor = _NOISE * _dot_rows(np.abs(axes), norms) + 4 * np.finfo(float).eps * singular[:, :1]
    real = np.logical_and.accumulate(singular > floor, axis=1)
    axes, squares = axes * real[..., None] * (norms > 0)[:, None], singular**2 * real
    return Components(axes, axes, axes, _dot_rows(axes @ x, y) / np.where(real, squares, 1), squares)


def principal_axes(x: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The first singular values and their axes."""
    _, p, rows = x.shape
    transposed = x.swapaxes(1, 2)
    values, vectors = np.linalg.eigh(x @ transposed if p <= rows else transposed @ x)
    values, vectors = values[:, : -count - 1 : -1], vectors[:, :, : -count - 1 : -1].swapaxes(1, 2)
    if (values[:, -1] > _SMALLEST_EIGENVALUE * values[:, 0]).all():
        singular = np.sqrt(values)
        axes = vectors if p <= rows else vectors @ transposed / singular[..., None]
    else:
        _, singular, axes = np.linalg.svd(transposed, full_matrices=False)
        singular, axes = singular[:, :count], axes[:, :count]
    return singular, largest_positive(axes)


def largest_positive(axes: np.ndarray) -> np.ndarray:
    """Each axis, turned so that its largest loading is positive. R leaves the sign to LAPACK."""
    sizes = np.abs(axes)
    # Two scaled predictors load equally, and rounding must not choose between them.
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=-1, keepdims=True)).argmax(axis=-1)
    return axes * np.sign(np.take_along_axis(axes, largest[..., None], axis=-1))


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)


def _dot_rows(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (matrices @ vectors[..., None])[..., 0]


def _combine(shares: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return (shares[:, None] @ rows)[:, 0]


def projected(x: np.ndarray, center: np.ndarray, projection: np.ndarray) -> np.ndarray:
    """Scores for rows of data, centred a block at a time so that `x` is never copied whole."""
    scores, step = np.empty((len(x), projection.shape[1])), _BLOCK_CELLS // x.shape[1] + 1
    for start in range(0, len(x), step):
        scores[start : start + step] = (x[start : start + step] - center) @ projection
    return scores
