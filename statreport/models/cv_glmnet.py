"""The elastic net with its penalty chosen by cross-validation: R's `cv.glmnet`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.models.base import Model, warned
from statreport.models.cv_error import cv_error
from statreport.models.elastic_net import trace_paths
from statreport.models.glmnet import Glmnet
from statreport.models.glmnet_input import checked_request
from statreport.models.predictors import check_options, design_of, finite_numbers, one_of, whole_number
from statreport.rbase.coefmat import Column, coefmat_lines
from statreport.rbase.printed import Printed
from statreport.rbase.random import RandomState

if TYPE_CHECKING:
    from statreport.formula.design import Design

_NAMES = {
    "mse": "Mean-Squared Error",
    "mae": "Mean Absolute Error",
    "class": "Misclassification Error",
    "auc": "AUC",
}
_DEVIANCE_NAMES = {
    "gaussian": "Mean-squared Error",
    "binomial": "Binomial Deviance",
    "poisson": "Poisson Deviance",
}
# The first of each is the default.
_MEASURES = {
    "gaussian": ("mse", "deviance", "mae"),
    "binomial": ("deviance", "class", "auc", "mse", "mae"),
    "poisson": ("deviance", "mse", "mae"),
}


@dataclass(frozen=True, eq=False, repr=False)
class CvGlmnet(Model):
    design: Design
    warnings: tuple[str, ...]
    glmnet_fit: Glmnet
    type_measure: str
    foldid: np.ndarray
    lambdas: np.ndarray
    nzero: np.ndarray
    cvm: np.ndarray
    cvsd: np.ndarray
    index_min: int
    index_1se: int

    family = property(lambda self: self.glmnet_fit.family)
    link = property(lambda self: self.glmnet_fit.link)
    alpha = property(lambda self: self.glmnet_fit.alpha)
    nobs = property(lambda self: len(self.foldid))
    nfolds = property(lambda self: int(self.foldid.max()))
    cvup = property(lambda self: self.cvm + self.cvsd)
    cvlo = property(lambda self: self.cvm - self.cvsd)
    lambda_min = property(lambda self: float(self.lambdas[self.index_min]))
    lambda_1se = property(lambda self: float(self.lambdas[self.index_1se]))
    measure_name = property(lambda self: _NAMES.get(self.type_measure) or _DEVIANCE_NAMES[self.family])

    def coef(self, s: Any = "lambda.1se") -> Any:
        """At "lambda.1se", "lambda.min", or any penalty."""
        return self.glmnet_fit.coef(self._penalty(s))

    def tidy(self, s: Any = "lambda.1se") -> pd.DataFrame:
        return self.glmnet_fit.tidy(self._penalty(s))

    def glance(self) -> pd.Series:
        curves = {"lambda": self.lambdas, "cvm": self.cvm, "nzero": self.nzero}
        chosen = {"min": self.index_min, "1se": self.index_1se}
        values = {f"{name}_{rule}": curve[k] for name, curve in curves.items() for rule, k in chosen.items()}
        return pd.Series(values | {"nfolds": self.nfolds, "nobs": self.nobs}, dtype=float)

    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        s: Any = "lambda.1se",
        newoffset: Any = None,
        *,
        newx: Any = None,
    ) -> Any:
        return self.glmnet_fit.predict(newdata, type, self._penalty(s), newoffset, newx=newx)

    def observed(self, values: np.ndarray) -> np.ndarray:
        return self.glmnet_fit.observed(values)

    def summary(self, s: Any = "lambda.1se") -> Printed:
        """R's `print(fit)`, then its `print(coef(fit, s))`."""
        return Printed(f"{self!r}\n{self.coef_text(s)}")

    def coef_text(self, s: Any = "lambda.1se") -> Printed:
        """R's `print(coef(fit, s))`."""
        return self.glmnet_fit.coef_text(
            self._penalty(s), s.replace("_", ".") if isinstance(s, str) else None
        )

    def __repr__(self) -> str:
        chosen = np.array([self.index_min, self.index_1se])
        values = {
            "Lambda": self.lambdas[chosen],
            "Index": chosen + 1,
            "Measure": self.cvm[chosen],
            "SE": self.cvsd[chosen],
            "Nonzero": self.nzero[chosen],
        }
        table = coefmat_lines(
            ["min", "1se"], [Column(name, "zapped", v.tolist()) for name, v in values.items()]
        )
        heading = [*self.glmnet_fit.call_lines("cv.glmnet"), f"Measure: {self.measure_name} ", ""]
        return str(Printed.of_lines([*heading, *table]))

    def _penalty(self, s: Any) -> Any:
        if not isinstance(s, str):
            return self.lambda_1se if s is None else s
        rule = one_of("s", s.replace("_", "."), ("lambda.1se", "lambda.min"))
        return self.lambda_min if rule == "lambda.min" else self.lambda_1se


def cv_glmnet(
    x: Any = None,
    y: Any = None,
    family: str = "gaussian",
    *,
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    foldid: Any = None,
    **options: Any,
) -> CvGlmnet:
    """R's `set.seed(seed); cv.glmnet(...)`, on a formula and its data or on a plain x and y.

    The options are nfolds, type_measure, seed (1 by default), and those of `glmnet`. With a formula,
    `foldid` has a value for each row of the data or for each row used.
    """
    check_options(options, fit_cv_glmnet, checked_request)
    source, table = formula or x, y if data is None else data
    design = design_of(source, table, subset=subset, weights=weights, offset=offset)
    if isinstance(source, str) and foldid is not None and np.size(foldid) == len(table):
        foldid = np.ravel(foldid)[design.rows]
    return warned(fit_cv_glmnet(design, family=family, foldid=foldid, **options))


def fit_cv_glmnet(
    design: Design,
    *,
    nfolds: int = 10,
    foldid: Any = None,
    type_measure: str | None = None,
    seed: int = 1,
    **options: Any,
) -> CvGlmnet:
    folds = _folds(len(design.predictors), nfolds, foldid, seed)
    request = checked_request(design, folds, **options)
    data, settings = request.data, request.settings
    if (settings.nlambda if settings.lambdas is None else len(settings.lambdas)) < 2:
        raise InputError("Need more than one value of lambda for cv.glmnet")
    rows_per_fold = len(folds) / folds.max()
    measure, notes = _measure(type_measure, settings.family, rows_per_fold)
    if rows_per_fold < 3:
        notes.append("Option grouped=FALSE enforced in cv.glmnet, since < 3 observations per fold")
    paths = trace_paths(data, settings)
    fit = Glmnet.of(design, request, paths[0])
    cvm, cvsd = cv_error(data, paths, settings.family, measure, rows_per_fold >= 3, design.weights)
    known = ~np.isnan(cvsd)
    if not known.any():
        raise InputError(f"type_measure: the {measure} is undefined on these folds. Give other folds.")
    cvm, cvsd = cvm[known], cvsd[known]
    loss = -cvm if measure == "auc" else cvm
    best = int(loss.argmin())
    simplest = int((loss <= loss[best] + cvsd[best]).argmax())
    warnings = dict.fromkeys([*fit.warnings, *(text for path in paths for text in path.warnings), *notes])
    return CvGlmnet(
        design,
        tuple(warnings),
        fit,
        measure,
        folds,
        fit.lambdas[known],
        fit.df[known],
        cvm,
        cvsd,
        best,
        simplest,
    )


def _folds(n: int, nfolds: int, foldid: Any, seed: int) -> np.ndarray:
    if foldid is None:
        folds = RandomState(seed).sample(n) % whole_number("nfolds", nfolds, 1, 2**31 - 1) + 1
    else:
        given = finite_numbers("foldid", foldid).ravel()
        labels = np.unique(given)
        if len(given) != n or (labels != np.arange(1, len(labels) + 1)).any():
            raise InputError(
                f"foldid: give each of the {n} rows its fold, numbered from 1 with no number left out"
            )
        folds = given.astype(np.int64)
    if folds.max() < 3:
        raise InputError(f"nfolds must be at least 3, and is {folds.max()}; nfolds=10 recommended")
    return folds


def _measure(asked: str | None, family: str, rows_per_fold: float) -> tuple[str, list[str]]:
    """The measure that R would use, and its warning where that is not the one asked for."""
    offered = _MEASURES[family]
    if asked in (None, "default"):
        return offered[0], []
    measure = one_of("type_measure", asked, _MEASURES["binomial"])
    if measure not in offered:
        return offered[0], [
            f"Only {', '.join(offered)} available as type.measure for {family.title()} models; "
            f"{offered[0]} used instead"
        ]
    if measure == "auc" and rows_per_fold < 10:
        return "deviance", [
            "Too few (< 10) observations per fold for type.measure='auc' in cv.lognet; changed to "
            "type.measure='deviance'. Alternatively, use smaller value for nfolds"
        ]
    return measure, []
