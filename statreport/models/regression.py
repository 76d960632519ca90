"""What lm, glm and glm_nb have in common."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd

from statreport.models import collinearity, influence, prediction
from statreport.models.base import Model, tidy_table
from statreport.models.least_squares import Solution
from statreport.models.predictors import match_arg, one_of
from statreport.models.responses import Outcome, modelled
from statreport.models.sandwich import is_classical, robust_covariance
from statreport.rbase.distributions import two_sided_p, two_sided_quantile

if TYPE_CHECKING:
    from statreport.formula.design import Design
    from statreport.models.anova_table import Anova

RESIDUAL_TYPES = ("deviance", "pearson", "working", "response")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Regression(Model):
    """Wherever `vcov` is taken it is "HC0" to "HC3", clusters as in "~firm + year", or their labels."""

    design: Design
    warnings: tuple[str, ...]
    outcome: Outcome
    solution: Solution
    """Of the weighted least squares that the standard errors come from."""
    root_weights: np.ndarray | None
    beta: np.ndarray
    """The coefficients, with 0 for the aliased."""
    linear_predictor: np.ndarray
    mu: np.ndarray
    deviance: float
    family: str = "gaussian"
    link: str = "identity"
    is_glm: ClassVar[bool] = False
    converged: bool = True
    separated: bool = False
    """Whether some estimate runs off to infinity, which R does not always warn of."""
    path: pd.DataFrame | None = None
    """The steps that `step` took to this model."""
    _covariances: dict[str, np.ndarray] = field(default_factory=dict, init=False)

    @property
    @abstractmethod
    def dispersion(self) -> float: ...

    @property
    @abstractmethod
    def parameters(self) -> int:
        """How many the AIC counts."""

    @abstractmethod
    def test_df(self, vcov: Any = None) -> float:
        """The degrees of freedom of the t tests; infinite for z tests."""

    @abstractmethod
    def log_lik(self) -> float: ...

    @abstractmethod
    def residual_values(self, type: str) -> np.ndarray: ...

    @abstractmethod
    def refitter(self) -> Callable[[Design], Self]:
        """Fits this model to another design of the same rows, as R's `update` would. It holds no design."""

    @abstractmethod
    def submodels(self, design: Design, column_sets: Iterable[np.ndarray]) -> list[tuple[float, int]]:
        """The deviance and rank of this model on each set of the design's columns."""

    @abstractmethod
    def anova(self, test: str | bool | None = None) -> Anova: ...

    def inverse_link(self, eta: np.ndarray, slope: bool = False) -> np.ndarray:
        """The means, or their slopes."""
        return np.ones(len(eta)) if slope else eta

    @property
    def y(self) -> np.ndarray:
        return self.outcome.y

    @property
    def prior_weights(self) -> np.ndarray | None:
        return self.outcome.weights

    @cached_property
    def nobs(self) -> int:
        return len(self.y) if self.prior_weights is None else int(np.count_nonzero(self.prior_weights))

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @cached_property
    def estimable(self) -> np.ndarray:
        return np.bincount(self.solution.kept, minlength=len(self.beta)) > 0

    @property
    def aliased(self) -> tuple[str, ...]:
        return tuple(name for name, kept in zip(self.design.columns, self.estimable, strict=True) if not kept)

    def observed(self, response: np.ndarray) -> np.ndarray:
        """The response of new rows, coded as it is modelled."""
        return modelled(response, self.design.response.kind if self.design.response else "numeric")

    def coef(self) -> pd.Series:
        return pd.Series(np.where(self.estimable, self.beta, np.nan), self._terms(), name="estimate")

    def fitted(self) -> pd.Series:
        return self._by_row(self.mu, "fitted")

    def residuals(self, type: str | None = None) -> Any:
        """R's default is "deviance" for glm and "working" for lm. "partial" gives a column for each term."""
        type = match_arg("type", type or "working", (*RESIDUAL_TYPES, "partial"))
        if type == "partial":
            return self.predict(type="terms").add(self.residual_values("working"), axis=0)
        return self._by_row(self.residual_values(type), "residual")

    def aic(self) -> float:
        return 2 * self.parameters - 2 * self.log_lik()

    def bic(self) -> float:
        return math.log(self.nobs) * self.parameters - 2 * self.log_lik()

    def pearson_dispersion(self) -> float:
        """Pearson's chi-squared over the residual degrees of freedom: about 1 where a Poisson model holds."""
        residuals = self.residual_values("pearson")
        return float(residuals @ residuals) / self.df_residual if self.df_residual else math.nan

    def _covariance(self, vcov: Any) -> np.ndarray:
        if is_classical(vcov):
            return self.dispersion * self.solution.unscaled_covariance
        if not isinstance(vcov, str):
            return robust_covariance(self, vcov)
        if vcov not in self._covariances:
            self._covariances[vcov] = robust_covariance(self, vcov)
        return self._covariances[vcov]

    def vcov(self, vcov: Any = None) -> pd.DataFrame:
        known = np.outer(self.estimable, self.estimable)
        return pd.DataFrame(np.where(known, self._covariance(vcov), np.nan), self._terms(), self._terms())

    @np.errstate(divide="ignore", invalid="ignore")
    def tests(self, vcov: Any = None) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Estimates, standard errors, statistics and p-values, NaN where aliased."""
        estimates = np.where(self.estimable, self.beta, np.nan)
        errors = np.where(self.estimable, np.sqrt(self._covariance(vcov).diagonal()), np.nan)
        statistics = estimates / errors
        return estimates, errors, statistics, two_sided_p(statistics, self.test_df(vcov))

    def tidy(
        self,
        vcov: Any = None,
        *,
        conf_int: bool = False,
        conf_level: float = 0.95,
        exponentiate: bool = False,
    ) -> pd.DataFrame:
        """As in broom, `exponentiate` changes the estimates and bounds and leaves the errors."""
        estimates, *others = self.tests(vcov)
        table = tidy_table(self.design.columns, _ratios(estimates) if exponentiate else estimates, *others)
        if conf_int:
            bounds = self.confint(conf_level, vcov=vcov, exponentiate=exponentiate)
            table[list(bounds)] = bounds.to_numpy()
        return table

    def confint(
        self,
        level: float = 0.95,
        *,
        parm: str | Iterable[str] | None = None,
        vcov: Any = None,
        exponentiate: bool = False,
    ) -> pd.DataFrame:
        """R's `confint`, which profiles a glm; with `vcov`, lmtest's `coefci`. `parm` names the terms."""
        wanted = [parm] if isinstance(parm, str) else () if parm is None else parm
        names = [one_of("parm", name, self.design.columns) for name in wanted]
        bounds = self._bounds(prediction.checked_level(level), vcov)
        table = pd.DataFrame(
            _ratios(bounds) if exponentiate else bounds, self._terms(), ["conf_low", "conf_high"]
        )
        return table if parm is None else table.loc[names]

    def _bounds(self, level: float, vcov: Any) -> np.ndarray:
        estimates, errors, *_ = self.tests(vcov)
        return estimates[:, None] + np.outer(errors * two_sided_quantile(level, self.test_df(vcov)), [-1, 1])

    def predict(
        self,
        newdata: Any = None,
        type: str | None = None,
        *,
        se_fit: bool = False,
        interval: str | None = None,
        level: float = 0.95,
        weights: Any = None,
        offset: Any = None,
    ) -> pd.Series | pd.DataFrame:
        """A Series, or with `se_fit` or `interval` a DataFrame of fit, lwr, upr and se_fit.

        The type "terms" gives each term's share of the linear predictor, and the rest in attrs["constant"].
        `weights` are the new rows', for a prediction interval. `offset` replaces one that was given as an array.
        """
        return prediction.predict(self, newdata, type or "link", se_fit, interval, level, weights, offset)

    @cached_property
    def leverage(self) -> np.ndarray:
        return influence.leverage(self)

    def hatvalues(self) -> pd.Series:
        return self._by_row(influence.where_weighted(self, self.leverage), "leverage")

    def rstandard(self, type: str = "deviance") -> pd.Series:
        return self._by_row(
            influence.standardised(self, match_arg("type", type, RESIDUAL_TYPES[:2])), "std_residual"
        )

    def cooks_distance(self) -> pd.Series:
        return self._by_row(
            influence.cooks_distance(self, influence.standardised(self, "pearson")), "cooks_distance"
        )

    def diagnostics(self) -> pd.DataFrame:
        """What the four panels of R's `plot(fit)` show."""
        return influence.panels(self)

    def qq_quantiles(self) -> pd.Series:
        """Where each row lies along the horizontal axis of the Q-Q panel."""
        return self._by_row(influence.qq_quantiles(self), "quantile")

    def vif(self) -> pd.DataFrame:
        """Generalised variance inflation factors by term, as car gives them."""
        return collinearity.vif(self)

    def condition_number(self, scaled: bool = False) -> float:
        """R's `kappa(fit, exact = TRUE)`; if `scaled`, of columns scaled to unit length, as Belsley advises."""
        return collinearity.condition_number(self, scaled)

    def _terms(self) -> pd.Index:
        return pd.Index(self.design.columns, name="term", dtype=str)

    def _by_row(self, values: np.ndarray, name: str) -> pd.Series:
        return pd.Series(values, self.design.index, name=name, copy=True)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "statsmodels"}


@np.errstate(over="ignore")
def _ratios(logs: np.ndarray) -> np.ndarray:
    return np.exp(logs)
