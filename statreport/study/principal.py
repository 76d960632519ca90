"""The principal components that a paper reports beside its PCR model."""

from typing import Any, Literal

import pandas as pd

from statreport.formula.design import build_design
from statreport.study.outcome import Dataset, FittedModel, Principal

SCORED_ROWS = 10


def principal_components(model: FittedModel, data: Dataset, rows: Literal["train", "all"]) -> Principal:
    from statreport.models.prcomp import fit_prcomp

    scale = model.plan.settings.scale
    fit = trained = fit_prcomp(model.fit.design, scale=scale)
    numbers = data.train[fit.design.rows[:SCORED_ROWS]]
    if not len(data.test):
        rows = "train"
    if rows == "all":
        fit = fit_prcomp(build_design(model.plan.formula, data.frame), scale=scale)
        numbers = fit.design.rows[:SCORED_ROWS]
    scores = fit.scores_of(slice(SCORED_ROWS)).set_axis(numbers + 1)
    return Principal(model.name, rows, fit, _variance(fit), _variance(trained), scores)


def _variance(fit: Any) -> pd.DataFrame:
    return fit.importance[["eigenvalue", "share", "cumulative"]]
