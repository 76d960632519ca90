"""Facts about the penalty of a ridge, LASSO or elastic net model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from statreport.paper.naming import INTERCEPT

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel


@dataclass(frozen=True)
class PenaltyFacts:
    value: float
    rule: str
    edge: str | None
    lambda_min: float
    lambda_1se: float
    zeros_at_min: int
    zeros_at_1se: int
    alpha: float
    folds: int
    measure: str
    optimum: float
    """The best cross-validated value of the measure."""
    kept: tuple[str, ...]
    zeroed: tuple[str, ...]

    @property
    def selects(self) -> bool:
        return self.alpha > 0


def penalty_facts(model: FittedModel) -> PenaltyFacts | None:
    if not (penalty := model.penalty):
        return None
    estimates = model.coefficients["estimate"].drop(INTERCEPT, errors="ignore")
    return PenaltyFacts(
        value=penalty.value,
        rule=penalty.rule,
        edge=penalty.edge,
        lambda_min=model.fit.lambda_min,
        lambda_1se=model.fit.lambda_1se,
        zeros_at_min=penalty.zeros_at_min,
        zeros_at_1se=penalty.zeros_at_1se,
        alpha=float(model.fit.alpha),
        folds=int(model.fit.nfolds),
        measure=model.fit.type_measure,
        optimum=model.fit.cvm[model.fit.index_min],
        kept=tuple(estimates.index[estimates != 0]),
        zeroed=tuple(estimates.index[estimates == 0]),
    )
