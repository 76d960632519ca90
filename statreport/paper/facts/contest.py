"""Which model wins on the test rows, by how much, and whether the lead counts."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from scipy.special import entr

from statreport.paper.facts.components import keeps_every_component
from statreport.paper.facts.significance import overdispersed
from statreport.study.results import plain

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel, Ranking, Study

NEGLIGIBLE = 0.01
"""Two nearly equal models differ by little in every row, so a trivial lead can have a narrow interval."""
_ROUNDING = 1e-9
CLEAR_AIC_MARGIN = 2
LARGER_IS_BETTER = ("r2", "auc", "accuracy")


@dataclass(frozen=True)
class Gap:
    ahead: str
    behind: str
    loss: float
    """Of the model behind."""
    difference: float
    conf_low: float
    conf_high: float

    @property
    def share(self) -> float:
        return self.difference / self.loss if self.loss else 0.0

    @property
    def has_interval(self) -> bool:
        return math.isfinite(self.conf_low)

    @property
    def excludes_zero(self) -> bool:
        return self.conf_low > 0 and self.share > _ROUNDING

    @property
    def verdict(self) -> Literal["tie", "negligible", "unclear", "clear"]:
        if self.share < NEGLIGIBLE:
            return "negligible" if self.share > _ROUNDING else "tie"
        return "clear" if self.excludes_zero else "unclear"


@dataclass(frozen=True)
class Entrant:
    name: str
    loss: float
    scores: dict[str, float | None]


@dataclass(frozen=True)
class OtherWinner:
    name: str
    measures: tuple[str, ...]


@dataclass(frozen=True)
class Standing:
    best: Entrant
    gaps: tuple[Gap, ...]
    """From the best to each of the others, nearest first."""
    other_winners: tuple[OtherWinner, ...]
    table: str

    @property
    def level(self) -> tuple[Gap, ...]:
        """The gaps that do not count."""
        return tuple(gap for gap in self.gaps if gap.verdict != "clear")


@dataclass(frozen=True)
class Contest:
    """The models of one response on one scale."""

    response: str
    measure: str
    rows: int
    common_rows: bool
    """Some model could predict more test rows than are compared."""
    majority: float | None
    all: Standing
    full: Standing | None
    """Among the models that use the predictors themselves; `reduced` is among those built on components."""
    reduced: Standing | None
    reducing: Standing | None
    """Among those of them that leave some component out."""
    reduction: Gap | None
    too_few_components: bool
    plain_choice: str | None
    """An lm or glm that a winning penalised or component model does not clearly beat."""

    @property
    def binary(self) -> bool:
        return self.measure == "log_loss"

    @property
    def reduction_helped(self) -> bool:
        return bool(self.reduction and self.reducing and self.reduction.ahead == self.reducing.best.name)

    @property
    def useless(self) -> bool:
        """The best model loses to a constant: the mean, or the share of events, of the test rows."""
        if self.binary and self.majority:
            return bool(self.all.best.loss > entr(self.majority) + entr(1 - self.majority) > 0)
        return (self.all.best.scores.get("r2") or 0) < 0


@dataclass(frozen=True)
class AicChoice:
    response: str
    count: int
    best: str
    second: str
    margin: float

    @property
    def clear(self) -> bool:
        return self.margin >= CLEAR_AIC_MARGIN


def numbered(key: str, position: int) -> str:
    """The key of the second table of a kind ends in -2, and so on."""
    return f"{key}-{position + 1}" if position else key


def has_two_rounds(study: Study) -> bool:
    """Whether the ordinary and penalised models are compared first, and then set against the reduced ones."""
    return any(model.components for model in study.models.values()) and any(
        sum(not study.models[name].components for name in ranking.scores) > 1 for ranking in study.rankings
    )


def contests(study: Study) -> list[Contest]:
    return [_contest(ranking, study, numbered("tbl-errors", i)) for i, ranking in enumerate(study.rankings)]


def likelihood_of(model: FittedModel) -> tuple[object, ...]:
    """What two models must share for their AIC to compare: a density never compares with a probability."""
    family = "poisson" if model.family == "negative.binomial" else model.family
    rows = model.train.rows
    return model.response, family, model.plan.settings.weights, len(rows), int(rows.sum())


def aic_choices(study: Study) -> list[AicChoice]:
    alike: dict[tuple[object, ...], dict[str, float]] = defaultdict(dict)
    for name, model in study.models.items():
        aic = model.statistics.get("aic", math.nan)
        if model.plan.group == "regression" and math.isfinite(aic) and model.converged:
            alike[likelihood_of(model)][name] = aic
    choices = []
    for (response, *_), aics in alike.items():
        if len(aics) > 1:
            best, second = sorted(aics, key=aics.__getitem__)[:2]
            choices.append(AicChoice(str(response), len(aics), best, second, aics[second] - aics[best]))
    return choices


def best_by(measure: str, scores: dict[str, dict[str, float]]) -> list[str]:
    """The models that share the best value of a measure."""
    sign = -1 if measure in LARGER_IS_BETTER else 1
    values = {name: sign * entry[measure] for name, entry in scores.items() if math.isfinite(entry[measure])}
    least = min(values.values(), default=0)
    return [name for name, value in values.items() if math.isclose(value, least, rel_tol=_ROUNDING)]


def _contest(ranking: Ranking, study: Study, table: str) -> Contest:
    order, models = list(ranking.scores), study.models
    on_components = [name for name in order if models[name].components]
    others = [name for name in order if name not in on_components]
    everyone = _standing(ranking, order, table)
    reduction = None
    # A model that keeps every component is least squares, and says nothing of what reduction does.
    reducing = [name for name in on_components if not keeps_every_component(models[name])]
    if others and reducing:
        reduction = _gap(ranking, *sorted((others[0], reducing[0]), key=order.index))
    tests = [test for name in order if (test := models[name].test)]
    rate = float(tests[0].observed.mean())
    fewest = models[reducing[0]] if reducing else None
    plain_models = [name for name in order if models[name].plan.group == "regression" and _sound(study, name)]
    return Contest(
        response=ranking.response,
        measure=ranking.measure,
        rows=ranking.rows,
        common_rows=any(len(test.rows) != ranking.rows for test in tests),
        majority=max(rate, 1 - rate) if all(len(test.rows) == ranking.rows for test in tests) else None,
        all=everyone,
        full=_standing(ranking, others, table) if others else None,
        reduced=_standing(ranking, on_components, "tbl-component-coefficients") if on_components else None,
        reducing=_standing(ranking, reducing, "tbl-component-coefficients") if reducing else None,
        reduction=reduction,
        too_few_components=bool(
            fewest and fewest.components and fewest.components.ncomp < fewest.fit.best_ncomp
        ),
        plain_choice=None
        if models[order[0]].plan.group == "regression"
        else next((gap.behind for gap in everyone.level if gap.behind in plain_models), None),
    )


def _sound(study: Study, name: str) -> bool:
    model = study.models[name]
    return model.converged and not (model.separated or model.aliased or overdispersed(model))


def _standing(ranking: Ranking, names: Collection[str], table: str) -> Standing:
    best, *rest = names
    scores = {name: ranking.scores[name] for name in names}
    winners: dict[str, list[str]] = defaultdict(list)
    for measure in scores[best]:
        leaders = best_by(measure, scores)
        if leaders and best not in leaders:
            winners[leaders[0]].append(measure)
    return Standing(
        best=Entrant(best, scores[best][ranking.measure], plain(scores[best])),
        gaps=tuple(_gap(ranking, best, name) for name in rest),
        other_winners=tuple(OtherWinner(name, tuple(measures)) for name, measures in winners.items()),
        table=table,
    )


def _gap(ranking: Ranking, ahead: str, behind: str) -> Gap:
    lead = ranking.leads[ahead, behind]
    loss = ranking.scores[behind][ranking.measure]
    return Gap(ahead, behind, loss, lead.difference, lead.conf_low, lead.conf_high)
