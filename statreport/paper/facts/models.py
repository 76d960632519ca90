"""Facts about each fitted model."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from statreport.paper.document import Number
from statreport.paper.facts.components import ComponentFacts, component_facts
from statreport.paper.facts.named import largest_first
from statreport.paper.facts.penalty import PenaltyFacts, penalty_facts
from statreport.paper.facts.significance import Tests, coefficient_tests, overdispersed, settled
from statreport.paper.naming import INTERCEPT, model_kind
from statreport.paper.tables.cells import information
from statreport.study.results import plain

if TYPE_CHECKING:
    import pandas as pd

    from statreport.study.outcome import FittedModel, Study

# These have sentences of their own.
_TOLD_ELSEWHERE = re.compile(
    r"fitted probabilities|non-integer|limit reached|did not converge|NaNs produced|[Cc]onvergence for"
    r"|zero standard deviation"
)
_ALL_BUT_EXACT = 0.9999
_OFTEN = 0.05
_IMPLIED_LINKS = {
    *{"lm": "identity", "logistic": "logit", "probit": "probit"}.items(),
    *((kind, "log") for kind in ("poisson", "quasipoisson", "negative_binomial")),
}


@dataclass(frozen=True)
class ModelFacts:
    name: str
    method: str
    kind: str
    family: str
    link: str
    formula: str
    response: str
    binary: bool
    nobs: int
    columns: int
    """Of the design matrix, without the intercept."""
    terms: int
    intercept: float | None
    weights: str | None
    vcov: str | None
    cluster: str | None
    step: str | None
    removed: tuple[str, ...]
    dropped: int
    aliased: tuple[str, ...]
    separated: bool
    converged: bool
    reduces_to_poisson: bool
    overdispersed: bool
    fractional: bool
    """A family for counts was given a response that is not whole."""
    extreme_probabilities: bool
    constant_in_a_fold: bool
    cut_short: bool
    """A penalty path, of the fit or of a fold, stopped where it did not converge."""
    below_zero: int
    """Fitted values of a linear model that are negative though no response is, if they are many."""
    warnings: tuple[str, ...]
    statistics: dict[str, Any]
    aic: Number | None
    train: dict[str, float | None]
    test: dict[str, float | None] | None
    test_rows: int
    incomplete_test_rows: int
    unseen_test_rows: int
    largest: tuple[str, ...]
    """The terms with a coefficient other than zero, by its size per standard deviation; not for lm or glm."""
    tests: Tests | None
    penalty: PenaltyFacts | None
    components: ComponentFacts | None
    unscored_is_news: bool = True
    """False when the model before this one left out as many test rows."""

    @property
    def uncentred(self) -> bool:
        return self.intercept is None

    @property
    def unusual_link(self) -> bool:
        """The model's name does not give its link away."""
        return self.method.startswith("glm") and (self.kind, self.link) not in _IMPLIED_LINKS

    @property
    def saturated(self) -> bool:
        return self.statistics.get("df_residual") == 0

    @property
    def all_but_exact(self) -> bool:
        """With rows to spare, so that the response may well have been computed from the predictors."""
        spare = self.statistics.get("df_residual", 0) >= 10
        return self.method == "lm" and spare and (self.train.get("r2") or 0) > _ALL_BUT_EXACT

    @property
    def cv_rmse(self) -> float | None:
        if self.components:
            return self.components.rmsep
        penalty = self.penalty
        squared = penalty and self.family == "gaussian" and penalty.measure in ("mse", "deviance")
        return (
            penalty.optimum**0.5
            if penalty and squared and penalty.rule == "min" and not self.weights
            else None
        )

    @property
    def unsound(self) -> bool:
        return self.separated or self.saturated or not self.converged

    @property
    def negative_r2(self) -> bool:
        return bool(self.test and (self.test.get("r2") or 0) < 0)


def models_facts(study: Study) -> list[ModelFacts]:
    found: list[ModelFacts] = []
    for model in study.models.values():
        facts = _model_facts(model, study)
        if facts.tests and len(facts.tests.significant) > 1:
            findings = (facts.response, facts.tests.findings)
            twin = next(
                (m.name for m in found if m.tests and (m.response, m.tests.findings) == findings), None
            )
            facts = replace(facts, tests=replace(facts.tests, same_as=twin))
        if found and _unscored(found[-1]) == _unscored(facts):
            facts = replace(facts, unscored_is_news=False)
        found.append(facts)
    return found


def cluster_of(vcov: str | None) -> str | None:
    return vcov.strip(" ~") if vcov and "~" in vcov else None


def standardised(model: FittedModel) -> pd.Series:
    """A penalised or component model's coefficients per standard deviation of each predictor."""
    estimates = model.coefficients["estimate"].drop(INTERCEPT, errors="ignore")
    if model.penalty:
        return estimates * model.fit.glmnet_fit.predictor_sd
    if model.plan.settings.scale:
        return estimates
    # A column at a time, since numpy would copy the whole matrix.
    return estimates * np.array([column.std(ddof=1) for column in model.fit.design.predictors.T])


def _unscored(facts: ModelFacts) -> tuple[int, int]:
    return facts.incomplete_test_rows, facts.unseen_test_rows


def _model_facts(model: FittedModel, study: Study) -> ModelFacts:
    design, settings = model.fit.design, model.plan.settings
    regression = model.plan.group == "regression"
    sizes = None if regression else largest_first(standardised(model))
    aic = model.statistics.get("aic", np.nan)
    return ModelFacts(
        name=model.name,
        method=settings.method,
        kind=model_kind(model.plan, model.family, model.link),
        family=model.family,
        link=model.link,
        formula=model.plan.formula,
        response=model.response,
        binary=model.binary,
        nobs=len(design.rows),
        columns=len(design.predictor_names),
        terms=len(design.term_labels),
        intercept=model.coefficients["estimate"].get(INTERCEPT),
        weights=settings.weights,
        vcov=settings.vcov,
        cluster=cluster_of(settings.vcov),
        step=settings.step,
        removed=model.removed_terms,
        dropped=design.dropped,
        aliased=model.aliased,
        separated=model.separated,
        converged=settled(model),
        overdispersed=overdispersed(model),
        reduces_to_poisson=model.reduces_to_poisson,
        fractional=any("non-integer" in text for text in model.fit.warnings),
        cut_short=any("onvergence for" in text for text in model.fit.warnings),
        below_zero=_below_zero(model),
        extreme_probabilities=any("fitted probabilities" in text for text in model.fit.warnings),
        constant_in_a_fold=any("zero standard deviation" in text for text in model.fit.warnings),
        warnings=tuple(
            dict.fromkeys(
                " ".join(text.split()) for text in model.fit.warnings if not _TOLD_ELSEWHERE.search(text)
            )
        )[:3],
        statistics=plain(model.statistics),
        aic=information(aic) if np.isfinite(aic) else None,
        train=plain(model.train.scores),
        test=plain(model.test.scores) if model.test else None,
        test_rows=len(model.test.rows) if model.test else 0,
        incomplete_test_rows=model.incomplete_test_rows,
        unseen_test_rows=model.unseen_test_rows,
        largest=() if sizes is None else tuple(sizes.index[sizes != 0]),
        tests=coefficient_tests(model, study) if regression else None,
        penalty=penalty_facts(model),
        components=component_facts(model),
    )


def _below_zero(model: FittedModel) -> int:
    if model.plan.method != "lm" or model.train.observed.min() < 0:
        return 0
    negative = model.train.predicted < 0
    return int(negative.sum()) if negative.mean() >= _OFTEN else 0
