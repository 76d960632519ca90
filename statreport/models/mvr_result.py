"""A fitted PLS or principal component regression, with R's printed summary."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statreport.models.base import Model, tidy_estimates
from statreport.models.components import Components, projected
from statreport.models.predictors import new_predictors, one_of, whole_number
from statreport.rbase.number_matrix import number_matrix_lines
from statreport.rbase.printed import Printed

if TYPE_CHECKING:
    from statreport.formula.design import Design


@dataclass(frozen=True, eq=False, repr=False)
class Mvr(Model):
    design: Design
    warnings: tuple[str, ...]
    method: str
    validation: str
    nsegments: int
    components: Components
    """A stack of one."""
    x_means: np.ndarray
    x_scales: np.ndarray | None
    y_mean: float
    x_squares: float
    errors: dict[str, np.ndarray]
    """Mean squared errors from 0 components on: "train", and with validation "CV" and "adjCV"."""

    nobs = property(lambda self: len(self.design.predictors))
    ncomp = property(lambda self: self.components.y_loadings.shape[1])
    rank = property(lambda self: int(np.count_nonzero(self.components.score_squares)))
    loadings = property(lambda self: self._by_predictor(self.components.loadings))
    projection = property(lambda self: self._by_predictor(self.components.projection))
    y_loadings = property(lambda self: pd.Series(self.components.y_loadings[0], self._names()))
    scores = property(lambda self: self.scores_of(slice(None)))

    @property
    def loading_weights(self) -> pd.DataFrame | None:
        return self._by_predictor(self.components.weights) if self.method == "pls" else None

    @property
    def explvar(self) -> pd.Series:
        """The percentage of the predictors' variance that each component explains."""
        squares = self.components.score_squares[0] * (self.components.loadings[0] ** 2).sum(axis=1)
        return pd.Series(100 * squares / self.x_squares, pd.RangeIndex(1, self.ncomp + 1))

    @property
    def y_explained(self) -> pd.Series:
        """The cumulative percentage of the response's variance explained, on the rows fitted."""
        train = self.errors["train"]
        return pd.Series(100 * (1 - train[1:] / train[0]), pd.RangeIndex(1, self.ncomp + 1))

    @property
    def best_ncomp(self) -> int:
        """The number of components with the least cross-validated error; all of them without validation."""
        most = max(self.rank, 1)
        return int(self.errors["CV"][1 : most + 1].argmin()) + 1 if "CV" in self.errors else most

    def coef(self, ncomp: int | None = None, *, intercept: bool = True, original: bool = False) -> pd.Series:
        """As R gives them: per standard deviation if scaled. `original` gives the predictors' own units."""
        intercepts, slopes = self._regressions()
        k = self._position(ncomp)
        values = slopes[k] if original or self.x_scales is None else slopes[k] * self.x_scales
        terms = ["(Intercept)", *self.design.predictor_names]
        return pd.Series(np.append(intercepts[k], values), terms).iloc[0 if intercept else 1 :]

    def tidy(self, ncomp: int | None = None) -> pd.DataFrame:
        return tidy_estimates(self.coef(ncomp))

    def glance(self) -> pd.Series:
        values = {
            "ncomp": self.ncomp,
            "x_explained": self.explvar.sum(),
            "y_explained": self.y_explained.iloc[-1],
            "best_ncomp": self.best_ncomp,
            "cv_rmsep": np.sqrt(self.errors["CV"][self.best_ncomp]) if "CV" in self.errors else np.nan,
            "nobs": self.nobs,
        }
        return pd.Series(values, dtype=float)

    def msep(self) -> pd.DataFrame:
        return pd.DataFrame({name: self.errors[name] for name in self._estimates()})

    def rmsep(self) -> pd.DataFrame:
        return self.msep() ** 0.5

    def r2(self) -> pd.DataFrame:
        total = self.errors["train"][0]
        return pd.DataFrame(
            {name: 1 - self.errors[name] / total for name in ("CV", "train") if name in self.errors}
        )

    def predict(self, newdata: Any = None, type: str = "response", ncomp: int | None = None) -> pd.Series:
        one_of("type", type, ("response", "link"))
        x, _, index = new_predictors(self.design, newdata)
        (intercepts, slopes), k = self._regressions(), self._position(ncomp)
        return pd.Series(x @ slopes[k] + intercepts[k], index)

    def fitted(self, ncomp: int | None = None) -> pd.Series:
        return self.predict(ncomp=ncomp)

    def residuals(self, ncomp: int | None = None) -> pd.Series:
        assert self.design.response is not None
        return self.design.response.values.ravel() - self.fitted(ncomp)

    def predict_all(self, newdata: Any = None) -> np.ndarray:
        """One column for each number of components, from 1."""
        intercepts, slopes = self._regressions()
        predicted = new_predictors(self.design, newdata)[0] @ slopes.T
        predicted += intercepts
        return predicted

    def scores_of(self, rows: Any) -> pd.DataFrame:
        """The scores of some of the rows fitted, given by position."""
        projection = (self.components.projection[0] / self._scales()).T
        scores = projected(self.design.predictors[rows], self.x_means, projection)
        return pd.DataFrame(scores, self.design.index[rows], self._names(), copy=False)

    def summary(self) -> Printed:
        assert self.design.response is not None
        counts = [f"{k + 1} comps" for k in range(self.ncomp)]
        lines = [
            f"Data: \tX dimension: {self.nobs} {len(self.x_means)} ",
            f"\tY dimension: {self.nobs} 1",
            f"Fit method: {'kernelpls' if self.method == 'pls' else 'svdpc'}",
            f"Number of components considered: {self.ncomp}",
        ]
        if self.nsegments:
            kind = "leave-one-out" if self.nsegments == self.nobs else "random"
            rmsep = np.sqrt([self.errors["CV"], self.errors["adjCV"]])
            lines += ["", "VALIDATION: RMSEP", f"Cross-validated using {self.nsegments} {kind} segments."]
            lines += [*number_matrix_lines(["CV", "adjCV"], ["(Intercept)", *counts], rmsep.T, 4, gap=2), ""]
        shares = np.column_stack([self.explvar.cumsum(), self.y_explained])
        table = number_matrix_lines(["X", self.design.response.label], counts, shares, 4, gap=2)
        if self.design.dropped:
            table.append(f"({self.design.dropped} observations deleted due to missingness)")
        return Printed.of_lines([*lines, "TRAINING: % variance explained", *table])

    def _estimates(self) -> tuple[str, ...]:
        return ("CV", "adjCV") if self.nsegments else ("train",)

    def _scales(self) -> Any:
        return 1.0 if self.x_scales is None else self.x_scales

    def _regressions(self) -> tuple[np.ndarray, np.ndarray]:
        slopes = self.components.slopes[0] / self._scales()
        return self.y_mean - slopes @ self.x_means, slopes

    def _position(self, ncomp: int | None) -> int:
        return (self.ncomp if ncomp is None else whole_number("ncomp", ncomp, 1, self.ncomp)) - 1

    def _names(self) -> list[str]:
        return [f"Comp {k + 1}" for k in range(self.ncomp)]

    def _by_predictor(self, stack: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(stack[0].T, list(self.design.predictor_names), self._names())
