"""Values to the cells of a table, with digits that keep every one of them readable."""

import math
from collections.abc import Iterable, Sequence

from statreport.paper.digits import p_value, significant
from statreport.paper.document import Cell, Number

BLANK = Cell()
_LONGEST = 1e9
_EXTRA_DECIMALS = 2


def text(content: object) -> Cell:
    return Cell((str(content),)) if content != "" else BLANK


def cell(number: Number, stars: str = "", strong: bool = False) -> Cell:
    return BLANK if math.isnan(number.value) else Cell((number,), stars, strong)


def count(value: float) -> Cell:
    return cell(Number(value, 0, grouped=True))


def fixed(value: float, decimals: int) -> Cell:
    """For what is bounded, such as a correlation, and so is truly negligible when it rounds to zero."""
    return cell(Number(value, decimals))


def p_cell(value: float, cutoffs: Sequence[float] = ()) -> Cell:
    return cell(p_value(value), stars_for(value, cutoffs))


def stars_for(p: float, cutoffs: Sequence[float]) -> str:
    return "*" * sum(p < cutoff for cutoff in cutoffs)


def alike(values: Iterable[float], digits: int) -> list[Number]:
    """The same decimals for all. A value that they would leave with under two digits goes scientific."""
    values = [float(value) for value in values]
    powers = [math.floor(math.log10(abs(value))) for value in values if value and math.isfinite(value)]
    lowest = min((power for power in powers if 1 - power <= digits + _EXTRA_DECIMALS), default=0)
    decimals = max(digits, 1 - lowest) if lowest < 0 else max(digits - lowest, 0)
    grouped = any(4 <= power < 9 for power in powers)
    return [
        Number(value, max(digits - 2, 2), "scientific")
        if value and not 10.0 ** (1 - decimals) <= abs(value) < _LONGEST
        else Number(value, _trimmed(value, decimals, digits), grouped=grouped)
        for value in values
    ]


def _trimmed(value: float, decimals: int, digits: int) -> int:
    """A large value drops the decimals that its small neighbours need: 174,464,272 beside 34.932.

    It keeps at least six significant digits, so that a column of sums of squares stays even.
    """
    if not 1000 <= abs(value) < _LONGEST:
        return decimals
    return min(decimals, max(0, max(digits, 4) + 1 - math.floor(math.log10(abs(value)))))


def cells(values: Iterable[float], digits: int) -> list[Cell]:
    return [cell(number) for number in alike(values, digits)]


def statistic(value: float) -> Number:
    """A summary of the data: whole if it is, and otherwise to three or four digits."""
    if math.isfinite(value) and value == round(value) and abs(value) < _LONGEST:
        return Number(value, 0, grouped=abs(value) >= 1e4)
    if 1000 <= abs(value) < _LONGEST:
        return Number(value, 0, grouped=abs(value) >= 1e4)
    return significant(value, 4 if abs(value) >= 100 else 3)


def test_statistic(value: float) -> Number:
    return Number(value, 2, "scientific" if abs(value) >= 1e6 else "fixed")


def information(value: float) -> Number:
    """An AIC, to about the digits that R's summary prints."""
    return Number(value, 0 if abs(value) >= 1e4 else 1 if abs(value) >= 1e3 else 2, grouped=abs(value) >= 1e5)


def tiny(value: float) -> Number:
    return Number(value, 1, "scientific") if value else Number(0.0, 0)


def percentage(share: float) -> Number:
    """With only the decimals that it needs: 5%, 0.1%."""
    return shortest(100 * share, suffix="%")


def shortest(value: float, suffix: str = "") -> Number:
    return Number(value, len(f"{value:.10f}".rstrip("0").partition(".")[2]), suffix=suffix)
