"""The digits of a number, the same in every format."""

import math

from statreport.paper.document import Number

MINUS = "−"


def spell(number: Number) -> tuple[str, str]:
    """The digits, and the power of ten (empty in fixed notation). Prefix and suffix are the caller's."""
    value = number.value
    if math.isnan(value):
        return "NA", ""
    if math.isinf(value):
        return ("∞" if value > 0 else MINUS + "∞"), ""
    if number.notation == "scientific":
        digits, _, power = f"{value:.{number.decimals}e}".partition("e")
        return digits.replace("-", MINUS), str(int(power)).replace("-", MINUS)
    return f"{value:z{',' if number.grouped else ''}.{number.decimals}f}".replace("-", MINUS), ""
