"""Ridge, LASSO and the elastic net along a path of penalties: R's `glmnet`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.models.base import Model, tidy_estimates, warned
from statreport.models.elastic_net import inverse_link, trace_paths
from statreport.models.glmnet_input import LINKS, Request, checked_request, modelled
from statreport.models.penalty_path import PenaltyPath
from statreport.models.predictors import check_options, design_of, finite_numbers, match_arg, new_predictors
from statreport.rbase.coefmat import Column, coefmat_lines
from statreport.rbase.formats import format_numbers, round_all, signif
from statreport.rbase.number_matrix import sparse_lines
from statreport.rbase.printed import Printed

if TYPE_CHECKING:
    from statreport.formula.design import Design


@dataclass(frozen=True, eq=False, repr=False)
class Glmnet(Model):
    design: Design
    warnings: tuple[str, ...]
    family: str
    alpha: float
    classes: dict[float, str]
    path: PenaltyPath

    @classmethod
    def of(cls, design: Design, request: Request, path: PenaltyPath) -> Glmnet:
        settings = request.settings
        warnings = request.warnings + path.warnings
        return cls(design, warnings, settings.family, settings.alpha, request.classes, path)

    link = property(lambda self: LINKS[self.family])
    nobs = property(lambda self: len(self.design.predictors))
    lambdas = property(lambda self: self.path.lambdas)
    intercepts = property(lambda self: self.path.intercepts)
    dev_ratio = property(lambda self: self.path.dev_ratio)
    null_deviance = property(lambda self: self.path.null_deviance)
    npasses = property(lambda self: self.path.npasses)
    predictor_sd = property(lambda self: self.path.predictor_sd)

    @property
    def df(self) -> np.ndarray:
        """The number of non-zero coefficients at each lambda."""
        return np.count_nonzero(self.path.slopes, axis=1)

    @cached_property
    def beta(self) -> pd.DataFrame:
        """Predictors by lambdas, in the predictors' own units."""
        slopes = self.path.all_slopes(self.path.slopes)
        return pd.DataFrame(
            slopes.T, list(self.design.predictor_names), [f"s{k}" for k in range(len(slopes))]
        )

    def coef(self, s: Any = None) -> Any:
        """At the penalty `s`, by default the smallest. Several penalties give a table, one column each."""
        lambdas, intercepts, slopes = self._at(s)
        terms, values = ["(Intercept)", *self.design.predictor_names], np.vstack([intercepts, slopes.T])
        return pd.DataFrame(values, terms, lambdas) if np.ndim(s) else pd.Series(values[:, 0], terms)

    def tidy(self, s: Any = None) -> pd.DataFrame:
        if np.ndim(s):
            raise InputError("s: tidy() takes one lambda. coef() takes several.")
        return tidy_estimates(self.coef(s))

    def glance(self) -> pd.Series:
        return pd.Series(
            {"null_deviance": self.null_deviance, "npasses": self.npasses, "nobs": self.nobs}, dtype=float
        )

    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        s: Any = None,
        newoffset: Any = None,
        *,
        newx: Any = None,
    ) -> Any:
        """`newx` is R's name for `newdata`."""
        type = match_arg("type", type, ("link", "response", "coefficients", *["class"] * bool(self.classes)))
        if type == "coefficients":
            return self.coef(s)
        x, offset, index = new_predictors(self.design, newdata if newx is None else newx, newoffset)
        if offset is None and self.design.offset is not None:
            raise InputError("No newoffset provided for prediction, yet offset used in fit of glmnet")
        lambdas, intercepts, slopes = self._at(s)
        values = x @ slopes.T + intercepts
        if offset is not None:
            values += offset[:, None]
        if type == "response":
            values = inverse_link(self.family, values)
        elif type == "class":
            values = np.array([*self.classes.values(), None])[np.where(np.isnan(values), 2, values > 0)]
        return pd.DataFrame(values, index, lambdas) if np.ndim(s) else pd.Series(values[:, 0], index)

    def observed(self, values: np.ndarray) -> np.ndarray:
        """A design's response, on the scale that `predict(type="response")` estimates."""
        return modelled(values, self.classes)

    def summary(self) -> Printed:
        """R's `print(fit)`."""
        columns = [
            Column("Df", "zapped", self.df.tolist()),
            Column("%Dev", "zapped", round_all(100 * self.dev_ratio, 2).tolist()),
            Column("Lambda", "zapped", [signif(value, 4) for value in self.lambdas]),
        ]
        table = coefmat_lines([str(k + 1) for k in range(len(self.lambdas))], columns, digits=5)
        return Printed.of_lines([*self.call_lines("glmnet"), *table])

    def coef_text(self, s: Any = None, heading: str | None = None) -> Printed:
        """R's `print(coef(fit, s))`, which without `s` shows the whole path."""
        table = self.coef(self.lambdas if s is None else np.ravel(s))
        if s is None:
            names = list(self.beta.columns)
        else:
            names = [heading] if heading else [f"s={text}" for text in format_numbers(table.columns)]
        cells = np.where(table == 0, np.array(None), table)
        if not len(self.path.columns):
            # Where no predictor ever enters, R stores the first one's zero all the same.
            cells[1] = 0.0
        return Printed.of_lines(sparse_lines(table.index, names, cells.T.tolist()))

    def call_lines(self, function: str) -> list[str]:
        arguments = f'{self.design.formula}, family = "{self.family}", alpha = {self.alpha:g}'
        return ["", f"Call:  {function}({' '.join(arguments.split())}) ", ""]

    def _at(self, s: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        lambdas = self.lambdas[-1:] if s is None else finite_numbers("s", s).ravel()
        intercepts, slopes = self.path.at(lambdas)
        return lambdas, intercepts, self.path.all_slopes(slopes)


def glmnet(
    x: Any = None,
    y: Any = None,
    family: str = "gaussian",
    *,
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    **options: Any,
) -> Glmnet:
    """R's `glmnet`, on a formula and its data or on a plain x and y.

    The options are alpha, lambdas, nlambda, lambda_min_ratio, penalty_factor, standardize, intercept,
    thresh and maxit, with R's meanings and defaults.
    """
    check_options(options, checked_request)
    design = design_of(
        formula or x, y if data is None else data, subset=subset, weights=weights, offset=offset
    )
    return warned(fit_glmnet(design, family=family, **options))


def fit_glmnet(design: Design, **options: Any) -> Glmnet:
    request = checked_request(design, None, **options)
    return Glmnet.of(design, request, trace_paths(request.data, request.settings)[0])
