"""Matrices of numbers, dense and sparse, as R prints them: each column has a format of its own."""

from collections.abc import Iterable, Sequence

from statreport.rbase.formats import format_numbers
from statreport.rbase.matrix_text import matrix_lines


def number_matrix_lines(
    row_names: Sequence[str],
    column_names: Sequence[str],
    columns: Iterable[Iterable[float]],
    digits: int,
    *,
    gap: int = 1,
) -> list[str]:
    return matrix_lines(
        row_names, column_names, [format_numbers(column, digits) for column in columns], gap=gap
    )


def sparse_lines(
    row_names: Sequence[str], column_names: Sequence[str], columns: Sequence[Sequence[float | None]]
) -> list[str]:
    title = f'{len(row_names)} x {len(columns)} sparse Matrix of class "dgCMatrix"'
    return [title, *matrix_lines(row_names, column_names, [_cells(column) for column in columns])]


def _cells(values: Sequence[float | None]) -> list[str]:
    """None, a zero that is not stored, is a dot under the units of the others."""
    texts = format_numbers(value or 0 for value in values)
    dot = ".".rjust(len(texts[0].partition("e")[0].partition(".")[0])).ljust(len(texts[0]))
    return [dot if value is None else text for text, value in zip(texts, values, strict=True)]
