"""statsmodels' families with R's names, starting means, valid ranges and likelihoods."""

import math
from typing import Any

import numpy as np
from scipy import special

from statreport.models.family_text import FamilyName
from statreport.models.links import make_link
from statreport.models.responses import BINOMIAL
from statreport.models.statsmodels_families import families
from statreport.rbase.formats import EPSILON, format_number, round_to

# R keeps no more warnings than this from one call.
_MOST_WARNINGS = 50


class Family(families.Family):
    """What R's families add to statsmodels'. A quasi family is its parent under another name."""

    lowest, highest = 0.0, math.inf
    """The mean lies strictly between these."""
    has_dispersion = True

    def __init__(self, named: FamilyName, **options: Any) -> None:
        super().__init__(link=make_link(named.link, named.power), check_link=False, **options)
        self.named, self.name = named, named.name
        self.quasi = named.name.startswith("quasi")
        self.estimates_dispersion = self.has_dispersion or self.quasi
        # statsmodels would warn of links that R takes in silence.
        self.safe_links = [type(self.link)]

    @property
    def title(self) -> str:
        return self.name

    def _clean(self, ratio: np.ndarray) -> np.ndarray:
        """0 log 0 is 0. A negative ratio must give NaN, so that the step is halved."""
        return ratio if ratio.min() > 0 else np.where(abs(ratio) > 0, ratio, 1.0)

    def slope(self, eta: np.ndarray, mu: np.ndarray) -> np.ndarray:
        """Of the mean against the linear predictor."""
        return mu if self.named.link == "log" else self.link.inverse_deriv(eta)

    def start(self, y: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
        return y + 0.1 * (y == 0) if self.quasi else y

    def in_domain(self, eta: np.ndarray) -> bool:
        power = getattr(self.link, "power", 1)
        return power == 1 or bool(np.isfinite(eta).all() and (eta.all() if power == -1 else eta.min() > 0))

    def in_range(self, mu: np.ndarray) -> bool:
        return bool(mu.min() > self.lowest and mu.max() < self.highest)

    def total_deviance(self, y: np.ndarray, mu: np.ndarray, weights: np.ndarray | float) -> float:
        parts = self._resid_dev(y, mu)
        return float((parts if isinstance(weights, float) else parts * weights).sum())

    def log_lik(
        self, y: np.ndarray, mu: np.ndarray, weights: np.ndarray, trials: np.ndarray | None, deviance: float
    ) -> float:
        """At the dispersion that R's AIC takes: the mean deviance."""
        scale = deviance / weights.sum() if self.has_dispersion else 1.0
        return float(self.loglike(y, mu, freq_weights=weights, scale=scale))

    def complaints(self, y: np.ndarray, mu: np.ndarray) -> list[str]:
        """R's warnings on a finished fit."""
        return []

    def of_deviance(self, deviance: float) -> list[str]:
        """R warns of the logarithm of a negative number, except in the binomial families' deviance."""
        return ["NaNs produced"] if math.isnan(deviance) and self.name not in BINOMIAL else []


class Gaussian(Family, families.Gaussian):
    def start(self, y: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
        return y

    def in_range(self, mu: np.ndarray) -> bool:
        return True

    def log_lik(
        self, y: np.ndarray, mu: np.ndarray, weights: np.ndarray, trials: np.ndarray | None, deviance: float
    ) -> float:
        return float(np.log(weights).sum() - len(y) * (np.log(2 * np.pi * deviance / len(y)) + 1)) / 2


class _Bernoulli(families.varfuncs.Binomial):
    def __call__(self, mu: np.ndarray) -> np.ndarray:
        """The links already keep the means off 0 and 1."""
        return mu * (1 - mu)


class Binomial(Family, families.Binomial):
    highest = 1.0
    has_dispersion = False

    def __init__(self, named: FamilyName) -> None:
        super().__init__(named)
        self.variance = _Bernoulli()

    def _resid_dev(self, endog: np.ndarray, mu: np.ndarray) -> np.ndarray:
        # statsmodels adds 1e-20 to the means, which shows in separated data.
        failures = 1 - endog
        if not np.count_nonzero(endog * failures):
            return 2 * np.log(1 / (endog * mu + failures * (1 - mu)))
        return 2 * (
            endog * np.log(self._clean(endog / mu)) + failures * np.log(self._clean(failures / (1 - mu)))
        )

    def start(self, y: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
        return np.clip(y, 0.001, 0.999) if self.name == "quasi" else (weights * y + 0.5) / (weights + 1)

    def log_lik(
        self, y: np.ndarray, mu: np.ndarray, weights: np.ndarray, trials: np.ndarray | None, deviance: float
    ) -> float:
        if trials is None and (weights == 1).all() and not (y * (1 - y)).any():
            return -deviance / 2
        totals = trials if trials is not None and trials.max() > 1 else weights
        n, k = np.round(totals), np.round(totals * y)
        ways = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
        density = ways + special.xlogy(k, mu) + special.xlog1py(n - k, -mu)
        return float(np.sum(weights / self._clean(totals) * density))

    def complaints(self, y: np.ndarray, mu: np.ndarray) -> list[str]:
        at_edge = not self.quasi and (mu.min() < 10 * EPSILON or mu.max() > 1 - 10 * EPSILON)
        return ["glm.fit: fitted probabilities numerically 0 or 1 occurred"] if at_edge else []


class _Mean(families.varfuncs.Power):
    def __call__(self, mu: np.ndarray) -> np.ndarray:
        return mu


class Poisson(Family, families.Poisson):
    has_dispersion = False

    def __init__(self, named: FamilyName) -> None:
        super().__init__(named)
        self.variance = _Mean()

    def start(self, y: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
        return super().start(y, weights) if self.name == "quasi" else y + 0.1

    def log_lik(
        self, y: np.ndarray, mu: np.ndarray, weights: np.ndarray, trials: np.ndarray | None, deviance: float
    ) -> float:
        if (fractional := _fractional(y)).any():
            return -math.inf if weights[fractional].all() else math.nan
        return super().log_lik(y, mu, weights, trials, deviance)

    def complaints(self, y: np.ndarray, mu: np.ndarray) -> list[str]:
        if self.quasi:
            return []
        at_edge = ["glm.fit: fitted rates numerically 0 occurred"] if mu.min() < 10 * EPSILON else []
        return at_edge + self.fractional_counts(y)

    @staticmethod
    def fractional_counts(y: np.ndarray) -> list[str]:
        return [f"non-integer x = {value:f}" for value in y[_fractional(y)][:_MOST_WARNINGS]]


def _fractional(y: np.ndarray) -> np.ndarray:
    return abs(y - np.round(y)) > 1e-9 * np.maximum(1, y)


class Gamma(Family, families.Gamma):
    def _resid_dev(self, endog: np.ndarray, mu: np.ndarray) -> np.ndarray:
        parts = -2 * (np.log(self._clean(endog) / mu) - (endog - mu) / mu)
        return np.maximum(parts, 0) if self.quasi else parts


class _Cube(families.varfuncs.Power):
    def __call__(self, mu: np.ndarray) -> np.ndarray:
        """statsmodels drops the sign, and would carry on with negative means where R stops."""
        return mu * mu * mu


class InverseGaussian(Family, families.InverseGaussian):
    def __init__(self, named: FamilyName) -> None:
        super().__init__(named)
        self.variance = _Cube(power=3)

    def in_range(self, mu: np.ndarray) -> bool:
        return not self.quasi or super().in_range(mu)


class NegativeBinomial(Family, families.NegativeBinomial):
    has_dispersion = False

    def __init__(self, link: str, theta: float) -> None:
        super().__init__(FamilyName("negative.binomial", link), alpha=1 / theta)
        self.theta = theta

    @property
    def title(self) -> str:
        return f"Negative Binomial({format_number(round_to(self.theta, 4))})"

    def _resid_dev(self, endog: np.ndarray, mu: np.ndarray) -> np.ndarray:
        # R counts a response between 0 and 1 as 1 in the first term.
        shifted = endog + self.theta
        return 2 * (endog * np.log(np.maximum(1, endog) / mu) - shifted * np.log(shifted / (mu + self.theta)))

    def start(self, y: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
        return y + (y == 0) / 6


_BY_NAME: dict[str, type[Family]] = {
    **dict.fromkeys(("gaussian", "constant"), Gaussian),
    **dict.fromkeys(("binomial", "quasibinomial", "mu(1-mu)"), Binomial),
    **dict.fromkeys(("poisson", "quasipoisson", "mu"), Poisson),
    **dict.fromkeys(("Gamma", "mu^2"), Gamma),
    **dict.fromkeys(("inverse.gaussian", "mu^3"), InverseGaussian),
}


def make_family(named: FamilyName) -> Family:
    return _BY_NAME[named.variance or named.name](named)
