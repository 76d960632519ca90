"""Tables of estimates and tests with their stars, as R's `printCoefmat` shows them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from statreport.rbase.formats import format_numbers, format_p_values, round_all, zap_small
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
    estimates = [value for column in columns if column.role == "estimate" for value in column.values]
    decimals = _decimals(estimates, digits)
    rounded = zip(estimates, round_all([value or 0 for value in estimates], decimals).tolist(), strict=True)
    shared = iter(format_numbers([value and near for value, near in rounded], digits))
    names, cells = [column.name for column in columns], []
    for column in columns:
        texts = [next(shared) for _ in row_names] if column.role == "estimate" else _alone(column, digits)
        cells.append(
            [
                na_text if value is None else "NaN" if math.isnan(value) else text
                for value, text in zip(column.values, texts, strict=True)
            ]
        )
    p_values = _numbers(columns[-1]) if columns[-1].role == "p_value" else []
    if not any(p < 0.1 for p in p_values):
        return matrix_lines(row_names, names, cells)
    stars = [next((mark for cutoff, mark in _STARS if p <= cutoff), " ") for p in p_values]
    width = max(map(len, stars))
    return matrix_lines(row_names, [*names, ""], [*cells, [mark.ljust(width) for mark in stars]]) + _LEGEND


def _alone(column: Column, digits: int) -> list[str]:
    numbers, test_digits = _numbers(column), max(1, min(5, digits - 1))
    if column.role == "p_value":
        return format_p_values(numbers, test_digits)
    if column.role == "statistic":
        numbers = round_all(numbers, test_digits).tolist()
    elif column.role == "zapped":
        numbers = zap_small(numbers, digits)
    return format_numbers(
        [given and shown for given, shown in zip(column.values, numbers, strict=True)], digits
    )


def _numbers(column: Column) -> list[float]:
    return [math.nan if value is None else value for value in column.values]


def _decimals(estimates: list[float | None], digits: int) -> int:
    """Enough for the smallest estimate or error to show `digits` digits."""
    sizes = [abs(value) for value in estimates if value and math.isfinite(value)]
    return max(1, digits - 1 - math.floor(math.log10(min(sizes)))) if sizes else digits - 1
