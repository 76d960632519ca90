"""R's `format` and its relatives. NaN prints as "NaN" and None as "NA"."""

import math
import sys
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

EPSILON = sys.float_info.epsilon


def format_numbers(values: Iterable[float | None], digits: int = 7, *, nsmall: int = 0) -> list[str]:
    """`format(x, digits)`: one notation and one width, showing each value to at least `digits` digits."""
    numbers = [None if value is None else float(value) + 0.0 for value in values]
    finite = [value for value in numbers if value is not None and math.isfinite(value)]
    style, width = _shared_style(finite, digits, nsmall) if finite else ("", 0)
    texts = [_text(value, style) for value in numbers]
    width = max([width, *map(len, texts)])
    return [text.rjust(width) for text in texts]


def format_number(value: float | None, digits: int = 7, *, nsmall: int = 0) -> str:
    return format_numbers([value], digits, nsmall=nsmall)[0]


def format_g(value: float, digits: int) -> str:
    """`formatC(x, digits = digits)`, which pads to one more than the digits."""
    return _text(value, f".{digits}g").rjust(digits + 1)


def _shared_style(values: list[float], digits: int, nsmall: int) -> tuple[str, int]:
    style = f".{digits - 1}e"
    parts = [format(abs(value), style).split("e") for value in values]
    places = [len(mantissa.rstrip("0")[2:]) for mantissa, _ in parts]
    most_digits = max(places) + 1
    decimals = max(0, *[needed - int(exponent) for needed, (_, exponent) in zip(places, parts, strict=True)])
    exponent_width = 1 + max(len(exponent) for _, exponent in parts)
    lowest, highest = min(values), max(values)
    fixed_width = max(_whole_width(lowest, digits), _whole_width(highest, digits)) + decimals + (decimals > 0)
    scientific_width = (lowest < 0) + most_digits + (most_digits > 1) + exponent_width
    if fixed_width <= scientific_width:
        return f".{max(decimals, nsmall)}f", fixed_width
    return f".{most_digits - 1}e", scientific_width


def _whole_width(value: float, digits: int) -> int:
    """R leaves room for 99.9995 to round up to 100, even where more decimals then keep it from doing so."""
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    return (
        len(f"{value:.{max(0, digits - exponent)}f}".partition(".")[0]) if exponent > 0 else 1 + (value < 0)
    )


def _text(value: float | None, style: str) -> str:
    if value is None:
        return "NA"
    if math.isfinite(value):
        return format(value, style)
    return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def format_p_values(values: Iterable[float], digits: int) -> list[str]:
    """`format.pval`: small and ordinary values each share digits, and the tiniest become a bound."""
    p_values = list(values)
    texts = ["NA"] * len(p_values)
    smallest_fixed = 1e-4 if digits > 1 else 1e-3
    for low, high in ((smallest_fixed, math.inf), (EPSILON, smallest_fixed)):
        group = [i for i, p in enumerate(p_values) if low <= p < high]
        for i, text in zip(group, format_numbers([p_values[i] for i in group], digits), strict=True):
            texts[i] = text
    width = max((len(text) for text, p in zip(texts, p_values, strict=True) if p >= EPSILON), default=0)
    digits = max(1, digits - 2)
    if width and digits + 6 > width:
        digits = max(1, width - 7)
    bound = ("<" if digits == 1 and width <= 6 else "< ") + format_number(EPSILON, digits)
    return [bound if p < EPSILON else text for text, p in zip(texts, p_values, strict=True)]


@np.errstate(all="ignore")
def round_all(values: ArrayLike, decimals: float = 0) -> np.ndarray:
    """R's `round`: the nearer of the two candidates as doubles measure it, and the even one on a tie."""
    values = np.asarray(values, dtype=float)
    size, scale = np.abs(values), 10.0 ** min(max(decimals, -308), 308)
    below = np.floor(size * scale)
    down, up = below / scale, np.ceil(size * scale) / scale
    nearer = np.where((up - size < size - down) | ((up - size == size - down) & (below % 2 == 1)), up, down)
    # A value asked for more than 15 significant digits is left as it is, unless it is to be made whole.
    beyond = decimals + (np.frexp(size)[1] - 0.5) * math.log10(2) > 15 if decimals else False
    return np.where(beyond | (decimals > 308), values, np.copysign(nearer, values))


def round_to(value: float, decimals: int = 0) -> float:
    return float(round_all(value, decimals))


def signif(value: float, digits: int) -> float:
    if not math.isfinite(value) or abs(value) < 1e-290:
        return value
    shift = digits - 1 - math.floor(math.log10(abs(value)))
    scale = 10.0 ** abs(shift)
    return round(value * scale) / scale if shift >= 0 else round(value / scale) * scale


def zap_small(values: Iterable[float], digits: int = 7) -> list[float]:
    """`zapsmall`: all rounded to the decimals that give the largest about `digits` digits."""
    numbers = list(values)
    largest = max((abs(value) for value in numbers if math.isfinite(value)), default=0)
    decimals = max(0, math.floor(digits - math.log10(largest) + 0.5)) if largest else digits
    return round_all(numbers, decimals).tolist()
