"""The spline bases bs and ns. Their knots are kept for predict."""

from collections.abc import Callable

import numpy as np

from statreport.formula import limits
from statreport.formula.arguments import Arguments, Value
from statreport.formula.bases import basis
from statreport.formula.values import Numbers


def _spline(arguments: Arguments) -> Numbers:
    from scipy.interpolate import BSpline

    natural, x = arguments.call.function == "ns", arguments.floats("x")
    degree = arguments.count("degree", 3, 1, 20)
    first = 0 if arguments.flag("intercept") else 1
    fewest = (2 if natural else degree + 1) - first
    inner, ends = arguments.scope.learn(arguments.call, lambda: _knots(arguments, x[~np.isnan(x)], fewest))
    knots = np.sort(np.concatenate([np.repeat(ends, degree + 1), inner]))
    count = len(knots) - degree - 1
    arguments.scope.reserve_columns(count, arguments.call.span)
    mixture = np.eye(count)[:, first:]
    # Knots at or past an end leave empty pieces there, and the nearest true piece must give the values.
    low, high = (inner <= ends[0]).sum(), count - (inner >= ends[1]).sum()
    knots = knots[low : high + degree + 1]
    if natural:
        if high < count:
            raise arguments.error("knots", "the knots of ns() must lie below its upper boundary")
        # The combinations with no curvature at either end, in the basis that Householder's QR gives.
        curvature = BSpline(knots, mixture[low:high], degree)(ends, nu=2)
        mixture = mixture @ np.linalg.qr(curvature.T, mode="complete").Q[:, 2:]
    spline = BSpline(knots, mixture[low:high], degree)
    inside = np.clip(x, *ends)
    values = spline(inside if natural else x)
    outside = np.abs(x - inside) > 0
    if natural:
        values[outside] += (x - inside)[outside, None] * spline(inside[outside], nu=1)
    elif outside.any() and arguments.flag("warn.outside", True):
        arguments.scope.warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    return basis(values, tuple(str(i + 1) for i in range(values.shape[1])))


def _knots(arguments: Arguments, x: np.ndarray, fewest: int) -> tuple[np.ndarray, np.ndarray]:
    if arguments.given("Boundary.knots"):
        ends = np.sort(arguments.floats("Boundary.knots"))
        if len(ends) != 2 or not 0 < ends[1] - ends[0] < np.inf:
            raise arguments.error("Boundary.knots", "Boundary.knots must be two different numbers")
    else:
        ends = np.array([x.min(initial=np.inf), x.max(initial=-np.inf)])
        if not 0 < ends[1] - ends[0] < np.inf:
            raise arguments.error("x", "a spline needs values that vary and are finite")
    if arguments.given("knots"):
        inner = arguments.floats("knots").copy()
        if len(inner) > limits.BASIS_COLUMNS or not np.isfinite(inner).all():
            raise arguments.error("knots", f"the knots must be at most {limits.BASIS_COLUMNS} finite numbers")
        return inner, ends
    count = arguments.count("df", fewest, 0, limits.BASIS_COLUMNS) - fewest
    if count < 0:
        arguments.scope.warn(f"'df' was too small; have used {fewest}")
    if count <= 0:
        return np.empty(0), ends
    x = x[(x >= ends[0]) & (x <= ends[1])]
    if not len(x):
        raise arguments.error("Boundary.knots", "no value lies between the boundary knots")
    return _off_the_ends(arguments, np.quantile(x, np.linspace(0, 1, count + 2)[1:-1]), ends), ends


def _off_the_ends(arguments: Arguments, inner: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Where many values tie at an end, R moves the knots there an eighth of the way to the next knot."""
    for end, side in zip(ends, ("left", "right"), strict=True):
        tied = inner == end
        if tied.all():
            message = f"all interior knots match {side} boundary knot"
            if arguments.call.function == "ns":
                raise arguments.call.span.error(message, "Too many values are tied there: give the knots.")
            arguments.scope.warn(message)
        elif tied.any():
            gaps = inner[~tied] - end
            inner[tied] += gaps[np.abs(gaps).argmin()] / 8
            arguments.scope.warn("shoving 'interior' knots matching boundary knots to inside")
    return inner


FUNCTIONS: dict[str, Callable[[Arguments], Value]] = {"ns": _spline, "bs": _spline}
