"""What `[extras]` asks of each lm and glm: intervals, ratios, anova, collinearity and diagnostics."""

import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statreport.errors import InputError, RWarning, did_you_mean
from statreport.study.config import Extras
from statreport.study.outcome import Collinearity, Dataset, Description, Diagnostics, FittedModel
from statreport.study.rank import without_noise

INFLUENTIAL_ROWS = 5


def with_extras(model: FittedModel, extras: Extras, data: Dataset, description: Description) -> FittedModel:
    fit = model.fit
    # A companion is shown for its coefficients alone.
    if model.plan.group != "regression" or model.plan.companion_of:
        return model
    found: dict[str, Any] = {}
    has_ratios = extras.ratios and model.link in ("logit", "log")
    if extras.confint or extras.coefficient_plot or has_ratios:
        bounds = fit.confint(vcov=model.plan.settings.vcov).set_axis(model.coefficients.index)
        found["coefficients"] = table = model.coefficients.join(bounds)
        if has_ratios:
            with np.errstate(over="ignore"):
                found["ratios"] = np.exp(table[["estimate", "conf_low", "conf_high"]])
    if extras.anova and fit.design.term_labels:
        with warnings.catch_warnings(action="ignore", category=RWarning):
            found["anova"] = fit.anova().table
    if extras.vif and fit.design.term_labels:
        vif = None
        with suppress(InputError):
            vif = fit.vif()
        found["collinearity"] = Collinearity(vif, fit.condition_number(scaled=True))
    if extras.diagnostics and fit.df_residual > 0 and fit.rank > 0:
        # bptest rejects even the right weights, and leaves an offset out, so it would mislead for such fits.
        plain = fit.design.weights is None and fit.design.offset is None
        tested = model.plan.method == "lm" and fit.rank > 1 and plain
        found["diagnostics"] = Diagnostics(
            influential=_influential(model, data, description),
            breusch_pagan=fit.breusch_pagan().to_dict() if tested else None,
            dispersion=fit.pearson_dispersion() if model.family in ("poisson", "quasipoisson") else None,
        )
    return replace(model, **found)


def _influential(model: FittedModel, data: Dataset, description: Description) -> pd.DataFrame:
    design = model.fit.design
    panels = model.fit.diagnostics().reset_index(drop=True)
    top = (
        pd.Series(without_noise(panels["cooks_distance"].to_numpy()))
        .dropna()
        .nlargest(INFLUENTIAL_ROWS)
        .index
    )
    used = data.train[design.rows]
    table = panels.loc[top, ["cooks_distance", "leverage", "std_residual"]].reset_index(drop=True)
    table.insert(0, "row", used[top] + 1)
    table = table.assign(variable="", value=np.nan, z=np.nan)
    names = [name for name in design.spec.predictor_variables if name in description.numeric.index]
    if names:
        values, z = np.array(
            [_standing(data.frame[name].to_numpy(float)[used], top) for name in names]
        ).swapaxes(0, 1)
        farthest = np.nan_to_num(np.abs(z)).argmax(axis=0), np.arange(len(top))
        table = table.assign(variable=[names[i] for i in farthest[0]], value=values[farthest], z=z[farthest])
    return table.set_axis(range(1, len(table) + 1))


def _standing(column: np.ndarray, rows: Any) -> tuple[np.ndarray, np.ndarray]:
    """The values at those rows, and their distances from the mean in standard deviations."""
    with np.errstate(all="ignore"):
        return column[rows], (column[rows] - column.mean()) / column.std(ddof=1)


def compare_nested(names: list[str], models: dict[str, FittedModel]) -> pd.DataFrame:
    from statreport.models.anova import anova

    for name in names:
        if name not in models:
            raise InputError(f'no model "{name}"{did_you_mean(name, models)}')
        if models[name].plan.group != "regression":
            raise InputError(f'anova compares lm and glm models, and "{name}" is {models[name].plan.method}')
    return anova(*(models[name].fit for name in names)).table
