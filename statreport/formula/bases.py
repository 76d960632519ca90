"""scale and poly. What they learn from the fitted rows is kept for predict."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from statreport.formula import limits
from statreport.formula.arguments import Arguments, Value, need_numbers
from statreport.formula.values import Numbers


def basis(matrix: np.ndarray, names: tuple[str, ...] | None = None) -> Numbers:
    """R gives the only column of a matrix no suffix, so it can pass as a vector."""
    return Numbers(matrix[:, 0]) if matrix.shape[1] == 1 else Numbers(matrix, names=names)


def _columns(value: Numbers) -> np.ndarray:
    return value.floats if value.data.ndim == 2 else value.floats[:, None]


def _scale(arguments: Arguments) -> Numbers:
    value = arguments.numbers("x")
    x = _columns(value)

    def setting(name: str, neutral: float, estimate: Callable[[], np.ndarray]) -> np.ndarray:
        if not arguments.given(name) or arguments.numbers(name).kind == "logical":
            return estimate() if arguments.flag(name, True) else np.full(x.shape[1], neutral)
        if len(arguments.floats(name)) != x.shape[1]:
            raise arguments.error(name, f"{name} must be TRUE, FALSE or one number for each column")
        return arguments.floats(name).copy()

    def learn() -> tuple[np.ndarray, np.ndarray]:
        present = (~np.isnan(x)).sum(axis=0)
        centre = setting(
            "center", 0, lambda: (np.nansum(x, axis=0, dtype=np.longdouble) / present).astype(float)
        )
        divisor = np.maximum(1, present - 1)
        return centre, setting("scale", 1, lambda: np.sqrt(np.nansum((x - centre) ** 2, axis=0) / divisor))

    centre, spread = arguments.scope.learn(arguments.call, learn)
    return basis((x - centre) / spread, value.names)


@dataclass(frozen=True)
class Polynomials:
    """Polynomials that are orthonormal on given points, as their three-term recurrence."""

    centre: float
    shifts: np.ndarray
    norms: np.ndarray

    @classmethod
    def fit(cls, points: np.ndarray, degree: int) -> "Polynomials":
        centre = float(points.mean())
        x = points - centre
        shifts, norms = np.zeros(degree), np.full(degree + 1, math.sqrt(len(x)))
        before, current = np.zeros(len(x)), np.full(len(x), 1 / norms[0])
        for k in range(degree):
            following = x * current - norms[k] * before
            shifts[k] = following @ current
            following -= shifts[k] * current
            norms[k + 1] = np.linalg.norm(following)
            before, current = current, following / norms[k + 1]
        return cls(centre, shifts, norms)

    def at(self, points: np.ndarray) -> np.ndarray:
        """The polynomials of degree 1 and up."""
        x = points - self.centre
        values = np.zeros((len(x), len(self.shifts) + 2), order="F")
        values[:, 1] = 1 / self.norms[0]
        for k, shift in enumerate(self.shifts):
            values[:, k + 2] = ((x - shift) * values[:, k + 1] - self.norms[k] * values[:, k]) / self.norms[
                k + 1
            ]
        return values[:, 2:]


def _poly(arguments: Arguments) -> Numbers:
    call, more = arguments.call, [need_numbers(value, span) for value, span in arguments.dots]
    x, place = arguments.numbers("x"), arguments.span("degree")
    degree = arguments.number("degree", 1)
    # In poly(x, 3) the 3 arrives among the further variables.
    if len(more) == 1 and more[0].data.size == 1 and not (len(x) == 1 and arguments.given("degree")):
        degree, place = float(more.pop().floats.item()), call.dots[0].span
    if any(len(value) != len(x) for value in more):
        raise call.span.error(
            "the variables of poly() differ in length", "Name the degree: poly(x, z, degree = 2)."
        )
    variables = [column for value in (x, *more) for column in _columns(value).T]
    if not 1 <= degree <= limits.BASIS_COLUMNS:
        raise place.error(f"the degree is {degree:,.15g}, but must be from 1 to {limits.BASIS_COLUMNS}")
    highest = int(degree)
    width = math.comb(len(variables) + highest, highest) - 1
    if width > limits.BASIS_COLUMNS:
        raise call.span.error(f"this would have more than {limits.BASIS_COLUMNS} columns, the limit")
    arguments.scope.reserve_columns(width, call.span)
    if arguments.flag("raw"):
        powers = [(variable ** np.arange(1, highest + 1)[:, None]).T for variable in variables]
    else:
        fits = arguments.scope.learn(call, lambda: [_orthogonal(arguments, v, highest) for v in variables])
        powers = [fit.at(variable) for fit, variable in zip(fits, variables, strict=True)]
    if len(variables) == 1:
        return basis(powers[0], tuple(str(power + 1) for power in range(highest)))
    degrees = list(_degrees(len(variables), highest))[1:]
    products = [math.prod(p[:, k - 1] for p, k in zip(powers, each, strict=True) if k) for each in degrees]
    return basis(np.array(products).T, tuple(".".join(map(str, each)) for each in degrees))


def _degrees(variables: int, total: int) -> Iterator[tuple[int, ...]]:
    """Each way to share at most `total` among the variables, with the first varying fastest."""
    if not variables:
        yield ()
        return
    for last in range(total + 1):
        for others in _degrees(variables - 1, total - last):
            yield (*others, last)


def _orthogonal(arguments: Arguments, x: np.ndarray, degree: int) -> Polynomials:
    if not np.isfinite(x).all():
        raise arguments.call.span.error(
            "poly() cannot take missing or infinite values", "Remove those rows first, or add raw = TRUE."
        )
    # The first rows nearly always settle it, which spares sorting a long column.
    if len(np.unique(x[:1000])) <= degree and (distinct := len(np.unique(x))) <= degree:
        raise arguments.call.span.error(
            f"a polynomial of degree {degree} needs more than {distinct} different values",
            "Lower the degree.",
        )
    return Polynomials.fit(x, degree)


FUNCTIONS: dict[str, Callable[[Arguments], Value]] = {"scale": _scale, "poly": _poly}
