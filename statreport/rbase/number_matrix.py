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
    row_names: Sequence[str], column_names: Sequence[str], columns: Sequence[Sequence[float]]
) -> list[str]:
    title = f'{len(row_names)} x {len(columns)} sparse Matrix of class "dgCMatrix"'
    return [title, *matrix_lines(row_names, column_names, [_cells(column) for column in columns])]


def _cells(values: Sequence[float]) -> list[str]:
    """A zero is a dot, under the decimal point of the others."""
    texts = format_numbers(values)
    width = len(texts[0])
    point = (
        texts[0].find(".") if "." in texts[0] else texts[0].find("e") - 1 if "e" in texts[0] else width - 1
    )
    dot = (" " * point + ".").ljust(width)
    return [text if value else dot for text, value in zip(texts, values, strict=True)]
