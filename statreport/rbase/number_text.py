"""A single number as R writes it in a label or a factor level."""

import math


def number_text(value: float, digits: int = 15) -> str:
    """R's `as.character` and `deparse`: the shorter of fixed and scientific notation, fixed on a tie."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    if value == 0:
        return "0"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    significant = len(mantissa.lstrip("-").replace(".", ""))
    fixed = f"{value:.{max(0, significant - 1 - int(exponent))}f}"
    scientific = f"{mantissa}e{exponent}"
    return fixed if len(fixed) <= len(scientific) else scientific


def exact_number_text(value: float) -> str:
    """R source that reads back as the same double."""
    text = number_text(value)
    return text if float(text) == value else number_text(value, 17)
