"""What coordinate descent reads and what it keeps, in tuples that numba can take."""

from typing import NamedTuple

import numpy as np

FAMILIES = ("gaussian", "binomial", "poisson")
GAUSSIAN, BINOMIAL, POISSON = range(3)
# What State.counts holds.
ACTIVE_COLUMNS, SWEEPS, ACTIVE_SWEEPS = range(3)
STALE = -1.0

_MOST_TABULATED = 500


class Problem(NamedTuple):
    x: np.ndarray
    """One variable a row. It is centred and scaled as it is read, never copied."""
    center: np.ndarray
    scale: np.ndarray
    """0 for a column that is left out."""
    penalty: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    """They are 0 on held-out rows, and make sums into means."""
    offset: np.ndarray
    family: int
    alpha: float
    intercept: bool
    """Whether the sweeps fit one. A gaussian response comes centred instead."""
    screen: bool
    """Whether the strong rule applies. Otherwise every column is strong."""
    tolerance: float
    maxit: int


class State(NamedTuple):
    beta: np.ndarray
    """The coefficients of the scaled columns. Here and below, the intercept comes last."""
    curvature: np.ndarray
    """Each column's mean square under the working weights, or STALE until it is needed."""
    products: np.ndarray
    """The cross-products, with STALE on the diagonal for a column not yet done. Empty if too costly."""
    pulls: np.ndarray
    """The gradients, while sweeps work from the cross-products."""
    gradient: np.ndarray
    """Their sizes, when last measured for the strong rule."""
    strong: np.ndarray
    """The columns that a full sweep covers."""
    entered: np.ndarray
    active: np.ndarray
    """Columns in order of first entry."""
    counts: np.ndarray
    working: np.ndarray
    residuals: np.ndarray
    """Multiplied by the working weights."""
    eta: np.ndarray


def starting_state(problem: Problem, intercept: float) -> State:
    p, n = problem.x.shape
    tabulated = p + 1 if p < min(_MOST_TABULATED, 2 * n) else 0
    return State(
        beta=np.append(np.zeros(p), intercept),
        curvature=np.full(p + 1, STALE),
        products=np.diag(np.full(tabulated, STALE)),
        pulls=np.zeros(p + 1),
        gradient=np.zeros(p),
        strong=(problem.scale > 0) & (not problem.screen),
        entered=np.zeros(p, dtype=bool),
        active=np.zeros(p, dtype=np.int64),
        counts=np.zeros(3, dtype=np.int64),
        working=np.empty(n),
        residuals=np.empty(n),
        eta=np.empty(n),
    )


def read_only(values: np.ndarray) -> np.ndarray:
    """numba compiles anew for each layout and for writability, so it is shown only one kind of array."""
    view = np.ascontiguousarray(values, dtype=float).view()
    view.flags.writeable = False
    return view
