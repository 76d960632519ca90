"""Partial least squares and principal component regression: `plsr` and `pcr` of R's pls package."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from statreport.errors import InputError
from statreport.models.base import warned
from statreport.models.components import Components, partial_least_squares, principal_regression
from statreport.models.cores import on_cores
from statreport.models.mvr_result import Mvr
from statreport.models.predictors import (
    TooFewPredictors,
    UnsuitableResponse,
    check_options,
    design_of,
    one_of,
    refuse_constants,
    whole_number,
)
from statreport.models.roots import Roots
from statreport.rbase.random import RandomState

if TYPE_CHECKING:
    import pandas as pd

    from statreport.formula.design import Design

_ALGORITHMS = {"pls": partial_least_squares, "pcr": principal_regression}
_NEAR_ZERO = np.sqrt(np.finfo(float).eps)


@dataclass(frozen=True)
class _Whole:
    """The fit to all rows."""

    components: Components
    means: np.ndarray
    scales: np.ndarray
    squares: np.ndarray


def plsr(formula: str, data: pd.DataFrame, *, subset: Any = None, **options: Any) -> Mvr:
    """R's `set.seed(seed); plsr(...)`. The options are ncomp, scale, validation, segments and seed."""
    return warned(fit_mvr(_design(formula, data, subset, options), method="pls", **options))


def pcr(formula: str, data: pd.DataFrame, *, subset: Any = None, **options: Any) -> Mvr:
    """R's `set.seed(seed); pcr(...)`. The options are ncomp, scale, validation, segments and seed."""
    return warned(fit_mvr(_design(formula, data, subset, options), method="pcr", **options))


def _design(formula: str, data: pd.DataFrame, subset: Any, options: dict[str, Any]) -> Design:
    check_options(options, fit_mvr)
    # pls keeps a column of zeros for a level that no row has. Scaled, that leaves R with no answer.
    design = design_of(formula, data, subset=subset, keep_unused=not options.get("scale"))
    if design.offset is None:
        return design
    return replace(design, offset=None, warnings=(*design.warnings, "the offset is ignored, as it is in R"))


def most_components(design: Design, *, validation: str = "none", segments: int = 10) -> int:
    """The most that every training set has."""
    n, p = design.predictors.shape
    count = _segment_count(n, validation, segments)
    return min(p, n - 1 - (-(-n // count) if count else 0))


def fit_mvr(
    design: Design,
    *,
    method: str,
    ncomp: int | None = None,
    scale: bool = False,
    validation: str = "none",
    segments: int = 10,
    seed: int = 1,
) -> Mvr:
    algorithm, y = _ALGORITHMS[one_of("method", method, tuple(_ALGORITHMS))], _response(design)
    n, p = design.predictors.shape
    if p == 0:
        raise TooFewPredictors("components need at least one predictor, and the formula has none")
    most = most_components(design, validation=validation, segments=segments)
    if most < 1:
        raise InputError(f"{n} rows are too few to fit a component and validate it")
    warnings = list(design.warnings)
    if ncomp is not None and whole_number("ncomp", ncomp, 1, min(n - 1, p)) > most:
        warnings.append(f"`ncomp' reduced to {most} due to cross-validation")
    count, nsegments = int(min(ncomp or most, most)), _segment_count(n, validation, segments)
    roots = Roots(design.predictors, y, None, _segments(n, nsegments, seed))
    # A few PLS components of many predictors cost less than their cross-products would.
    condense = method == "pcr" or p < 30 * count or nsegments > 30
    everything = roots.everything() if condense else roots.stacked
    wholes: list[_Whole] = []
    # By segment: the squared errors on the rows held out, and on all rows.
    held_out, overall = np.zeros((2, nsegments + 1, count))
    sizes = np.zeros(nsegments + 1)

    def fit_batch(folds: range) -> bool:
        samples = roots.training(folds, condense=condense)
        sd = np.sqrt(samples.squares[:, :-1] / (np.rint(samples.weight[:, None]) - 1))
        # R gives NaN when a scaled column is constant in a training set. Here it just takes no part.
        scales = np.where(sd > 0, sd, 1) if scale else np.ones_like(sd)
        x = samples.centred[:, :-1]
        if scale:
            x /= scales[..., None]
        components = algorithm(x, samples.centred[:, -1], count)
        slopes = components.slopes / scales[:, None]
        intercepts = samples.means[:, -1:] - (slopes @ samples.means[:, :-1, None])[..., 0]
        overall[folds] = roots.squared_errors(everything, intercepts, slopes)
        sizes[folds] = n - np.rint(samples.weight)
        for k, fold in enumerate(folds):
            held_out[fold] = roots.squared_errors(roots.held_out(fold), intercepts[k], slopes[k])
        if folds[0] == 0:
            wholes.append(_Whole(components.first(), samples.means[0], scales[0], samples.squares[0]))
        return bool(scale and sd.min() < _NEAR_ZERO)

    if any(on_cores(fit_batch, roots.batches())):
        warnings.append("Scaling with (near) zero standard deviation")
    whole = wholes[0]
    refuse_constants(whole.squares[:-1], design.predictor_names, scale)
    errors = {"train": np.append(whole.squares[-1], overall[0]) / n}
    if nsegments:
        # With no components, R always leaves one out.
        start, cv = whole.squares[-1] * n / (n - 1) ** 2, held_out.sum(axis=0) / n
        errors["CV"] = np.append(start, cv)
        # Mevik and Cederkvist (2004): corrects for training on fewer than all rows.
        errors["adjCV"] = np.append(start, cv + overall[0] / n - sizes @ overall / n**2)
    return Mvr(
        design=design,
        warnings=tuple(warnings),
        method=method,
        validation=validation,
        nsegments=nsegments,
        components=whole.components,
        x_means=whole.means[:-1],
        x_scales=whole.scales if scale else None,
        y_mean=float(whole.means[-1]),
        x_squares=float(whole.squares[:-1] @ whole.scales**-2),
        errors=errors,
    )


def _response(design: Design) -> np.ndarray:
    response = design.response
    if design.weights is not None:
        raise InputError("weights: PLS and principal component regression take none")
    if design.offset is not None:
        raise UnsuitableResponse("PLS and principal component regression take no offset")
    if response is None:
        raise UnsuitableResponse("PLS and principal component regression need a response, on the left of ~")
    if response.kind in ("factor", "matrix"):
        raise UnsuitableResponse(
            f"{response.label}: found a {response.kind}, and PLS and principal component regression "
            "need one column of numbers"
        )
    if np.ptp(response.values) == 0:
        raise UnsuitableResponse(f"{response.label} is constant, so there is nothing to explain")
    return response.values


def _segment_count(n: int, validation: str, segments: int) -> int:
    if one_of("validation", validation, ("none", "CV", "LOO")) != "CV":
        return n if validation == "LOO" else 0
    if whole_number("segments", segments, 2) > n:
        raise InputError(f"More segments than observations requested: {segments} segments of {n} rows")
    return int(segments)


def _segments(n: int, count: int, seed: int) -> np.ndarray | None:
    """pls deals the shuffled rows out to the segments in turn."""
    if not count:
        return None
    segment = np.empty(n, dtype=np.int64)
    segment[RandomState(seed).sample(n) if count < n else slice(None)] = np.arange(n) % count + 1
    return segment
