"""Tables of estimates and tests with their stars, as R's `printCoefmat` shows them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from statreport.rbase.formats import format_numbers, format_p_values, round_to, zap_small
from statreport.rbase.matrix_text import matrix_lines

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = ["---", "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"]

Role = Literal["estimate", "statistic", "p_value", "zapped", "plain"]


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    """Estimates and their errors share decimals. A zapped column loses what is tiny beside its largest."""
    values: Sequence[float | None]
    """None is R's NA."""


def coefmat_lines(
    row_names: Sequence[str], columns: Sequence[Column], *, digits: int = 4, na_text: str = "NA"
) -> list[str]:
    test_digits = max(1, min(5, digits - 1))
    numbers = [[math.nan if v is None else v for v in column.values] for column in columns]
    decimals = _decimals([numbers[j] for j, c in enumerate(columns) if c.role == "estimate"], digits)
    rounded = [v and round_to(v, decimals) for c in columns if c.role == "estimate" for v in c.values]
    estimates = iter(format_numbers(rounded, digits))
    cells: list[list[str]] = []
    lost: list[tuple[int, int]] = []
    for j, column in enumerate(columns):
        if column.role == "zapped":
            numbers[j] = zap_small(numbers[j], digits)
        if column.role == "estimate":
            texts = [next(estimates) for _ in row_names]
        elif column.role == "statistic":
            texts = format_numbers([v and round_to(v, test_digits) for v in column.values], digits)
        elif column.role == "p_value":
            texts = format_p_values(numbers[j], test_digits)
        else:
            texts = format_numbers(
                [v and shown for v, shown in zip(column.values, numbers[j], strict=True)], digits
            )
        for i, value in enumerate(column.values):
            if value is None or math.isnan(value):
                texts[i] = na_text if value is None else "NaN"
            elif column.role != "p_value" and numbers[j][i] != 0 and float(texts[i]) == 0:
                lost.append((j, i))
        cells.append(texts)
    # What would print as zero, and is not, is shown in a format of its own.
    for (j, i), text in zip(lost, format_numbers([numbers[j][i] for j, i in lost], digits - 1), strict=True):
        cells[j][i] = text
    names = [column.name for column in columns]
    if columns[-1].role != "p_value" or not any(p < 0.1 for p in numbers[-1]):
        return matrix_lines(row_names, names, cells)
    stars = [next((mark for cutoff, mark in _STARS if p <= cutoff), " ") for p in numbers[-1]]
    width = max(map(len, stars))
    return matrix_lines(row_names, [*names, ""], [*cells, [mark.ljust(width) for mark in stars]]) + _LEGEND


def _decimals(columns: list[list[float]], digits: int) -> int:
    """Enough for the smallest estimate or error to show `digits` digits."""
    sizes = [abs(value) for column in columns for value in column if math.isfinite(value) and value != 0]
    return max(1, digits - 1 - math.floor(math.log10(min(sizes)))) if sizes else digits - 1
