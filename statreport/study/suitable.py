"""The models and checks that suit a first study."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula.deparse import deparse_name
from statreport.formula.design import build_design
from statreport.study.screening import Kind

Keys = dict[str, object]

_ROWS_FOR_CV = 10
_CASES_A_COEFFICIENT = 2
"""With fewer of the rarer outcome, logistic regression all but surely separates."""
_PROFILE_WORK = 1e8
"""Rows times coefficients cubed. Profile intervals take a few seconds at this size."""
_OVERDISPERSED = 2
RARE = 5


@dataclass(frozen=True)
class Shape:
    """Of the rows that the models will be fitted to."""

    kind: Kind
    rows: int
    width: int
    """Coefficients, without the intercept."""
    measured: int
    """Those that are not dummy variables."""
    rarer: int
    """Rows with the rarer outcome of a binary response; otherwise all rows."""

    @property
    def tunable(self) -> bool:
        return self.width > 1 and self.rows >= _ROWS_FOR_CV and self.rarer >= 8

    @property
    def estimable(self) -> bool:
        """Whether a model without a penalty can be fitted."""
        sparse = self.kind == "binary" and self.tunable and self.rarer < _CASES_A_COEFFICIENT * self.width
        return self.width + 1 < self.rows and not sparse

    @property
    def quick_to_profile(self) -> bool:
        return self.rows * self.width**3 <= _PROFILE_WORK


def suitable_models(shape: Shape, training: pd.DataFrame, response: str) -> dict[str, Keys]:
    family: Keys = {}
    if shape.kind != "continuous":
        family["family"] = "binomial" if shape.kind == "binary" else "poisson"
    models: dict[str, Keys] = {}
    if shape.estimable:
        if shape.kind != "binary":
            models["linear"] = {"method": "lm"}
        if family:
            models["logistic" if shape.kind == "binary" else "poisson"] = {"method": "glm", **family}
        if shape.kind == "count" and _overdispersed(training, response):
            models["negative_binomial"] = {"method": "glm.nb"}
    if shape.tunable:
        folds: Keys = {"nfolds": max(3, shape.rows // 3)} if shape.rows < 30 else {}
        models |= {method: {"method": method, **family, **folds} for method in ("ridge", "lasso")}
        # Components of dummy variables reflect little but the sizes of the groups.
        measured = shape.measured >= max(4, math.ceil(shape.width / 2))
        if shape.kind != "binary" and measured and _varies_in_every_fold(training.drop(columns=response)):
            models |= {method: {"method": method, **folds} for method in ("pls", "pcr")}
    if not models:
        raise InputError(
            f"there are too few rows ({shape.rows}) or cases for {shape.width:,} coefficients, even to "
            "cross-validate a penalised model. Leave columns out with --drop COLUMN"
        )
    return models


def _varies_in_every_fold(predictors: pd.DataFrame) -> bool:
    """R cannot scale a column that is constant without one fold, as the dummy of a rare level soon is."""
    for _, values in predictors.items():
        if isinstance(values.dtype, pd.CategoricalDtype):
            unusual = values.value_counts().loc[lambda rows: rows > 0].min()
        else:
            column = values.to_numpy(float)
            # A value that nearly every row has is the median of the first few.
            unusual = np.count_nonzero(column != np.median(column[: 2 * RARE + 1]))
        if unusual < RARE:
            return False
    return True


def _overdispersed(training: pd.DataFrame, response: str) -> bool:
    from statreport.models.glm import fit_glm

    try:
        fit = fit_glm(build_design(f"{deparse_name(response)} ~ .", training), "poisson")
    except InputError:
        return False
    return bool(fit.glance()["deviance"] > _OVERDISPERSED * fit.df_residual > 0)
