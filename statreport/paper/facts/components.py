"""Facts about PLS and PCR models, and about the principal components."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from statreport.paper.facts.named import largest_first
from statreport.study.results import plain

if TYPE_CHECKING:
    import pandas as pd

    from statreport.study.outcome import FittedModel, Study

_NOTABLE_GAIN = 0.03
_HEAVY = 0.75
"""A loading is heavy when it is at least this share of the component's largest."""


@dataclass(frozen=True)
class Loading:
    heavy: tuple[str, ...]
    even: bool
    """Most predictors load heavily, and with one sign."""


@dataclass(frozen=True)
class ComponentFacts:
    ncomp: int
    rule: str
    asked: int | str
    scaled: bool
    complete: bool
    x_explained: float
    y_explained: float
    rmsep: float
    best: int
    """The number of components with the least cross-validated error."""
    best_rmsep: float
    baseline: float
    """The cross-validated error of predicting by the mean."""
    best_is_last: bool
    """It is the most that were tried, and they leave some of the predictors' variance out."""
    fewer: dict[str, Any] | None
    """x_explained and test_mse with one component less."""
    loadings: tuple[Loading, ...]

    @property
    def no_gain(self) -> bool:
        return self.rmsep > (1 - _NOTABLE_GAIN) * self.baseline


@dataclass(frozen=True)
class PrincipalFacts:
    model: str
    scaled: bool
    all_rows: bool
    count: int
    above_one: int
    first: float
    cumulative: float
    """The share of the components that the model uses; `train_cumulative` is that in the training rows."""
    train_cumulative: float


def keeps_every_component(model: FittedModel) -> bool:
    return bool(model.components and model.components.ncomp == len(model.fit.design.predictor_names))


def component_facts(model: FittedModel) -> ComponentFacts | None:
    if not (components := model.components):
        return None
    table, ncomp, best = components.by_ncomp, components.ncomp, int(model.fit.best_ncomp)
    return ComponentFacts(
        ncomp=ncomp,
        rule=components.rule,
        asked=model.plan.settings.ncomp,
        scaled=model.plan.settings.scale,
        complete=keeps_every_component(model),
        x_explained=table.at[ncomp, "x_explained"],
        y_explained=table.at[ncomp, "y_explained"],
        rmsep=table.at[ncomp, "cv_rmsep"],
        best=best,
        best_rmsep=table.at[best, "cv_rmsep"],
        baseline=model.fit.rmsep().at[0, "CV"],
        best_is_last=best == len(table) and table.at[best, "x_explained"] < 1 - 1e-8,
        fewer={"test_mse": None} | plain(table.loc[ncomp - 1]) if ncomp > 1 else None,
        loadings=tuple(_loading(model.fit.loadings.iloc[:, k]) for k in range(min(ncomp, 2))),
    )


def principal_facts(study: Study) -> PrincipalFacts | None:
    if not (principal := study.principal) or not (components := study.models[principal.model].components):
        return None
    return PrincipalFacts(
        model=principal.model,
        scaled=study.models[principal.model].plan.settings.scale,
        all_rows=principal.rows == "all" and len(study.data.test) > 0,
        count=len(principal.variance),
        above_one=int((principal.variance["eigenvalue"] > 1).sum()),
        first=principal.variance["share"].iloc[0],
        cumulative=principal.variance.at[components.ncomp, "cumulative"],
        train_cumulative=principal.train_variance.at[components.ncomp, "cumulative"],
    )


def _loading(loadings: pd.Series) -> Loading:
    ordered = largest_first(loadings)
    heavy = ordered[ordered.abs() >= _HEAVY * ordered.abs().max()]
    return Loading(
        tuple(heavy.index), len(heavy) > max(2, len(ordered) / 2) and np.sign(heavy).nunique() == 1
    )
