"""Householder QR that keeps the column order and passes over columns that earlier ones explain.

The arithmetic is that of the LINPACK Users' Guide, chapter 9. On a small table it is done one column
at a time, as R does it. Rounding then falls the same way, which decides the printed digits whenever a
result lies exactly between two of them, as those of balanced experiments often do.
"""

import math

import numpy as np
from scipy.linalg.blas import daxpy, ddot, dnrm2


class Householder:
    """Reduces `table`, which is column-major with the response last, in place."""

    def __init__(self, table: np.ndarray, tolerance: float, *, by_column: bool) -> None:
        self.table, self.kept = table, list[int]()
        self._mirrors: list[np.ndarray] = []
        rows, width = table.shape
        cells = table.reshape(-1, order="F")
        floors = [tolerance * (dnrm2(cells, rows, j * rows) or 1) for j in range(width - 1)]
        for j, floor in enumerate(floors):
            top = len(self.kept)
            if top == rows:
                break
            rest = table[top:, j]
            norm = math.copysign(dnrm2(rest), rest[0] or 1)
            if abs(norm) < floor:
                rest[:] = 0
                continue
            self.kept.append(j)
            if top == rows - 1:
                break
            if not by_column and not rest[1:].any():
                continue
            mirror = rest * (1 / norm)
            mirror[0] += 1
            rest[0], rest[1:] = -norm, 0
            if by_column:
                self._mirrors.append(mirror)
                size, lead = rows - top, float(mirror[0])
                for start in range((j + 1) * rows + top, width * rows, rows):
                    daxpy(mirror, cells, size, -ddot(mirror, cells, size, 0, 1, start) / lead, 0, 1, start)
            else:
                # In a triangle only as many cells lie below the diagonal as columns were passed over.
                mirror = mirror[: j - top + 1]
                later = table[top : j + 1, j + 1 :]
                later -= np.outer(mirror, mirror @ later / mirror[0])

    def coefficients(self) -> np.ndarray:
        """Of the kept columns."""
        solved = self.table[: len(self.kept), -1].copy()
        for i, j in reversed(list(enumerate(self.kept))):
            solved[i] /= self.table[i, j]
            if i:
                daxpy(self.table[:, j], solved, i, -solved[i])
        return solved

    def residuals(self) -> np.ndarray:
        """Only after a reduction by column."""
        residuals = self.table[:, -1].copy()
        residuals[: len(self.kept)] = 0
        for top, mirror in reversed(list(enumerate(self._mirrors))):
            daxpy(mirror, residuals[top:], len(mirror), -ddot(mirror, residuals[top:]) / mirror[0])
        return residuals
