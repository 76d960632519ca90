"""How many digits a number gets in a sentence."""

import math

from statreport.paper.document import Number

SMALLEST_P = 0.001


def sensible(value: float, digits: int = 4) -> Number:
    """`digits` decimals; more where fewer than two significant ones would show, fewer for large values."""
    if value == 0:
        return Number(0.0, 0)
    if not math.isfinite(value):
        return Number(value)
    power = math.floor(math.log10(abs(value)))
    if power >= 9 or power < -max(digits, 4):
        return Number(value, 2, "scientific")
    if power < 0:
        return Number(value, max(digits, 1 - power))
    if value == round(value):
        return Number(value, 0, grouped=power >= 4)
    return Number(value, max(0, min(digits, digits + 1 - power)), grouped=power >= 4)


def with_decimals(value: float, decimals: int) -> Number:
    """Those decimals, unless they would show a small value as zero. Whole numbers are rounded as asked."""
    if decimals and value and math.isfinite(value) and round(value, decimals) == 0:
        return sensible(value, decimals)
    return Number(value, decimals)


def significant(value: float, digits: int) -> Number:
    if value == 0 or not math.isfinite(value):
        return sensible(value)
    rounded = f"{value:.{digits - 1}e}"
    power = int(rounded.partition("e")[2])
    if power >= 9 or power < -4:
        return Number(value, digits - 1, "scientific")
    return Number(float(rounded), max(0, digits - 1 - power), grouped=power >= 4)


def p_value(value: float) -> Number:
    return Number(SMALLEST_P, 3, prefix="< ") if value < SMALLEST_P else Number(value, 3)
