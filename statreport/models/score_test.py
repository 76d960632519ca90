"""Rao's score tests: how much of a smaller glm's working residuals the columns of a larger one explain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from statreport.models.irls import irls
from statreport.models.least_squares import least_squares

if TYPE_CHECKING:
    from statreport.formula.design import Design
    from statreport.models.glm import Glm
    from statreport.models.regression import Regression


def sequential_scores(fit: Glm, sizes: Sequence[int]) -> list[float]:
    """For the models of so many leading columns, each against the next."""
    scores = []
    for size, larger in pairwise(sizes):
        course = irls(replace(fit.problem, trials=None), columns=np.arange(size))
        point = course.point
        residuals = (fit.y - point.mu) / fit.inverse_link(point.eta, slope=True)
        scores.append(_explained(residuals, course.root_weights, fit.design, larger))
    return scores


def nested_scores(fits: Sequence[Regression]) -> list[float]:
    """Negative, as the drop in deviance is, where the larger model comes first."""
    scores = []
    for pair in pairwise(fits):
        small, large = sorted(pair, key=lambda fit: fit.rank)
        score = _explained(
            small.residual_values("working"), small.root_weights, large.design, len(large.beta)
        )
        scores.append(score if small is pair[0] else -score)
    return scores


def _explained(residuals: np.ndarray, root_weights: np.ndarray | None, design: Design, size: int) -> float:
    effects = least_squares(design.x[:, :size], residuals, root_weights).effects[int(design.intercept) :]
    return float(effects @ effects)
