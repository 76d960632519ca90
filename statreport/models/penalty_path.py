"""The coefficients along a grid of penalties, and between its values."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class PenaltyPath:
    lambdas: np.ndarray
    intercepts: np.ndarray
    columns: np.ndarray
    """The predictors that are anywhere non-zero."""
    slopes: np.ndarray
    """One row a lambda, for those predictors, in their own units."""
    dev_ratio: np.ndarray
    null_deviance: float
    npasses: int
    predictor_sd: np.ndarray
    warnings: tuple[str, ...]

    def at(self, lambdas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Intercepts and slopes, linear in lambda between the grid's values and constant beyond them."""
        grid = self.lambdas
        lambdas = np.clip(lambdas, grid[-1], grid[0])
        below = np.searchsorted(-grid, -lambdas)
        above = np.maximum(below - 1, 0)
        gap = grid[above] - grid[below]
        share = np.divide(lambdas - grid[below], gap, out=np.zeros(len(gap)), where=gap > 0)
        return (
            share * self.intercepts[above] + (1 - share) * self.intercepts[below],
            share[:, None] * self.slopes[above] + (1 - share[:, None]) * self.slopes[below],
        )

    def all_slopes(self, slopes: np.ndarray) -> np.ndarray:
        """Slopes with the zeros of the other predictors put back."""
        full = np.zeros((len(slopes), len(self.predictor_sd)))
        full[:, self.columns] = slopes
        return full
