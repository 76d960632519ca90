"""A formula's response as the numbers that a family models, or the reason why it cannot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from statreport.errors import InputError
from statreport.models.predictors import UnsuitableResponse

if TYPE_CHECKING:
    from statreport.formula.design import Design

BINOMIAL = ("binomial", "quasibinomial")
_NON_NEGATIVE = ("poisson", "quasipoisson", "negative.binomial", "mu", "mu^2")
_POSITIVE = ("Gamma", "inverse.gaussian", "mu^3")


@dataclass(frozen=True, eq=False)
class Outcome:
    y: np.ndarray
    weights: np.ndarray | None
    """The prior weights, times the trials."""
    trials: np.ndarray | None = None
    """For cbind(successes, failures)."""
    warnings: tuple[str, ...] = ()


def modelled(values: np.ndarray, kind: str) -> np.ndarray:
    """A factor's first level is failure, and counts of successes and failures become proportions."""
    if kind == "factor":
        return np.minimum(values, 1.0)
    if values.ndim == 2 and values.shape[1] == 2:
        with np.errstate(divide="ignore", invalid="ignore"):
            return values[:, 0] / values.sum(axis=1)
    return values.reshape(-1)


def read_outcome(design: Design, family: str) -> Outcome:
    """`family` is R's name, or for quasi the name of its variance."""
    response = design.response
    if response is None:
        raise _unsuitable(design, "the formula has no response", "Put one to the left of ~.")
    width = response.values.shape[1] if response.values.ndim == 2 else 1
    if response.kind == "factor" and family not in BINOMIAL:
        raise _unsuitable(
            design,
            f"{response.label} is a factor, not a number",
            'For two classes, use glm with family "binomial".',
        )
    if width > (2 if family in BINOMIAL else 1):
        raise _unsuitable(
            design,
            f"the response has {width} columns",
            'Fit each by itself. Only the family "binomial" takes two, as cbind(successes, failures).',
        )
    y = modelled(response.values, response.kind)
    outcome = Outcome(y, design.weights)
    if family in BINOMIAL:
        outcome = _counts(design, response.values, y) if width == 2 else _proportions(design, y, family)
    elif family == "mu(1-mu)":
        _refuse(design, y, (y < 0) | (y > 1), "the variance mu(1-mu) needs a response from 0 to 1")
    elif family in _NON_NEGATIVE:
        _refuse(design, y, y < 0, f"negative values are not allowed for the {_called(family)}")
    elif family in _POSITIVE:
        _refuse(design, y, y <= 0, f"only positive values are allowed for the {_called(family)}")
    if outcome.weights is not None and not outcome.weights.any():
        raise InputError("no rows are left to fit: every row has a weight of 0, or no trials.")
    return outcome


def _called(family: str) -> str:
    return f"variance {family}" if family.startswith("mu") else f"{family} family"


def _counts(design: Design, counts: np.ndarray, y: np.ndarray) -> Outcome:
    least, trials = counts.min(axis=1), counts.sum(axis=1)
    _refuse(design, least, least < 0, "counts of successes and failures cannot be negative")
    return Outcome(
        np.where(trials > 0, y, 0.0),
        trials if design.weights is None else trials * design.weights,
        trials,
        _unless_whole(counts, "non-integer counts in a binomial glm!"),
    )


def _proportions(design: Design, y: np.ndarray, family: str) -> Outcome:
    weights = design.weights
    if weights is not None:
        y = np.where(weights > 0, y, 0.0)
    _refuse(
        design,
        y,
        (y < 0) | (y > 1),
        f"the {family} family needs a response from 0 to 1",
        "Give 0 and 1, a factor, cbind(successes, failures), or proportions with the totals as weights.",
    )
    successes = y if weights is None else y * weights
    return Outcome(y, weights, None, _unless_whole(successes, "non-integer #successes in a binomial glm!"))


def _unless_whole(counts: np.ndarray, warning: str) -> tuple[str, ...]:
    return (warning,) if (abs(counts - np.round(counts)) > 0.001).any() else ()


def _refuse(
    design: Design,
    values: np.ndarray,
    wrong: np.ndarray,
    rule: str,
    advice: str = "Correct the data, or choose another family.",
) -> None:
    if wrong.any():
        first = wrong.argmax()
        raise _unsuitable(design, f"{rule}, but row {design.rows[first] + 1:,} has {values[first]:g}", advice)


def _unsuitable(design: Design, message: str, advice: str) -> UnsuitableResponse:
    return UnsuitableResponse(str(design.response_error(message, advice)))
