"""What running a study gives: everything that the paper, results.json and the check against R draw on."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from statreport.study.load import Project
    from statreport.study.plan import ModelPlan

SkipCause = Literal["too_few_predictors", "constant", "response"]

Scores = dict[str, float]
"""mae, mse, smape and r2; for a binary response auc, accuracy and log_loss."""


@dataclass(frozen=True)
class Dataset:
    frame: pd.DataFrame
    """Every row of the columns that the study reads, in the file's order."""
    train: np.ndarray
    """Positions of the training rows, in the order drawn."""
    test: np.ndarray
    how: str
    """One line on how the file was read."""
    labels: dict[str, str]
    """Variable labels that the file itself carried."""
    header: tuple[str, ...] = ()
    """All the file's columns, those that the study does not read too."""


@dataclass(frozen=True)
class Description:
    """The variables in the models' formulas, over all rows."""

    variables: tuple[str, ...]
    responses: tuple[str, ...]
    missing: dict[str, int]
    numeric: pd.DataFrame
    """One row a numeric variable: min, q1, median, mean, q3, max, sd."""
    counts: dict[str, pd.Series]
    """Rows at each level of each factor or logical."""
    modes: dict[str, float]
    """The commonest value of each response that takes whole numbers."""
    correlations: pd.DataFrame
    """Pearson's, on pairwise complete rows. Beyond 40 variables: the responses and those closest to them."""
    dates: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The first and last day of each date variable, which is in neither `numeric` nor `counts`."""


@dataclass(frozen=True)
class GroupTable:
    by: str
    sizes: pd.Series
    means: pd.DataFrame
    """Numeric variables by groups; `sds` likewise."""
    sds: pd.DataFrame
    counts: dict[str, pd.DataFrame]
    """For each factor, levels by groups."""
    p_values: dict[str, float]
    """From R's oneway.test or chisq.test; NaN where the test cannot be made."""


@dataclass(frozen=True)
class Scored:
    rows: np.ndarray
    """Positions in the data."""
    observed: np.ndarray
    predicted: np.ndarray
    scores: Scores


@dataclass(frozen=True)
class Penalty:
    value: float
    rule: Literal["min", "1se", "fixed"]
    edge: Literal["smallest", "largest"] | None
    """Set when cross-validation chose an end of the grid."""
    zeros: int
    zeros_at_min: int
    zeros_at_1se: int


@dataclass(frozen=True)
class Components:
    ncomp: int
    rule: Literal["cv", "fixed", "capped"]
    """It is "capped" when the config asks for more components than the predictors have."""
    original: pd.Series
    """Coefficients on the variables' own scale; the model's `coefficients` are on the scale fitted."""
    by_ncomp: pd.DataFrame
    """From 1 component on: cumulative shares x_explained and y_explained, cv_rmsep, and test_mse."""


@dataclass(frozen=True)
class Collinearity:
    vif: pd.DataFrame | None
    """None with fewer than two terms or with aliased ones, where car refuses too."""
    condition_number: float


@dataclass(frozen=True)
class Diagnostics:
    influential: pd.DataFrame
    """The five rows of largest Cook's distance: row (from 1), cooks_distance, leverage, std_residual,
    and the numeric predictor that lies farthest out, as variable, value and z (in standard deviations)."""
    breusch_pagan: dict[str, float] | None
    """statistic, df and p_value, for lm."""
    dispersion: float | None
    """Pearson's chi-squared over the residual degrees of freedom, for Poisson models."""


@dataclass(frozen=True)
class FittedModel:
    plan: ModelPlan
    fit: Any
    """The result of statreport.models; its `design` has the response, terms and dropped rows."""
    family: str
    """R's name for it, such as "gaussian" or "Gamma"; "negative.binomial" for glm.nb."""
    link: str
    binary: bool
    coefficients: pd.DataFrame
    """By term: estimate, std_error, statistic and p_value under the plan's vcov, NaN where aliased or
    undefined; conf_low and conf_high (95%) when an extra needs them."""
    statistics: dict[str, float]
    train: Scored
    test: Scored | None
    classes: tuple[str, str] | None = None
    """Of a binary response: the failure, and the event whose probability is modelled."""
    incomplete_test_rows: int = 0
    unseen_test_rows: int = 0
    """Left unscored because they hold a level that no training row has."""
    aliased: tuple[str, ...] = ()
    separated: bool = False
    converged: bool = True
    penalty: Penalty | None = None
    components: Components | None = None
    removed_terms: tuple[str, ...] = ()
    """What stepwise selection took out, in order."""
    ratios: pd.DataFrame | None = None
    """estimate, conf_low and conf_high, exponentiated, for a logit or log link."""
    anova: pd.DataFrame | None = None
    collinearity: Collinearity | None = None
    diagnostics: Diagnostics | None = None

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def response(self) -> str:
        return str(self.fit.design.response.label)

    @property
    def reduces_to_poisson(self) -> bool:
        """Without overdispersion theta runs off to infinity, and adds under 0.1% to a count's variance."""
        return "theta" in self.statistics and bool(
            self.statistics["theta"] > 1000 * self.train.observed.mean()
        )


@dataclass(frozen=True)
class Skipped:
    """A model whose method cannot take the shared formula, such as LASSO with one predictor."""

    plan: ModelPlan
    cause: SkipCause
    message: str


@dataclass(frozen=True)
class Lead:
    """How much smaller one model's mean test loss is than another's, with a paired 95% t interval."""

    difference: float
    conf_low: float
    conf_high: float

    @property
    def clear(self) -> bool:
        return self.conf_low > 0


@dataclass(frozen=True)
class Ranking:
    """The models of one response on one scale, scored on the test rows that all of them can predict."""

    response: str
    measure: Literal["mse", "log_loss"]
    rows: int
    scores: dict[str, Scores]
    """Best first."""
    leads: dict[tuple[str, str], Lead]
    """For each pair of names, the better first."""


@dataclass(frozen=True)
class Principal:
    """The principal components of a PCR model's predictors."""

    model: str
    rows: Literal["train", "all"]
    fit: Any
    variance: pd.DataFrame
    """From component 1 on: eigenvalue, share and cumulative."""
    train_variance: pd.DataFrame
    """The same for the training rows; it differs only when `rows` is "all"."""
    scores: pd.DataFrame
    """The first ten rows, numbered from 1 as in the data."""


@dataclass(frozen=True)
class Study:
    project: Project
    data: Dataset
    description: Description
    models: dict[str, FittedModel]
    companions: dict[str, FittedModel] = field(default_factory=dict)
    """The refits that `[extras]` asks for; each plan says of which model and why. They are never ranked."""
    skipped: dict[str, Skipped] = field(default_factory=dict)
    rankings: tuple[Ranking, ...] = ()
    principal: Principal | None = None
    groups: GroupTable | None = None
    nested: dict[tuple[str, ...], pd.DataFrame] = field(default_factory=dict)
