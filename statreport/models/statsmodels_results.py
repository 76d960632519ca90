"""Our fits as statsmodels' own models and results. The models differ only in taking R's rank and solution."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from statsmodels.genmod.generalized_linear_model import GLM, GLMResults, GLMResultsWrapper
from statsmodels.regression.linear_model import (
    OLS,
    WLS,
    OLSResults,
    RegressionResults,
    RegressionResultsWrapper,
)

if TYPE_CHECKING:
    from statreport.formula.spec import DesignSpec
    from statreport.models.glm import Glm
    from statreport.models.lm import Lm
    from statreport.models.regression import Regression


class FullRankGLM(GLM):
    def initialize(self) -> None:
        """Aliased columns are gone, and statsmodels' SVD would take badly scaled ones for more of them."""
        self.wnobs, rank = self.exog.shape
        self.df_model, self.df_resid = rank - 1, self.wnobs - rank


class _WithOffset:
    """statsmodels' linear models take no offset, so they are given the response less it."""

    shift: np.ndarray | float = 0.0

    def predict(self, params: np.ndarray, exog: Any = None, offset: Any = None) -> np.ndarray:
        if offset is None:
            offset = self.shift if exog is None else 0.0
        return super().predict(params, exog) + np.asarray(offset)  # type: ignore[misc]


class OffsetOLS(_WithOffset, OLS):
    pass


class OffsetWLS(_WithOffset, WLS):
    pass


class _FromVariables:
    """As after statsmodels' formula API, new data may be a table of the formula's variables."""

    spec: DesignSpec
    estimable: np.ndarray
    model: Any

    def _coded(self, exog: Any, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        names = self.model.exog_names
        if not isinstance(exog, pd.DataFrame | dict) or list(exog) == names:
            return exog, options
        rows = self.spec.new_rows(exog, offset=options.get("offset"))
        coded = pd.DataFrame(rows.x[:, self.estimable], rows.index, names)
        return coded, options if rows.offset is None else options | {"offset": rows.offset}

    def predict(self, exog: Any = None, *others: Any, **options: Any) -> Any:
        exog, options = self._coded(exog, options)
        return super().predict(exog, *others, **options)  # type: ignore[misc]

    def get_prediction(self, exog: Any = None, *others: Any, **options: Any) -> Any:
        exog, options = self._coded(exog, options)
        if isinstance(self.model, _WithOffset) and "offset" in options:
            options = {"pred_kwds": {"offset": options.pop("offset")}} | options
        return super().get_prediction(exog, *others, **options)  # type: ignore[misc]


class FormulaOLSResults(_FromVariables, OLSResults):
    pass


class FormulaWLSResults(_FromVariables, RegressionResults):
    def get_influence(self) -> Any:
        """statsmodels has none for weighted fits. R's is that of the rows times their weights' roots."""
        model = self.model
        x = pd.DataFrame(model.wexog, model.data.row_labels, model.exog_names)
        return OLS(pd.Series(model.wendog, x.index), x).fit().get_influence()


class FormulaGLMResults(_FromVariables, GLMResults):
    pass


def linear_results(fit: Lm) -> Any:
    rows = _rows(fit)
    offset = fit.design.offset
    y, x = _tables(fit, fit.y if offset is None else fit.y - offset)
    plain, weighted = (OLS, WLS) if offset is None else (OffsetOLS, OffsetWLS)
    if fit.prior_weights is None:
        model = plain(y, x, hasconst=fit.design.intercept)
    else:
        model = weighted(y, x, weights=fit.prior_weights[rows], hasconst=fit.design.intercept)
    if offset is not None:
        model.shift = offset[rows]
    inverse = fit.solution.whitener[fit.solution.kept]
    model.rank, model.normalized_cov_params = fit.rank, inverse @ inverse.T
    model.wexog_singular_values = np.linalg.svd(fit.solution.triangle, compute_uv=False)
    # Its robust covariances and influence measures read this.
    model.pinv_wexog = inverse @ (model.wexog @ inverse).T
    kind = FormulaOLSResults if fit.prior_weights is None else FormulaWLSResults
    results = kind(model, fit.beta[fit.solution.kept], model.normalized_cov_params)
    results.spec, results.estimable = fit.design.spec, fit.estimable
    return RegressionResultsWrapper(results)


def glm_results(fit: Glm) -> Any:
    rows, kept = _rows(fit), fit.solution.kept
    weights, offset = (None if v is None else v[rows] for v in (fit.prior_weights, fit.design.offset))
    family = fit.problem.family
    model = FullRankGLM(
        *_tables(fit, fit.y), family, offset, var_weights=weights, hasconst=fit.design.intercept
    )
    assert fit.root_weights is not None
    model.mu, model.weights, model.scale = fit.mu[rows], fit.root_weights[rows] ** 2, fit.dispersion
    model.scaletype = "X2" if family.estimates_dispersion else None
    covariance = fit.solution.unscaled_covariance[np.ix_(kept, kept)]
    results = FormulaGLMResults(
        model, fit.beta[kept], covariance, fit.dispersion, use_t=family.estimates_dispersion
    )
    results.spec, results.estimable = fit.design.spec, fit.estimable
    results.method, results.converged = "IRLS", fit.converged
    results.mle_settings, results.fit_history = {"optimizer": "IRLS"}, {"iteration": fit.iterations}
    results._cache.update(llf=fit.log_lik(), aic=fit.aic(), null_deviance=fit.null_deviance)
    return GLMResultsWrapper(results)


def _rows(fit: Regression) -> slice | np.ndarray:
    return slice(None) if fit.nobs == len(fit.y) else np.flatnonzero(fit.outcome.weights)  # type: ignore[arg-type]


def _tables(fit: Regression, y: np.ndarray) -> tuple[pd.Series, pd.DataFrame]:
    design, rows = fit.design, _rows(fit)
    x = pd.DataFrame(design.x, design.index, design.columns, copy=False).iloc[rows]
    return pd.Series(y[rows], x.index, name=design.spec.response_label), x.iloc[:, fit.estimable]
