"""Principal component analysis: R's `prcomp`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.models.base import Model, tidy_estimates, warned
from statreport.models.components import largest_positive, principal_axes, projected
from statreport.models.predictors import (
    TooFewPredictors,
    design_of,
    new_predictors,
    refuse_constants,
    whole_number,
)
from statreport.models.roots import Roots
from statreport.rbase.formats import round_to
from statreport.rbase.number_matrix import number_matrix_lines
from statreport.rbase.printed import Printed

if TYPE_CHECKING:
    from statreport.formula.design import Design


@dataclass(frozen=True, eq=False, repr=False)
class Prcomp(Model):
    design: Design
    warnings: tuple[str, ...]
    sdev: np.ndarray
    rotation: pd.DataFrame
    center: pd.Series | None
    scale: pd.Series | None

    nobs = property(lambda self: len(self.design.predictors))
    scores = property(lambda self: self.predict())

    @property
    def importance(self) -> pd.DataFrame:
        """From component 1 on: sdev, eigenvalue, and its share of the variance, alone and cumulative."""
        share = self.sdev**2 / (self.sdev @ self.sdev)
        columns = {
            "sdev": self.sdev,
            "eigenvalue": self.sdev**2,
            "share": share,
            "cumulative": share.cumsum(),
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(share) + 1))

    def coef(self, component: int = 1) -> pd.Series:
        """The loadings of one component."""
        return self.rotation.iloc[:, whole_number("component", component, 1, len(self.sdev)) - 1]

    def tidy(self, component: int = 1) -> pd.DataFrame:
        return tidy_estimates(self.coef(component))

    def glance(self) -> pd.Series:
        values = {"ncomp": len(self.sdev), "total_variance": self.sdev @ self.sdev, "nobs": self.nobs}
        return pd.Series(values, dtype=float)

    def predict(self, newdata: Any = None) -> pd.DataFrame:
        """The scores, one column a component."""
        x, _, index = new_predictors(self.design, newdata)
        return self._scores(x, index)

    def scores_of(self, rows: Any) -> pd.DataFrame:
        """The scores of some of the rows fitted, given by position."""
        return self._scores(self.design.predictors[rows], self.design.index[rows])

    def summary(self) -> Printed:
        shares = self.sdev**2 / (self.sdev @ self.sdev)
        columns = [
            (sdev, round_to(share, 5), round_to(total, 5))
            for sdev, share, total in zip(self.sdev, shares, shares.cumsum(), strict=True)
        ]
        rows = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
        table = number_matrix_lines(rows, list(self.rotation.columns), columns, 4)
        return Printed.of_lines(["Importance of components:", *table])

    def _scores(self, x: np.ndarray, index: pd.Index) -> pd.DataFrame:
        center = np.zeros(x.shape[1]) if self.center is None else self.center.to_numpy()
        scale = 1 if self.scale is None else self.scale.to_numpy()[:, None]
        scores = projected(x, center, self.rotation.to_numpy() / scale)
        return pd.DataFrame(scores, index, self.rotation.columns, copy=False)


def prcomp(
    formula: Any,
    data: pd.DataFrame | None = None,
    *,
    scale: bool = False,
    center: bool = True,
    subset: Any = None,
    scale_: bool = False,
) -> Prcomp:
    """R's `prcomp`, of a formula such as "~ . - y" and its data, or of a table or matrix of numbers."""
    # R spells it "scale.", and takes "scale" as short for that.
    scale = scale or scale_
    design = design_of(formula, data, subset=subset, keep_unused=not scale)
    if design.response is not None:
        raise InputError(
            f'response not allowed in formula. To leave it out, write "~ . - {design.response.label}".'
        )
    return warned(fit_prcomp(design, scale=scale, center=center))


def fit_prcomp(design: Design, *, scale: bool = False, center: bool = True) -> Prcomp:
    (n, p), names = design.predictors.shape, pd.Index(design.predictor_names)
    if p == 0:
        raise TooFewPredictors("components need at least one variable, and the formula has none")
    samples = Roots(design.predictors).training(range(1))
    x, means = samples.centred[0, :-1], samples.means[0, :-1]
    if not center:
        x = np.column_stack([x, np.sqrt(n) * means])
    x /= np.sqrt(max(n - 1, 1))
    spread = np.sqrt(np.einsum("ij,ij->i", x, x))
    refuse_constants(spread, design.predictor_names, scale)
    if scale:
        x /= spread[:, None]
    sdev, axes = (stack[0] for stack in principal_axes(x[None], min(p, n - bool(center))))
    if len(sdev) < min(n, p):
        # Centring leaves n rows only n - 1 dimensions. R lists one more, in an arbitrary direction.
        freest = np.einsum("ij,ij->j", axes, axes).argmin()
        spare = (np.arange(p) == freest) - axes[:, freest] @ axes
        sdev, axes = np.append(sdev, 0), np.vstack([axes, largest_positive(spare / np.linalg.norm(spare))])
    return Prcomp(
        design=design,
        warnings=design.warnings,
        sdev=sdev,
        rotation=pd.DataFrame(axes.T, names, [f"PC{k + 1}" for k in range(len(sdev))], copy=False),
        center=pd.Series(means, names) if center else None,
        scale=pd.Series(spread, names) if scale else None,
    )
