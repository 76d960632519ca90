"""statsmodels' links, changed where R keeps a mean off the edge of its range or a slope above zero."""

import math

import numpy as np
from scipy import special

from statreport.models.statsmodels_families import links
from statreport.rbase.formats import EPSILON


class Logit(links.Logit):
    def inverse(self, z: np.ndarray) -> np.ndarray:
        odds = np.exp(np.minimum(z, 30))
        if np.count_nonzero(far := abs(z) > 30):
            odds = np.where(far, np.where(z < 0, EPSILON, 1 / EPSILON), odds)
        return odds / (1 + odds)

    def inverse_deriv(self, z: np.ndarray) -> np.ndarray:
        slopes = super().inverse_deriv(np.minimum(z, 30))
        return np.where(far, EPSILON, slopes) if np.count_nonzero(far := abs(z) > 30) else slopes


class Probit(links.Probit):
    _EDGE = -special.ndtri(EPSILON)

    def __call__(self, p: np.ndarray) -> np.ndarray:
        return special.ndtri(self._clean(p))

    def inverse(self, z: np.ndarray) -> np.ndarray:
        return special.ndtr(np.minimum(np.maximum(z, -self._EDGE), self._EDGE))

    def inverse_deriv(self, z: np.ndarray) -> np.ndarray:
        return np.maximum(np.exp(-0.5 * z * z) / math.sqrt(2 * math.pi), EPSILON)


class Cauchy(links.Cauchy):
    def inverse(self, z: np.ndarray) -> np.ndarray:
        # The last bit of a mean near 1 steers a fit that diverges, so the sum is taken in R's order.
        tail = np.arctan(1 / np.maximum(abs(z), 1)) / np.pi
        means = np.where(abs(z) <= 1, 0.5 + np.arctan(z) / np.pi, np.where(z > 0, 0.5 - tail + 0.5, tail))
        return np.clip(means, EPSILON, 1 - EPSILON)

    def inverse_deriv(self, z: np.ndarray) -> np.ndarray:
        return np.maximum(1 / (np.pi * (1 + z * z)), EPSILON)


class CLogLog(links.CLogLog):
    def inverse(self, z: np.ndarray) -> np.ndarray:
        return np.clip(-np.expm1(-np.exp(np.minimum(z, 700))), EPSILON, 1 - EPSILON)

    def inverse_deriv(self, z: np.ndarray) -> np.ndarray:
        return np.maximum(super().inverse_deriv(np.minimum(z, 700)), EPSILON)


class Log(links.Log):
    def _clean(self, x: np.ndarray) -> np.ndarray:
        return x

    def inverse(self, z: np.ndarray) -> np.ndarray:
        return np.maximum(super().inverse(z), EPSILON)

    inverse_deriv = inverse


class Power(links.Power):
    def inverse(self, z: np.ndarray) -> np.ndarray:
        return np.maximum(super().inverse(z), EPSILON)

    def inverse_deriv(self, z: np.ndarray) -> np.ndarray:
        return np.maximum(super().inverse_deriv(z), EPSILON)


class InversePower(links.InversePower):
    """Negative bases make numpy's general power slow."""

    def inverse_deriv(self, z: np.ndarray) -> np.ndarray:
        return -1 / (z * z)


_BY_NAME = {
    "logit": Logit,
    "probit": Probit,
    "cauchit": Cauchy,
    "cloglog": CLogLog,
    "identity": links.Identity,
    "log": Log,
    "sqrt": links.Sqrt,
    "1/mu^2": links.InverseSquared,
    "inverse": InversePower,
}


def make_link(name: str, power: float | None = None) -> links.Link:
    return _BY_NAME[name]() if power is None else Power(power)
