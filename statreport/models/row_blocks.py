"""Passes over a design matrix, a few rows at a time, so that no copy of it is ever held."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

import numpy as np

from statreport.models.cores import on_cores, one_blas_thread

Result = TypeVar("Result")

# The spans do not depend on the number of cores, so neither does the rounding of their sums.
_SPAN_ROWS, _SPAN_CELLS = 1 << 15, 1 << 20
_BLOCK_CELLS = 1 << 17
_LEAST_TO_LIMIT = 1e6


def over_spans(work: Callable[[slice], Result], shape: tuple[int, ...]) -> list[Result]:
    """`work` for consecutive long runs of rows, on all cores."""
    rows, width = shape
    step = max(min(_SPAN_ROWS, _SPAN_CELLS // max(width, 1)), 16 * width)
    if rows * width**2 <= _LEAST_TO_LIMIT and rows <= step:
        return [work(slice(0, rows))]
    if rows <= step:
        with thread_limit(shape):
            return [work(slice(0, rows))]
    state = np.geterr()

    def as_called(span: slice) -> Result:
        with np.errstate(**state):
            return work(span)

    return on_cores(as_called, [slice(start, min(start + step, rows)) for start in range(0, rows, step)])


def thread_limit(shape: tuple[int, ...]) -> AbstractContextManager[None]:
    """For work of middling size, where BLAS's threads gain little and on a busy machine lose tenfold."""
    rows, width = shape
    return one_blas_thread() if _LEAST_TO_LIMIT < rows * width**2 < 1e10 else nullcontext()


def blocks(span: slice, width: int) -> Iterator[slice]:
    """Runs of rows short enough to stay in the processor's cache."""
    step = max(_BLOCK_CELLS // max(width, 1), 4 * width)
    return (slice(start, min(start + step, span.stop)) for start in range(span.start, span.stop, step))


def cross_products(block_of: Callable[[slice], np.ndarray], shape: tuple[int, int]) -> np.ndarray:
    """A'A, for the matrix A of this shape whose rows `block_of` gives."""

    def of_span(span: slice) -> np.ndarray:
        products = (block.T @ block for block in map(block_of, blocks(span, shape[1])))
        total = next(products)
        for product in products:
            total += product
        return total

    first, *others = over_spans(of_span, shape)
    return sum(others, first)


def squared_lengths(x: np.ndarray, transform: np.ndarray) -> np.ndarray:
    """The sum of squares of each row of x @ transform."""
    lengths = np.empty(len(x))

    def of_span(span: slice) -> None:
        for rows in blocks(span, x.shape[1]):
            block = transform.T @ x[rows].T
            np.einsum("ij,ij->j", block, block, out=lengths[rows])

    over_spans(of_span, x.shape)
    return lengths
