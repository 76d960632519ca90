"""Mathematical functions, summaries, conversions, and the functions that join vectors."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from statreport.formula import limits
from statreport.formula.arguments import Arguments, Value, need_numbers
from statreport.formula.operators import recycle, stretch
from statreport.formula.syntax import Name, Span
from statreport.formula.values import (
    CALENDAR,
    INTEGER_MAX,
    WHOLE,
    Factor,
    Numbers,
    Vector,
    as_factor,
    as_text,
    is_missing,
)
from statreport.rbase.formats import round_all

_MATH: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "sin": np.sin,
    "cos": np.cos,
    "floor": np.floor,
    "ceiling": np.ceil,
}


def _common_kind(values: Sequence[Numbers]) -> str:
    kinds = {value.kind for value in values}
    return next(kind for kind in ("time", "date", "double", "integer", "logical") if kind in kinds)


def _counted(kind: str) -> str:
    return "integer" if kind == "logical" else kind


def _mapped(arguments: Arguments, x: np.ndarray, result: np.ndarray) -> Numbers:
    if np.isnan(result).sum() > np.isnan(x).sum():
        arguments.scope.warn("NaNs produced")
    return Numbers(result, names=arguments.numbers("x").names)


def _math(arguments: Arguments) -> Numbers:
    x = arguments.numbers("x").floats
    return _mapped(arguments, x, _MATH[arguments.call.function](x))


def _log(arguments: Arguments) -> Numbers:
    x = arguments.numbers("x").floats
    if not arguments.given("base"):
        return _mapped(arguments, x, np.log(x))
    x, base = recycle([x, arguments.floats("base")], arguments.call.span, arguments.scope)
    result = (
        np.log10(x) if (base == 10).all() else np.log2(x) if (base == 2).all() else np.log(x) / np.log(base)
    )
    return _mapped(arguments, x + 0 * base, result)


def _abs(arguments: Arguments) -> Numbers:
    x = arguments.numbers("x")
    return Numbers(np.abs(x.floats), _counted(x.kind), x.names)


def _round(arguments: Arguments) -> Numbers:
    value = arguments.numbers("x")
    digits = np.floor(arguments.number("digits", 0) + 0.5)
    return Numbers(round_all(value.floats, digits), _counted(value.kind), value.names)


def _extreme(arguments: Arguments) -> Numbers:
    function, skip = arguments.call.function, arguments.flag("na.rm")
    lowest = function.endswith("min")
    pick = (np.fmin if skip else np.minimum) if lowest else (np.fmax if skip else np.maximum)
    values = [need_numbers(value, span) for value, span in arguments.dots]
    kind = _counted(_common_kind(values))
    if function.startswith("p"):
        arrays = recycle([value.floats for value in values], arguments.call.span, arguments.scope)
        return Numbers(reduce(pick, arrays), kind, values[0].names)
    each = [pick.reduce(value.floats, axis=None, initial=np.inf if lowest else -np.inf) for value in values]
    return Numbers(np.array([pick.reduce(each)]), kind)


def _summary(arguments: Arguments) -> Numbers:
    function, x, kind = arguments.call.function, arguments.floats("x"), arguments.numbers("x").kind
    if arguments.flag("na.rm"):
        x = x[~np.isnan(x)]
    trim = arguments.number("trim", 0)
    if len(x) < 1 + (function == "sd") or np.isnan(x).any():
        result = np.nan
    elif function == "sd":
        result, kind = float(x.std(ddof=1, dtype=np.longdouble)), "double"
    elif function == "median" or trim >= 0.5:
        result = float(np.median(x))
    else:
        if trim > 0:
            cut = int(len(x) * trim)
            x = np.sort(x)[cut : len(x) - cut]
        # R adds in extended precision, which decides x > mean(x) where the two are equal.
        result = float(x.mean(dtype=np.longdouble))
    return Numbers(np.array([result]), kind if kind in CALENDAR else "double")


def _learned(summarise: Callable[[Arguments], Numbers]) -> Callable[[Arguments], Numbers]:
    return lambda arguments: arguments.scope.learn(
        arguments.call, lambda: summarise(arguments), kept_by_r=False
    )


def _without_class(value: Vector) -> Vector:
    """ifelse and cbind keep only the numbers under a factor or a date."""
    if isinstance(value, Numbers):
        return Numbers(value.data, names=value.names) if value.kind in CALENDAR else value
    return value if value.text else Numbers(value.per_row(range(1, len(value.levels) + 1), np.nan), "integer")


def _shared_codes(parts: Sequence[tuple[Vector, Span]]) -> tuple[list[np.ndarray], tuple[str, ...]]:
    texts = [as_text(value, span) for value, span in parts]
    places: dict[str, int] = {}
    codes = [text.per_row([places.setdefault(s, len(places)) for s in text.levels], -1) for text in texts]
    return codes, tuple(places)


def _ifelse(arguments: Arguments) -> Vector:
    test = arguments.numbers("test").floats
    true, false = np.abs(test) > 0, test == 0
    yes, no = (_without_class(arguments.vector(name)) for name in ("yes", "no"))
    if isinstance(yes, Numbers) and isinstance(no, Numbers):
        choices = [stretch(branch.floats, test.shape) for branch in (yes, no)]
        # A branch that no row takes has no say in the type.
        taken = [branch for branch, rows in ((yes, true), (no, false)) if rows.any()]
        return Numbers(np.select([true, false], choices, np.nan), _common_kind(taken or [yes, no]))
    codes, levels = _shared_codes([(yes, arguments.span("yes")), (no, arguments.span("no"))])
    chosen = np.select([true, false], [stretch(branch, test.shape) for branch in codes], -1)
    return Factor(chosen.ravel(order="F"), levels, text=True).without_unused()


def _is_na(arguments: Arguments) -> Numbers:
    return Numbers(is_missing(arguments.vector("x")), "logical")


def _as_numeric(arguments: Arguments) -> Numbers:
    x, span = arguments.vector("x"), arguments.span("x")
    if isinstance(x, Numbers):
        return Numbers(x.floats.ravel(order="F"))
    unseen = set(x.unseen)
    known = tuple(level for level in x.levels if level not in unseen)
    # A text column counts as a factor, unless all of it spells numbers.
    if x.text and all(_spells_number(level) for level in known):
        if not all(_spells_number(level) for level in x.unseen):
            arguments.scope.warn("NAs introduced by coercion")
        return Numbers(x.per_row([float(s) if _spells_number(s) else np.nan for s in x.levels], np.nan))
    if x.unseen:
        x = arguments.scope.among_fitted(x, known, arguments.call.matched["x"])
    return Numbers(need_numbers(_without_class(as_factor(x, span)), span).floats)


def _spells_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return text.isascii() and "_" not in text


def _as_integer(arguments: Arguments) -> Numbers:
    whole = np.trunc(_as_numeric(arguments).data)
    too_large = np.abs(whole) > INTEGER_MAX
    if too_large.any():
        arguments.scope.warn("NAs introduced by coercion to integer range")
    return Numbers(np.where(too_large, np.nan, whole), "integer")


def _c(arguments: Arguments) -> Vector:
    values = [value for value, _ in arguments.dots]
    length = sum(value.data.size if isinstance(value, Numbers) else len(value) for value in values)
    arguments.scope.reserve_sequence(length, arguments.call.span)
    numbers = [value for value in values if isinstance(value, Numbers)]
    if len(numbers) == len(values):
        return Numbers(
            np.concatenate([value.floats.ravel(order="F") for value in numbers]), _common_kind(numbers)
        )
    codes, levels = _shared_codes(arguments.dots)
    return Factor(np.concatenate(codes), levels, text=True)


def _cbind(arguments: Arguments) -> Numbers:
    values = [need_numbers(_without_class(value), span) for value, span in arguments.dots]
    span, rows = arguments.call.span, max(map(len, values))
    widths = [value.data.shape[1] if value.data.ndim == 2 else 1 for value in values]
    if sum(widths) > limits.COLUMNS or rows > max(arguments.scope.table.rows, 1):
        raise span.error(f"cbind() takes at most {limits.COLUMNS:,} columns, none longer than the data")
    arguments.scope.reserve_columns(sum(widths), span)
    names: list[str] = []
    for value, width, argument in zip(values, widths, arguments.call.dots, strict=True):
        if len(value) not in (1, rows):
            raise argument.span.error(f"this has {len(value):,} values, but the others have {rows:,}")
        own = argument.name or (argument.value.name if isinstance(argument.value, Name) else "")
        names += value.names or ([own] if width == 1 else [""] * width)
    if len(values) == 1:
        return values[0]
    columns = [stretch(value.floats, (rows, width)) for value, width in zip(values, widths, strict=True)]
    kind = _common_kind(values)
    return Numbers(
        np.hstack(columns), kind if kind in WHOLE else "double", tuple(names) if any(names) else None
    )


FUNCTIONS: dict[str, Callable[[Arguments], Value]] = {
    **dict.fromkeys(_MATH, _math),
    **dict.fromkeys(("pmin", "pmax"), _extreme),
    **dict.fromkeys(("min", "max"), _learned(_extreme)),
    **dict.fromkeys(("mean", "median", "sd"), _learned(_summary)),
    "I": lambda arguments: arguments.vector("x"),
    "offset": lambda arguments: arguments.numbers("object"),
    "log": _log,
    "abs": _abs,
    "round": _round,
    "ifelse": _ifelse,
    "is.na": _is_na,
    "as.numeric": _as_numeric,
    "as.integer": _as_integer,
    "c": _c,
    "cbind": _cbind,
}
