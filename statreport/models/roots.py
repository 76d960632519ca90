"""The rows of each fold condensed, in one pass, to a few rows with the same cross-products.

Least squares, PLS and principal components depend on the data only through X'X, so they can run on
any root of it. Unlike X'X itself, a root keeps the digits of nearly collinear columns. A training
set's root is made from those of the other folds, so nothing is subtracted and nothing cancels.

Arrays here hold one variable a row: the constant, the predictors, and last the response.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from statreport.errors import InputError
from statreport.models.cores import on_cores

_BLOCK_CELLS = 1 << 20
_BATCH_CELLS = 1 << 19
# Cholesky loses about eps / (1 - R²) of a variable that the earlier ones nearly explain.
_SMALLEST_PIVOT = 1e-5
# Centring a constant leaves rounding errors of up to about this share of its size.
_CONSTANT = 1e-11


@dataclass(frozen=True)
class Samples:
    """Several training sets, stacked along the first axis."""

    centred: np.ndarray
    """A root of each set's centred cross-products: the predictors, then the response."""
    means: np.ndarray
    squares: np.ndarray
    """Sums of squares about the means; exactly 0 for a constant."""
    weight: np.ndarray


class Roots:
    """`foldid` counts from 1. Fold 0 has no rows, so its training set is the whole data."""

    def __init__(
        self,
        x: np.ndarray,
        y: np.ndarray | None = None,
        weights: np.ndarray | None = None,
        foldid: np.ndarray | None = None,
    ) -> None:
        n, self.size = len(x), x.shape[1] + 2
        self.nfolds = 0 if foldid is None else int(foldid.max())
        response = np.broadcast_to(0.0, n) if y is None else y
        # Large means would cancel. A median takes them out, and no outlier drags it along.
        some = np.sort(np.column_stack([x[:: n // 9 + 1], response[:: n // 9 + 1]]), axis=0)
        self.shift = some[len(some) // 2]
        step = max(_BLOCK_CELLS // self.size, 16 * self.size * self.nfolds, 4 * self.size)

        def condense_block(start: int) -> list[np.ndarray]:
            rows = slice(start, start + step)
            order, bounds = (None, [0, step]) if foldid is None else fold_order(foldid[rows], self.nfolds)
            block = self._shifted(x[rows], response[rows], order)
            if weights is not None:
                block *= np.sqrt(weights[rows] if order is None else weights[rows][order])
            return [_condensed(block[:, a:b]) for a, b in pairwise(bounds)]

        blocks = on_cores(condense_block, range(0, n, step))
        parts = [
            pieces[0] if len(pieces) == 1 else _condensed(np.hstack(pieces))
            for pieces in zip(*blocks, strict=True)
        ]
        self.stacked = parts[0] if len(parts) == 1 else np.hstack(parts)
        self._bounds = np.cumsum([0] + [part.shape[1] for part in parts]) * (foldid is not None)
        self._bounds = np.append(0, self._bounds)

    def _shifted(self, x: np.ndarray, y: np.ndarray, order: np.ndarray | None) -> np.ndarray:
        block = np.empty((self.size, len(x)))
        block[0] = 1
        if order is None:
            block[1:-1], block[-1] = x.T, y
        else:
            x.T.take(order, axis=1, out=block[1:-1], mode="clip")
            block[-1] = y[order]
        block[1:] -= self.shift[:, None]
        return block

    def batches(self) -> list[range]:
        """The folds from 0 on, in runs small enough to train on together."""
        count, width = self.nfolds + 1, self.stacked.shape[1] / max(self.nfolds, 1)
        step, outside = count, min(self.size, self.stacked.shape[1])
        while step > 1 and step * self.size * (outside + step * width) > _BATCH_CELLS:
            step //= 2
        return [range(start, min(start + step, count)) for start in range(0, count, step)]

    def everything(self) -> np.ndarray:
        return _condensed(self.stacked)

    def held_out(self, fold: int) -> np.ndarray:
        return self.stacked[:, self._bounds[fold] : self._bounds[fold + 1]]

    def training(self, folds: range, *, condense: bool = True) -> Samples:
        """For each of the folds, the data without it."""
        bounds = self._bounds[folds.start : folds.stop + 1]
        first, last = bounds[0], bounds[-1]
        roots = np.hstack([self.stacked[:, :first], self.stacked[:, last:]])[None]
        if len(folds) > 1:
            position = np.arange(first, last)
            kept = (position < bounds[:-1, None]) | (position >= bounds[1:, None])
            inside = self.stacked[:, first:last] * kept[:, None]
            roots = np.concatenate([_condensed(roots).repeat(len(folds), axis=0), inside], axis=2)
        if condense:
            roots = _condensed(roots)
        ones, centred = roots[:, :1], roots[:, 1:]
        weight = np.einsum("kij,kij->k", ones, ones)
        means = (centred @ ones.swapaxes(1, 2))[..., 0] / weight[:, None]
        centred -= means[..., None] * ones
        squares = np.einsum("kij,kij->ki", centred, centred)
        refuse_overflow(squares)
        constant = squares <= (_CONSTANT * means) ** 2 * weight[:, None]
        centred[constant], squares[constant] = 0, 0
        return Samples(centred, means + self.shift, squares, weight)

    def squared_errors(self, root: np.ndarray, intercepts: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """The weighted sum of squared errors over a root's rows, for each row of `slopes`."""
        level = intercepts + slopes @ self.shift[:-1] - self.shift[-1]
        errors = slopes @ root[1:-1] + level[..., None] * root[0] - root[-1]
        return np.einsum("...i,...i->...", errors, errors)


def refuse_overflow(squares: np.ndarray) -> None:
    if not np.isfinite(squares).all():
        raise InputError("a variable is so large that its square overflows (over about 1e150). Rescale it.")


def fold_order(foldid: np.ndarray, nfolds: int) -> tuple[np.ndarray, list[int]]:
    """The rows sorted by fold, and where each fold starts and ends among them."""
    # numpy sorts small integers in linear time.
    order = np.argsort(foldid.astype(np.min_scalar_type(nfolds)), kind="stable")
    return order, np.cumsum(np.bincount(foldid, minlength=nfolds + 1)).tolist()


def _condensed(rows: np.ndarray) -> np.ndarray:
    """A triangular root, of one matrix or of a stack, where that is much the smaller."""
    size, count = rows.shape[-2:]
    if count <= 1.5 * size:
        return rows
    products = rows @ rows.swapaxes(-1, -2)
    diagonal = np.einsum("...ii->...i", products)
    used = diagonal > 0
    diagonal[~used] = 1
    try:
        root = np.linalg.cholesky(products)
        if (np.einsum("...ii->...i", root) ** 2 > _SMALLEST_PIVOT * diagonal).all():
            return root * used[..., None]
    except np.linalg.LinAlgError:
        pass
    return np.swapaxes(np.linalg.qr(rows.swapaxes(-1, -2), mode="r"), -1, -2)
