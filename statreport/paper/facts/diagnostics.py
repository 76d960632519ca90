"""Facts about collinearity, influential rows and the variance of the errors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from scipy.special import chdtr

from statreport.paper.document import Number
from statreport.paper.facts.named import Named
from statreport.paper.tables.cells import statistic

if TYPE_CHECKING:
    import pandas as pd

    from statreport.study.outcome import FittedModel, Study

_VIF_LIMIT = 10
_GROSS_DISTANCE = 0.5
"""The inner contour of R's plot of residuals against leverage."""
_FAR_OUT = 5
_NOTABLE_DISPERSION = 1.1


@dataclass(frozen=True)
class Inflation:
    name: str
    aliased: bool
    condition_number: float
    largest: Named | None = None
    high: tuple[str, ...] = ()
    same_as: bool = False
    """The model before this one has the same terms over the limit."""
    limit: int = _VIF_LIMIT

    @property
    def widening(self) -> float:
        return np.sqrt(self.largest.value) if self.largest else np.nan


@dataclass(frozen=True)
class InfluentialRow:
    row: int
    cooks_distance: float
    leverage: float
    variable: str
    value: Number
    z: float

    @property
    def gross(self) -> bool:
        return self.cooks_distance > _GROSS_DISTANCE

    @property
    def far_out(self) -> bool:
        return abs(self.z) > _FAR_OUT


@dataclass(frozen=True)
class Residuals:
    name: str
    top: InfluentialRow | None
    next_distance: float | None
    same_as: bool
    """The model before this one has the same most influential row, and the same verdict on it."""
    breusch_pagan: dict[str, float] | None
    heteroscedastic: bool
    robust: bool
    dispersion: float | None
    assumed: bool
    """The model takes the dispersion to be one, as a quasi family does not."""
    spread: Literal["over", "under"] | None

    @property
    def outsized(self) -> bool:
        """A model that ignores overdispersion inflates every Cook's distance by the dispersion."""
        inflation = self.dispersion if self.assumed and self.spread == "over" else None
        return bool(self.top and self.top.cooks_distance > _GROSS_DISTANCE * (inflation or 1))


def inflation(study: Study) -> Iterator[Inflation]:
    before = None
    for model in study.models.values():
        if not model.collinearity:
            continue
        table, condition = model.collinearity.vif, model.collinearity.condition_number
        if table is None or table["gvif_adjusted"].isna().all():
            yield Inflation(model.name, bool(model.aliased), condition)
            continue
        # Squared, the adjusted GVIF of a term of any width is on the scale of an ordinary VIF.
        sizes = (table["gvif_adjusted"] ** 2).sort_values(ascending=False)
        high = tuple(sizes.index[sizes > _VIF_LIMIT])
        yield Inflation(
            model.name, False, condition, Named(sizes.index[0], sizes.iloc[0]), high, set(high) == before
        )
        before = set(high)


def residuals(study: Study, level: float) -> Iterator[Residuals]:
    before = None
    for model in study.models.values():
        if not (diagnostics := model.diagnostics):
            continue
        rows = diagnostics.influential.dropna(subset="cooks_distance")
        top = _influential(rows.iloc[0]) if len(rows) else None
        test = diagnostics.breusch_pagan
        test = test if test and np.isfinite(test["p_value"]) and test["df"] else None
        dispersion = diagnostics.dispersion
        yield Residuals(
            name=model.name,
            top=top,
            next_distance=rows["cooks_distance"].iloc[1] if len(rows) > 1 else None,
            same_as=bool(top and before and (top.row, top.gross) == (before.row, before.gross)),
            breusch_pagan=test,
            heteroscedastic=bool(test and test["p_value"] < level),
            robust=bool(model.plan.settings.vcov),
            dispersion=dispersion if dispersion is not None and np.isfinite(dispersion) else None,
            assumed=model.family == "poisson",
            spread=_spread(model, dispersion, level) if dispersion else None,
        )
        before = top


def _influential(row: pd.Series) -> InfluentialRow:
    value, z = (np.nan if row[key] is None else float(row[key]) for key in ("value", "z"))
    return InfluentialRow(
        int(row["row"]), row["cooks_distance"], row["leverage"], str(row["variable"]), statistic(value), z
    )


def _spread(model: FittedModel, dispersion: float, level: float) -> Literal["over", "under"] | None:
    """Beyond chance, by Pearson's chi-squared, and large enough to matter."""
    df = model.fit.df_residual
    below = chdtr(df, dispersion * df)
    if dispersion > _NOTABLE_DISPERSION and 1 - below < level:
        return "over"
    return "under" if dispersion < 1 / _NOTABLE_DISPERSION and below < level else None
