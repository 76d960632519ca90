"""Stepwise selection by AIC or BIC, as R's `step` does it, always on the rows of the starting fit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import wraps
from numbers import Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula.design import Design
from statreport.formula.terms import Term
from statreport.models.anova_table import table_lines
from statreport.models.base import warned
from statreport.models.glm_nb import GlmNb
from statreport.models.predictors import match_arg, one_of, whole_number
from statreport.models.regression import Regression
from statreport.models.regression_text import formula_text, wrapped
from statreport.models.step_scope import read_scope
from statreport.rbase.formats import format_number, round_to

Fit = TypeVar("Fit", bound=Regression)


@dataclass(frozen=True)
class Move:
    sign: str
    term: Term
    df: int
    deviance: float
    criterion: float

    def __str__(self) -> str:
        return f"{self.sign} {':'.join(self.term)}"


def select_terms(
    fit: Fit,
    scope: str | Mapping[str, str] | None = None,
    *,
    direction: str | None = None,
    k: float | str = 2,
    steps: int = 1000,
    trace: bool = False,
) -> Fit:
    """The chosen fit, with the steps taken in its `path`.

    `scope` is the largest model, as in "~ .^2", or {"lower": ..., "upper": ...}. `direction` is "backward"
    without a scope and "both" with one, or "forward". `k` is the penalty for a parameter, "AIC" or "BIC".
    """
    if not isinstance(fit, Regression):
        raise InputError("step: give a fit from lm, glm or glm_nb.")
    direction = match_arg(
        "direction", direction or ("backward" if scope is None else "both"), ("both", "backward", "forward")
    )
    penalty = _penalty(k, fit)
    if not math.isfinite(criterion := _criterion(fit, penalty)):
        why = (
            "a quasi family has none"
            if fit.family.startswith("quasi")
            else f"it is {format_number(criterion)}"
        )
        raise InputError(f"step: cannot select by this model's AIC, since {why}.")
    lower, upper, source = read_scope(fit.design, scope)
    path = [("", fit.df_residual, fit.deviance, criterion)]
    if trace:
        _announce("Start", fit, criterion)
    for _ in range(whole_number("steps", steps, 0)):
        moves = [] if direction == "forward" else _drops(fit, lower, penalty)
        # Terms that add nothing to the rank go first, the last of them before the others.
        best = next((move for move in reversed(moves) if move.df == 0), None)
        if best is None:
            moves += [] if direction == "backward" else _additions(fit, upper, source, penalty)
            if trace and moves:
                _show(fit, _standing(fit, penalty), moves)
            best = min((move for move in moves if move.df), key=lambda move: move.criterion, default=None)
            if best is None or best.criterion >= _standing(fit, penalty):
                break
        terms = [term for term in fit.design.term_variables if term != best.term]
        refit = fit.refitter()
        # This step's design is let go before the next is built.
        del fit
        fit = refit(_with(source, terms + [best.term] * (best.sign == "+")))
        before, criterion = criterion, _criterion(fit, penalty)
        if trace:
            _announce("\nStep", fit, criterion)
        if criterion >= before + 1e-7:
            break
        path.append((str(best), fit.df_residual, fit.deviance, criterion))
    table = pd.DataFrame(path, columns=["step", "df_residual", "residual_deviance", "aic"])
    table.insert(1, "df", table["df_residual"].diff())
    table.insert(2, "deviance", table["residual_deviance"].diff().abs())
    return replace(fit, path=table)


@wraps(select_terms, assigned=("__doc__",))
def step(*arguments: Any, **options: Any) -> Any:
    return warned(select_terms(*arguments, **options))


def _penalty(k: Any, fit: Regression) -> float:
    if isinstance(k, str):
        return 2 if one_of("k", k, ("AIC", "BIC")) == "AIC" else math.log(fit.nobs)
    if not isinstance(k, Real) or not 0 <= float(k) < math.inf:
        raise InputError(f'k: found {k!r}. Give "AIC", "BIC", or the penalty for each parameter.')
    return float(k)


def _criterion(fit: Regression, penalty: float) -> float:
    """R's `extractAIC`, which counts neither an lm's variance nor theta."""
    # It also takes each row of zero weight for a parameter, which shifts every model's value alike.
    size = len(fit.y) - fit.df_residual
    if not fit.is_glm:
        return _misfit(fit, fit.deviance) + penalty * size
    if isinstance(fit, GlmNb):
        return penalty * size - 2 * fit.log_lik()
    return fit.aic() + (penalty - 2) * size


def _standing(fit: Regression, penalty: float) -> float:
    """The value that a step must beat, as R's `drop1` gives it."""
    return _criterion(fit, penalty) if fit.is_glm else _misfit(fit, fit.deviance) + penalty * fit.rank


@np.errstate(divide="ignore")
def _misfit(fit: Regression, deviance: float) -> float:
    """-2 log likelihood but for a constant. Other families are judged at the current fit's dispersion."""
    rows = len(fit.y)
    return float(rows * np.log(deviance / rows)) if fit.family == "gaussian" else deviance / fit.dispersion


def _moves(
    fit: Regression, sign: str, terms: list[Term], outcomes: list[tuple[float, int]], penalty: float
) -> list[Move]:
    level = _standing(fit, penalty) - _misfit(fit, fit.deviance)
    return [
        Move(
            sign,
            term,
            abs(rank - fit.rank),
            deviance,
            level + _misfit(fit, deviance) + penalty * (rank - fit.rank),
        )
        for term, (deviance, rank) in zip(terms, outcomes, strict=True)
    ]


def _drops(fit: Regression, lower: list[Term], penalty: float) -> list[Move]:
    """A term stays while a larger one contains it."""
    terms, assign = fit.design.term_variables, np.array(fit.design.assign)
    sets, held = list(map(frozenset, terms)), set(map(frozenset, lower))
    free = [i for i, own in enumerate(sets) if own not in held and not any(own < other for other in sets)]
    outcomes = fit.submodels(fit.design, (np.flatnonzero(assign != i + 1) for i in free))
    return _moves(fit, "-", [terms[i] for i in free], outcomes, penalty)


def _additions(fit: Regression, upper: list[Term], source: Design, penalty: float) -> list[Move]:
    """A term can enter once those that it contains are in."""
    present = set(map(frozenset, fit.design.term_variables))
    absent = {frozenset(term): term for term in upper if frozenset(term) not in present}
    ready = [own for own in absent if not any(other < own for other in absent)]
    if not ready:
        return []
    wider = _with(source, [*fit.design.term_variables, *(absent[own] for own in ready)])
    number = {frozenset(term): i for i, term in enumerate(wider.term_variables, 1)}
    assign = np.array(wider.assign)
    current = ~np.isin(assign, [number[own] for own in ready])
    outcomes = fit.submodels(wider, (np.flatnonzero(current | (assign == number[own])) for own in ready))
    # R names a new interaction in the order of the upper model's variables, once its terms are sorted.
    order = [variable for term in upper for variable in term]
    terms = [tuple(sorted(absent[own], key=order.index)) for own in ready]
    return _moves(fit, "+", terms, outcomes, penalty)


def _with(source: Design, terms: list[Term]) -> Design:
    return source.with_terms(map(source.spec.terms.source, terms))


def _announce(title: str, fit: Regression, criterion: float) -> None:
    print(
        f"{title}:  AIC={format_number(round_to(criterion, 2))}",
        *wrapped(formula_text(fit.design)),
        "",
        sep="\n",
    )


def _show(fit: Regression, criterion: float, moves: list[Move]) -> None:
    rows = [("<none>", math.nan, fit.deviance, criterion)]
    rows += [(str(move), move.df, move.deviance, move.criterion) for move in moves if move.df]
    names, *numbers = zip(*sorted(rows, key=lambda row: row[3]), strict=True)
    df, deviance, aic = np.array(numbers)
    change = np.where(np.isnan(df), np.nan, abs(deviance - fit.deviance))
    middle = {"Deviance": deviance} if fit.is_glm else {"Sum of Sq": change, "RSS": deviance}
    print(*table_lines(names, {"Df": df, **middle, "AIC": aic}), sep="\n")
