"""Contrast matrices, with R's column names, and C(), which sets them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from statreport.formula import limits
from statreport.formula.arguments import Arguments, Value
from statreport.formula.bases import Polynomials
from statreport.formula.factors import need_factor, strings
from statreport.formula.signatures import contrast_name
from statreport.formula.syntax import Span
from statreport.formula.values import Contrast, Factor, Numbers, check_levels, logical_as_factor

_POLYNOMIAL_LEVELS = 95


def default_contrast(factor: Factor, span: Span) -> Contrast:
    return _polynomial(_scores(len(factor.levels)), span) if factor.ordered else _treatment(factor.levels, 0)


def numbered(count: int) -> tuple[str, ...]:
    return tuple(str(i + 1) for i in range(count))


def _scores(count: int) -> np.ndarray:
    return np.arange(1.0, count + 1)


def _treatment(levels: Sequence[str], base: int) -> Contrast:
    others = [i for i in range(len(levels)) if i != base]
    matrix = np.zeros((len(levels), len(others)))
    matrix[others, range(len(others))] = 1
    return Contrast(matrix, tuple(levels[i] for i in others))


def _polynomial(scores: np.ndarray, span: Span) -> Contrast:
    degree = len(scores) - 1
    if len(scores) > _POLYNOMIAL_LEVELS:
        raise span.error(
            f"polynomial contrasts take at most {_POLYNOMIAL_LEVELS} levels, and this has {len(scores):,}",
            "Use factor(x, ordered = FALSE) or as.numeric(x).",
        )
    suffixes = (".L", ".Q", ".C", *(f"^{power}" for power in range(4, degree + 1)))
    matrix = Polynomials.fit(scores, degree).at(scores)
    if not np.allclose(matrix.T @ matrix, np.eye(degree), rtol=0, atol=1e-9):
        # The last polynomials of a long recurrence drift. QR makes them orthogonal and spares the others.
        q, r = np.linalg.qr(np.column_stack([np.ones(len(scores)), matrix]))
        matrix = (q * np.where(np.diag(r) < 0, -1, 1))[:, 1:]
    return Contrast(matrix, suffixes[:degree])


def _contrast(name: str, levels: Sequence[str], arguments: Arguments) -> Contrast:
    count, span = len(levels), arguments.call.span
    check_levels(count, span, limits.MODEL_LEVELS)
    if count < 2:
        raise span.error("contrasts need a factor with two or more levels")
    arguments.scope.reserve_contrast(count, span)
    if name == "treatment":
        return _treatment(levels, arguments.count("base", 1, 1, count) - 1)
    if arguments.given("base"):
        raise arguments.error("base", "only treatment contrasts have a base")
    if name == "poly":
        scores = arguments.floats("scores") if arguments.given("scores") else _scores(count)
        if len(scores) != count or len(set(scores)) != count or not np.isfinite(scores).all():
            raise arguments.error("scores", f"the scores must be {count} different numbers")
        return _polynomial(scores, span)
    if name == "sum":
        matrix = np.vstack([np.eye(count - 1), np.full(count - 1, -1.0)])
    else:
        matrix = np.diag(_scores(count - 1), -1)[:, :-1] - np.triu(np.ones((count, count - 1)))
    return Contrast(matrix, numbered(count - 1))


def _called(arguments: Arguments) -> Contrast:
    n = arguments.vector("n")
    if isinstance(n, Numbers) and len(n) == 1:
        levels = numbered(arguments.count("n", 2, 2, limits.MODEL_LEVELS))
    else:
        levels = tuple(map(str, strings(arguments, "n")))
    return _contrast(arguments.call.function.removeprefix("contr."), levels, arguments)


def _set_contrast(arguments: Arguments) -> Factor:
    value = logical_as_factor(arguments.vector("object"))
    factor = need_factor(value, arguments.span("object"))
    if not arguments.scope.fitting:
        return factor  # New rows are coded with the fit's matrix.
    contrast = arguments.values.get("contr")
    if not isinstance(contrast, Contrast):
        node = arguments.call.matched.get("contr")
        name = contrast_name(node) if node else "poly" if factor.ordered else "treatment"
        contrast = _contrast(name, factor.levels, arguments)
    if len(contrast.matrix) != len(factor.levels):
        raise arguments.error(
            "contr",
            f"this contrast is for {len(contrast.matrix)} levels, but the factor has {len(factor.levels)}",
        )
    kept = arguments.count("how.many", len(contrast.suffixes), 1, len(contrast.suffixes))
    return replace(factor, contrast=Contrast(contrast.matrix[:, :kept], contrast.suffixes[:kept]))


FUNCTIONS: dict[str, Callable[[Arguments], Value]] = {
    "C": _set_contrast,
    **dict.fromkeys(("contr.treatment", "contr.sum", "contr.helmert", "contr.poly"), _called),
}
