"""Weighted least squares with R's rule for aliased columns, by the fastest route that keeps R's accuracy."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.linalg import lapack
from scipy.linalg.blas import dnrm2

from statreport.models.householder import Householder
from statreport.models.row_blocks import blocks, cross_products, over_spans, thread_limit

LM_TOLERANCE = 1e-7

_SMALL_ROWS, _SMALL_COLUMNS = 2000, 32
# X'X loses digits in step with the summed inflation factors of the columns, where QR loses their root.
_INFLATION_TO_REFINE = 1e4
_INFLATION_TO_REFUSE = 1e7

BlockOf = Callable[[slice], np.ndarray]


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: np.ndarray
    """One for each column of x, and 0 where that is aliased or was not asked for."""
    kept: np.ndarray
    root: np.ndarray
    """rank + 1 rows with the cross-products of the weighted columns and, last, the response."""
    inflation: float = np.inf
    """How ill-conditioned X'X was, if it could be used."""
    weighted_residuals: np.ndarray | None = None
    """Where the route gives them."""

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def triangle(self) -> np.ndarray:
        return self.root[:-1, self.kept]

    @property
    def effects(self) -> np.ndarray:
        """Their squares are what each kept column adds to the explained sum of squares."""
        return self.root[:-1, -1]

    @property
    def rss(self) -> float:
        return float(self.root[-1, -1] ** 2)

    @cached_property
    def whitener(self) -> np.ndarray:
        """The triangle's inverse, with a row of zeros for each other column. It makes x orthonormal."""
        inverse = np.zeros((len(self.coefficients), self.rank))
        if self.rank:
            with thread_limit(inverse.shape):
                inverse[self.kept] = lapack.dtrtri(self.triangle)[0]
        return inverse

    @cached_property
    def unscaled_covariance(self) -> np.ndarray:
        with thread_limit(self.root.shape):
            return self.whitener @ self.whitener.T


def least_squares(
    x: np.ndarray,
    y: np.ndarray,
    root_weights: np.ndarray | None = None,
    *,
    columns: np.ndarray | None = None,
    tolerance: float = LM_TOLERANCE,
    printed: bool = False,
    like: Solution | None = None,
) -> Solution:
    """A column is aliased when the earlier ones leave under `tolerance` of its norm.

    `printed` asks for R's own rounding on a small table. `like` solved much the same problem.
    """
    chosen = np.arange(x.shape[1]) if columns is None else columns
    shape = (len(x), len(chosen) + 1)
    picked = _as_slice(chosen)
    runs = [(slice(len(chosen)), picked)] if len(x) <= _SMALL_ROWS else _runs(chosen)

    def block_of(rows: slice) -> np.ndarray:
        block = np.empty((rows.stop - rows.start, shape[1]), order="F")
        for place, run in runs:
            if root_weights is None:
                block[:, place] = x[rows, run]
            else:
                np.multiply(x[rows, run], root_weights[rows, None], out=block[:, place])
        block[:, -1] = y[rows] if root_weights is None else y[rows] * root_weights[rows]
        return block

    if printed and len(x) <= _SMALL_ROWS and len(chosen) <= _SMALL_COLUMNS:
        solution = _by_columns(block_of(slice(0, len(x))), root_weights, tolerance)
    elif like is not None and like.rank < len(chosen):
        # Other weights do not undo a linear relation, and without its column X'X may serve.
        solution = least_squares(x, y, root_weights, columns=like.kept, tolerance=tolerance)
        aliased = np.setdiff1d(chosen, like.kept)
        solution.root[:, aliased] = solution.root[:, :-1] @ (like.whitener @ like.root[:-1, aliased])
        return solution
    else:
        hopeless = shape[0] < shape[1] or (like is not None and like.inflation == np.inf)
        with thread_limit((shape[1], shape[1])):
            solution = (None if hopeless else _by_cholesky(block_of, shape)) or _solved(
                Householder(_triangle(block_of, shape), tolerance, by_column=False)
            )
    if columns is not None:
        coefficients, root = np.zeros(x.shape[1]), np.zeros((solution.rank + 1, x.shape[1] + 1))
        coefficients[picked] = solution.coefficients
        root[:, picked], root[:, -1] = solution.root[:, :-1], solution.root[:, -1]
        solution = Solution(
            coefficients, columns[solution.kept], root, solution.inflation, solution.weighted_residuals
        )
    if _INFLATION_TO_REFINE < solution.inflation < np.inf:
        residuals = y - x @ solution.coefficients
        scores = (residuals if root_weights is None else residuals * root_weights**2) @ x
        solution.coefficients[:] += solution.unscaled_covariance @ scores
    return solution


def _as_slice(columns: np.ndarray) -> slice | np.ndarray:
    """Leading columns can be read where they lie."""
    return slice(len(columns)) if not len(columns) or columns[-1] == len(columns) - 1 else columns


def _runs(columns: np.ndarray) -> list[tuple[slice, slice | np.ndarray]]:
    """Each run of neighbouring columns, as its place among them and in x. Picking columns would copy them."""
    edges = [*np.flatnonzero(np.diff(columns, prepend=-2) != 1).tolist(), len(columns)]
    return [(slice(a, b), slice(columns[a], columns[a] + b - a)) for a, b in pairwise(edges)]


def _by_columns(table: np.ndarray, root_weights: np.ndarray | None, tolerance: float) -> Solution:
    if root_weights is None or root_weights.all():
        reduced = Householder(table, tolerance, by_column=True)
        return _solved(reduced, reduced.residuals())
    used, residuals = root_weights > 0, np.zeros(len(table))
    reduced = Householder(np.asfortranarray(table[used]), tolerance, by_column=True)
    residuals[used] = reduced.residuals()
    return _solved(reduced, residuals)


def _solved(reduced: Householder, residuals: np.ndarray | None = None) -> Solution:
    rank, table = len(reduced.kept), reduced.table
    root, coefficients = np.zeros((rank + 1, table.shape[1])), np.zeros(table.shape[1] - 1)
    root[:rank] = table[:rank]
    root[-1, -1] = dnrm2(table[rank:, -1]) if rank < len(table) else 0
    coefficients[reduced.kept] = reduced.coefficients()
    return Solution(coefficients, np.array(reduced.kept, dtype=int), root, weighted_residuals=residuals)


def _by_cholesky(block_of: BlockOf, shape: tuple[int, int]) -> Solution | None:
    """None where the columns, the response among them, are too nearly collinear or too extreme in scale."""
    with np.errstate(over="ignore", invalid="ignore"):
        products = cross_products(block_of, shape)
    norms = np.sqrt(products.diagonal())
    if not all(1e-140 < norm < 1e140 for norm in norms.tolist()):
        return None
    root, failed = lapack.dpotrf(products / norms / norms[:, None])
    if failed:
        return None
    inverse = lapack.dtrtri(root)[0]
    inflation = float(np.vdot(inverse.T, inverse.T))
    if not inflation < _INFLATION_TO_REFUSE:
        return None
    coefficients = inverse[:-1, :-1] @ root[:-1, -1] * (norms[-1] / norms[:-1])
    return Solution(coefficients, np.arange(shape[1] - 1), root * norms, inflation)


def _triangle(block_of: BlockOf, shape: tuple[int, int]) -> np.ndarray:
    """The R of a plain QR, updated block by block."""
    rows, width = shape
    panel = min(width, 8 if width < 128 else 32)
    if rows < width:
        return np.asfortranarray(np.linalg.qr(block_of(slice(0, rows)), mode="r"))

    def of_blocks(parts: Iterable[np.ndarray]) -> np.ndarray:
        triangle = np.zeros((width, width), order="F")
        for part in parts:
            triangle = lapack.dtpqrt(0, panel, triangle, part, overwrite_a=True, overwrite_b=True)[0]
        return triangle

    triangles = over_spans(lambda span: of_blocks(map(block_of, blocks(span, width))), shape)
    return triangles[0] if len(triangles) == 1 else of_blocks(triangles)
