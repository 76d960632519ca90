"""The functions that make factors: factor, ordered, relevel, cut and interaction."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from statreport.errors import did_you_mean
from statreport.formula import limits
from statreport.formula.arguments import Arguments, Value
from statreport.formula.syntax import Span
from statreport.formula.values import (
    CALENDAR,
    Factor,
    Numbers,
    Vector,
    as_factor,
    as_text,
    check_levels,
    labelled,
)


def strings(arguments: Arguments, name: str) -> list[str | None]:
    """An argument as R's as.character gives it, with None for NA."""
    check_levels(len(arguments.vector(name)), arguments.span(name))
    text = as_text(arguments.vector(name), arguments.span(name))
    return [text.levels[code] if code >= 0 else None for code in text.codes.tolist()]


def _own_levels(arguments: Arguments, x: Factor) -> Factor:
    """Levels taken from the rows decide the codes and the labels, so frozen new rows get the fit's."""
    levels = arguments.scope.learn(arguments.call, lambda: x.levels, kept_by_r=False)
    return x if levels is x.levels else arguments.scope.among_fitted(x, levels, arguments.call.matched["x"])


def _as_factor(arguments: Arguments) -> Factor:
    return _own_levels(arguments, as_factor(arguments.vector("x"), arguments.span("x")))


def _factor(arguments: Arguments) -> Factor:
    x, span = arguments.vector("x"), arguments.span("x")
    excluded: set[str | None] = {None}
    if "exclude" in arguments.values:
        excluded = set(strings(arguments, "exclude")) if arguments.given("exclude") else set()
    if arguments.given("levels"):
        x, wanted = as_text(x, span), strings(arguments, "levels")
    else:
        x = _own_levels(arguments, as_factor(x, span).without_unused())
        wanted = [*x.levels, *([None] if (x.codes < 0).any() else [])]
    kept = [level for level in wanted if level not in excluded]
    places = {level: i for i, level in reversed(list(enumerate(kept)))}
    labels = ["NA" if level is None else level for level in kept]
    if arguments.given("labels"):
        labels = ["NA" if level is None else level for level in strings(arguments, "labels")]
        if len(labels) == 1 != len(kept):
            labels = [f"{labels[0]}{i + 1}" for i in range(len(kept))]
        if len(labels) != len(kept):
            raise arguments.error("labels", f"there are {len(labels)} labels for {len(kept)} levels")
    elif len(places) < len(kept):
        raise arguments.error("levels", "a level is listed twice")
    codes = x.per_row([places.get(level, -1) for level in x.levels], places.get(None, -1))
    ordered = arguments.call.function == "ordered" or arguments.flag("ordered", x.ordered)
    return labelled(codes, labels, ordered=ordered)


def need_factor(value: Vector, span: Span) -> Factor:
    if isinstance(value, Numbers):
        raise span.error("a factor is needed here, but this is not one", "Put it inside factor().")
    return as_factor(value, span)


def _relevel(arguments: Arguments) -> Factor:
    x = need_factor(arguments.vector("x"), arguments.span("x"))
    if x.ordered:
        raise arguments.error("x", "relevel() is only for factors without an order")
    if not arguments.scope.fitting and arguments.scope.is_outermost(arguments.call):
        return x  # New rows are matched to the fit's levels by name, and need not hold the reference.
    if isinstance(arguments.vector("ref"), Numbers):
        first = x.levels[arguments.count("ref", 1, 1, len(x.levels)) - 1]
    else:
        first = str(*strings(arguments, "ref")[:1])
        if len(arguments.vector("ref")) != 1 or first not in x.levels:
            raise arguments.error(
                "ref", "ref must be one of the factor's levels", did_you_mean(first, x.levels)
            )
    return x.with_levels([first, *(level for level in x.levels if level != first)])


def _cut(arguments: Arguments) -> Vector:
    if arguments.numbers("x").kind in ("logical", *CALENDAR):
        raise arguments.error("x", "cut() needs plain numbers", "Put this inside as.numeric().")
    x, right, closed = arguments.floats("x"), arguments.flag("right", True), arguments.flag("include.lowest")
    if arguments.given("labels") and isinstance(given := arguments.vector("labels"), Numbers):
        numbered = given.kind == "logical" and not arguments.flag("labels")
    else:
        numbered = False
    # Breaks drawn afresh from new rows would give new levels, where R stops. With its own labels R goes on.
    breaks = arguments.scope.learn(
        arguments.call, lambda: _breaks(arguments, x), kept_by_r=not arguments.given("labels")
    )
    bins = len(breaks) - 1
    codes = np.searchsorted(breaks, x, side="left" if right else "right") - 1
    if closed:
        codes[x == breaks[0 if right else -1]] = 0 if right else bins - 1
    codes[codes >= bins] = -1
    if numbered:
        return Numbers(np.where(codes < 0, np.nan, codes + 1), "integer")
    if arguments.given("labels"):
        labels = ["NA" if level is None else level for level in strings(arguments, "labels")]
        if len(labels) != bins:
            raise arguments.error("labels", f"there are {len(labels)} labels for {bins} intervals")
    else:
        labels = _interval_labels(breaks, arguments.count("dig.lab", 3, 1, 22), right, closed)
    return labelled(codes, labels, ordered=arguments.flag("ordered_result"))


def _breaks(arguments: Arguments, x: np.ndarray) -> np.ndarray:
    breaks = arguments.floats("breaks")
    if len(breaks) != 1:
        check_levels(len(breaks), arguments.span("breaks"))
        breaks = np.sort(breaks[~np.isnan(breaks)])
        if len(breaks) < 2 or (breaks[1:] == breaks[:-1]).any():
            raise arguments.error("breaks", "the breaks must be two or more different numbers")
        return breaks
    count = arguments.count("breaks", 2, 2, limits.LEVELS) + 1
    low, high = np.fmin.reduce(x, initial=np.inf), np.fmax.reduce(x, initial=-np.inf)
    if not np.isfinite(high - low):
        raise arguments.error("x", "this has no finite range to cut", "Give the breaks themselves.")
    margin = ((high - low) or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, count)
    return np.concatenate([[low - margin], np.linspace(low, high, count)[1:-1], [high + margin]])


def _interval_labels(breaks: np.ndarray, fewest: int, right: bool, closed: bool) -> list[str]:
    # R pads Inf to the width of -Inf where there are both.
    infinite = {-math.inf: "-Inf", math.inf: " Inf" if breaks[0] == -math.inf else "Inf"}
    for digits in range(fewest, max(12, fewest) + 1):
        ends = [infinite.get(end, f"{end + 0:.{digits}g}") for end in breaks.tolist()]
        if all(low != high for low, high in pairwise(ends)):
            break
    else:
        return [f"Range_{i}" for i in range(1, len(breaks))]
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
    if closed and right:
        labels[0] = f"[{labels[0][1:]}"
    elif closed:
        labels[-1] = f"{labels[-1][:-1]}]"
    return labels


def cross_factors(factors: Sequence[Factor], separator: str, lexical: bool, span: Span) -> Factor:
    """Every combination of levels. The first factor varies fastest, unless the order is lexical."""
    crossed = factors[-1]
    for factor in reversed(factors[:-1]):
        slow, fast = (factor, crossed) if lexical else (crossed, factor)
        codes = slow.codes.astype(np.int64) * len(fast.levels) + fast.codes
        missing = (slow.codes < 0) | (fast.codes < 0)
        cells = np.arange(min(len(slow.levels) * len(fast.levels), limits.LEVELS + 1))
        if len(cells) > limits.LEVELS:
            # The model would drop the empty cells later in any case.
            cells = np.unique(codes[~missing])
            check_levels(len(cells), span)
            codes = np.searchsorted(cells, codes)
        pairs = [divmod(cell, len(fast.levels)) for cell in cells.tolist()]
        labels = [separator.join((slow.levels[i], fast.levels[j])[:: 1 if lexical else -1]) for i, j in pairs]
        crossed = labelled(np.where(missing, -1, codes), labels)
    return replace(crossed, ordered=False, contrast=None)


def _interaction(arguments: Arguments) -> Factor:
    factors = [as_factor(value, span) for value, span in arguments.dots]
    if len({len(factor) for factor in factors}) > 1 or len(factors) > limits.TERM_DEGREE:
        raise arguments.call.span.error(
            f"interaction() takes up to {limits.TERM_DEGREE} factors of one length"
        )
    separator = str(*strings(arguments, "sep")[:1]) if arguments.given("sep") else "."
    if len(separator) > 100:
        raise arguments.error("sep", "sep is longer than 100 characters, the limit")
    crossed = cross_factors(factors, separator, arguments.flag("lex.order"), arguments.call.span)
    return crossed.without_unused() if arguments.flag("drop") else crossed


FUNCTIONS: dict[str, Callable[[Arguments], Value]] = {
    "factor": _factor,
    "ordered": _factor,
    "as.factor": _as_factor,
    "relevel": _relevel,
    "cut": _cut,
    "interaction": _interaction,
}
