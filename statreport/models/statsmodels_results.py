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
    kind = OLSResults if fit.prior_weights is None else RegressionResults
    return RegressionResultsWrapper(kind(model, fit.beta[fit.solution.kept], model.normalized_cov_params))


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
    results = GLMResults(model, fit.beta[kept], covariance, fit.dispersion, use_t=family.estimates_dispersion)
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
