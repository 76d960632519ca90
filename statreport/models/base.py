"""What every fitted model offers."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from statreport.errors import RWarning

if TYPE_CHECKING:
    from statreport.formula.design import Design
    from statreport.rbase.printed import Printed

TIDY_COLUMNS = ("term", "estimate", "std_error", "statistic", "p_value")


class Model(ABC):
    design: Design
    warnings: tuple[str, ...]
    """What R would warn of, in R's words."""

    @abstractmethod
    def coef(self) -> pd.Series:
        """The coefficients by term."""

    def tidy(self) -> pd.DataFrame:
        """One row a term: term, estimate, std_error, statistic and p_value, NaN where there is none."""
        return tidy_estimates(self.coef())

    @abstractmethod
    def glance(self) -> pd.Series:
        """The statistics of the whole fit."""

    @abstractmethod
    def predict(self, newdata: Any = None) -> Any:
        """One prediction for each row of `newdata`, NaN where it is incomplete."""

    @abstractmethod
    def summary(self) -> Printed:
        """What R prints."""

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        table = self.tidy()
        table = table.loc[:, table.notna().any() | table.columns.isin(TIDY_COLUMNS[:2])]
        return str(
            table.to_html(index=False, escape=True, na_rep="NA", float_format="{:.4g}".format, border=0)
        )


Fit = TypeVar("Fit", bound=Model)


def warned(fit: Fit) -> Fit:
    """The fit, after raising its warnings at the line that called the public function."""
    for message in fit.warnings:
        warnings.warn(message, RWarning, stacklevel=3)
    return fit


def tidy_table(terms: Sequence[str] | pd.Index, *columns: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(TIDY_COLUMNS, [list(terms), *columns], strict=True)))


def tidy_estimates(coefficients: pd.Series) -> pd.DataFrame:
    """The tidy table of a method that has no standard errors."""
    return tidy_table(coefficients.index, coefficients.to_numpy(), *np.full((3, len(coefficients)), np.nan))
