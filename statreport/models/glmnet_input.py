"""glmnet's arguments and response, checked, with R's warnings and errors."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from statreport.errors import InputError
from statreport.models.descent_state import FAMILIES
from statreport.models.elastic_net import Observations, Settings
from statreport.models.predictors import (
    TooFewPredictors,
    UnsuitableResponse,
    finite_numbers,
    one_of,
    whole_number,
)
from statreport.rbase.formats import format_number

if TYPE_CHECKING:
    from statreport.formula.design import Design

LINKS = {"gaussian": "identity", "binomial": "logit", "poisson": "log"}
_MOST_LAMBDAS = 10_000


@dataclass(frozen=True)
class Request:
    data: Observations
    settings: Settings
    classes: dict[float, str]
    warnings: tuple[str, ...]


def checked_request(
    design: Design,
    foldid: np.ndarray | None,
    *,
    family: str = "gaussian",
    alpha: float = 1.0,
    lambdas: Any = None,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    penalty_factor: Any = None,
    standardize: bool = True,
    intercept: bool = True,
    thresh: float = 1e-7,
    maxit: int = 100_000,
) -> Request:
    p, warnings = len(design.predictor_names), list(design.warnings)
    if p < 2:
        raise TooFewPredictors(f"x should be a matrix with 2 or more columns, and has {p}. Add a predictor.")
    family = _family(family)
    if not 0 <= _number("alpha", alpha) <= 1:
        warnings.append("alpha >1; set to 1" if alpha > 1 else "alpha<0; set to 0")
    if lambdas is not None:
        lambdas = np.sort(finite_numbers("lambdas", lambdas), axis=None)[::-1]
        if not len(lambdas) or lambdas[-1] < 0:
            raise InputError("lambdas should be non-negative, and there should be at least one")
    if lambda_min_ratio is not None and _number("lambda_min_ratio", lambda_min_ratio) >= 1:
        raise InputError(f"lambda_min_ratio should be less than 1, and is {lambda_min_ratio}")
    if _number("thresh", thresh) <= 0:
        raise InputError(f"thresh: found {thresh}. Give a small positive number, such as 1e-7.")
    settings = Settings(
        family=family,
        alpha=float(min(max(alpha, 0), 1)),
        lambdas=lambdas,
        nlambda=whole_number("nlambda", nlambda, 1, _MOST_LAMBDAS),
        lambda_min_ratio=lambda_min_ratio,
        penalty=_penalty(penalty_factor, p),
        standardize=bool(standardize),
        intercept=bool(intercept),
        thresh=float(thresh),
        maxit=whole_number("maxit", maxit, 1, 2**31 - 1),
    )
    y, weights, classes = _response(design, family)
    if weights is not None and (weights.min() < 0 or not weights.any()):
        raise InputError("weights: found negative values, or only zeros. Give weights of 0 or more.")
    if weights is not None and foldid is not None and np.count_nonzero(np.bincount(foldid, weights)) < 2:
        raise InputError("weights: all the rows with any weight are in one fold. Give other folds.")
    if classes and design.response is not None and design.response.values.ndim == 1:
        warnings += _rare_classes(y, foldid)
    data = Observations(design.predictors, y, weights, design.offset, foldid)
    return Request(data, settings, classes, tuple(warnings))


def _number(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise InputError(f"{name}: found {value!r}. Give one finite number.")
    return float(value)


def _family(text: str) -> str:
    if isinstance(text, str) and "(" in text:
        from statreport.models.family_text import parse_family

        family = parse_family(text)
        if LINKS.get(family.name) == family.link:
            return family.name
    return one_of("family", text, FAMILIES)


def _penalty(factors: Any, p: int) -> np.ndarray:
    if factors is None:
        return np.ones(p)
    excluded = np.ravel(np.asarray(factors, dtype=object) == np.inf)
    if len(excluded) != p:
        raise InputError(
            f"the length of penalty_factor ({len(excluded)}) does not match the number of variables ({p}). "
            "Give one value for each column of the design, without the intercept."
        )
    # In rescaling the factors to a mean of 1, R counts an infinite one as 1 and a negative one as 0.
    counted = np.maximum(finite_numbers("penalty_factor", np.where(excluded, 1, np.ravel(factors))), 0)
    if not counted[~excluded].any():
        raise InputError("All penalty factors are <= 0 or infinite. Give at least one positive number.")
    return np.where(excluded, np.inf, counted / counted.mean())


def _response(design: Design, family: str) -> tuple[np.ndarray, np.ndarray | None, dict[float, str]]:
    """The response as fitted, its weights, and a binomial one's two classes, by their values."""
    response, weights = design.response, design.weights
    if response is None:
        raise UnsuitableResponse("glmnet needs a response: put one on the left of ~, or give y")
    y, label = response.values, response.label
    if family != "binomial":
        if response.kind in ("factor", "matrix"):
            raise UnsuitableResponse(
                f"{label}: found a {response.kind}, and the {family} family needs one column of numbers. "
                'For two classes use family="binomial".'
            )
        if family == "poisson" and y.min() < 0:
            raise UnsuitableResponse(
                f"{label}: negative responses encountered;  not permitted for Poisson family"
            )
        return y, weights, {}
    if response.kind == "matrix":
        if y.shape[1:] != (2,) or y.min() < 0:
            raise UnsuitableResponse(f"{label}: a binomial matrix needs two columns of counts, none negative")
        classes, totals = {0.0: "1", 1.0: "2"}, y.sum(axis=1)
        return np.nan_to_num(modelled(y, classes)), totals if weights is None else weights * totals, classes
    low, high = y.min(), y.max()
    if low == high or ((y != low) & (y != high)).any():
        found = "Only one class" if low == high else "More than two classes"
        raise UnsuitableResponse(f"{label}: {found}, and the binomial family takes two")
    levels = ("FALSE", "TRUE") if response.kind == "logical" else response.levels
    classes = {value: levels[int(value)] if levels else format_number(value, 15) for value in (low, high)}
    return modelled(y, classes), weights, classes


def modelled(values: np.ndarray, classes: dict[float, str]) -> np.ndarray:
    """A response on the scale of the fitted means: for classes, 1 for the second and NaN for neither."""
    if values.ndim > 1:
        # Unlike glm, glmnet models the second column.
        with np.errstate(invalid="ignore"):
            return values[:, 1] / values.sum(axis=1)
    return np.select([values == value for value in classes], [0.0, 1.0], np.nan) if classes else values


def _rare_classes(y: np.ndarray, foldid: np.ndarray | None) -> list[str]:
    folds = np.zeros(len(y), dtype=int) if foldid is None else foldid
    held_out = np.array([np.bincount(folds, y), np.bincount(folds, 1 - y)])
    whole = held_out.sum(axis=1, keepdims=True)
    fewest = whole.min() if foldid is None else (whole - held_out).min()
    if fewest <= 1:
        where = "" if whole.min() <= 1 else " once a fold is held out"
        raise UnsuitableResponse(
            f"one multinomial or binomial class has 1 or 0 observations{where}; not allowed"
        )
    rare = "one multinomial or binomial class has fewer than 8  observations; dangerous ground"
    return [rare] if fewest < 8 else []
