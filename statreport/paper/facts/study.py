"""All the facts of a study, which templates know as `facts`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from statreport.paper.document import Number
from statreport.paper.facts.checks import Checks, check_facts
from statreport.paper.facts.components import PrincipalFacts, principal_facts
from statreport.paper.facts.contest import (
    NEGLIGIBLE,
    AicChoice,
    Contest,
    aic_choices,
    contests,
    has_two_rounds,
)
from statreport.paper.facts.data import DataFacts, data_facts
from statreport.paper.facts.models import ModelFacts, models_facts
from statreport.paper.facts.reproduction import ReproductionFacts, reproduction_facts
from statreport.paper.facts.significance import significance_level
from statreport.paper.tables.cells import percentage

if TYPE_CHECKING:
    from statreport.parity.verdict import Reproduction
    from statreport.study.outcome import Study

_MOST_MODELS_IN_FULL = 6


@dataclass(frozen=True)
class Event:
    response: str
    level: str


@dataclass(frozen=True)
class SkippedModels:
    names: tuple[str, ...]
    cause: str


@dataclass(frozen=True)
class Used:
    train: int
    test: int


@dataclass(frozen=True)
class Facts:
    data: DataFacts
    models: list[ModelFacts]
    events: tuple[Event, ...]
    proportions: bool
    """Some binomial response is a count of events out of several trials."""
    skipped: tuple[SkippedModels, ...]
    uses: frozenset[str]
    """What the section on methods has to explain."""
    contests: list[Contest]
    two_rounds: bool
    by_aic: list[AicChoice]
    principal: PrincipalFacts | None
    checks: Checks
    reproduction: ReproductionFacts | None
    seed: int
    level: Number
    negligible: Number

    @property
    def by_name(self) -> dict[str, ModelFacts]:
        return {model.name: model for model in self.models}

    @property
    def responses(self) -> list[str]:
        return list(dict.fromkeys(model.response for model in self.models))

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(model.kind for model in self.models))

    @property
    def regressions(self) -> list[ModelFacts]:
        return [model for model in self.full if not model.penalty]

    @property
    def penalised(self) -> list[ModelFacts]:
        return [model for model in self.models if model.penalty]

    @property
    def full(self) -> list[ModelFacts]:
        return [model for model in self.models if not model.components]

    @property
    def reduced(self) -> list[ModelFacts]:
        return [model for model in self.models if model.components]

    @property
    def leading(self) -> ModelFacts:
        """The model whose findings the abstract gives: the best with sound tests, or else one that selects."""
        losses = {gap.behind: gap.loss for contest in self.contests for gap in contest.all.gaps}
        chosen = [choice.best for choice in self.by_aic]
        return max(
            self.models,
            key=lambda m: (
                m.response == self.responses[0],
                bool(m.tests),
                not m.overdispersed,
                bool(m.penalty and m.penalty.selects),
                m.columns > 0,
                -losses.get(m.name, 0),
                m.name in chosen,
                m.columns,
            ),
        )

    @property
    def crowded(self) -> bool:
        """So many models that each gets a short paragraph and no heading."""
        return len(self.full) > _MOST_MODELS_IN_FULL

    @property
    def incomplete(self) -> bool:
        return any(model.dropped or model.incomplete_test_rows for model in self.models)

    @property
    def used(self) -> Used | None:
        """How many rows every model is fitted to and scored on; None if the models differ in that."""
        counts = {Used(model.nobs, model.test_rows) for model in self.models}
        return counts.pop() if len(counts) == 1 else None

    @property
    def validated(self) -> list[ModelFacts]:
        """The first response's models that have a cross-validated RMSE, the least first."""
        found = [m for m in self.models if m.cv_rmse is not None and m.response == self.responses[0]]
        return sorted(found, key=lambda model: model.cv_rmse or 0)

    @property
    def wide(self) -> bool:
        return any(model.columns >= model.nobs for model in self.models)

    @property
    def dropped_alike(self) -> int:
        """How many incomplete rows every model leaves out; 0 if the models differ in that."""
        counts = {model.dropped for model in self.models}
        return counts.pop() if len(counts) == 1 else 0

    @property
    def at_edge(self) -> list[str]:
        return [model.name for model in self.models if model.penalty and model.penalty.edge == "smallest"]

    @property
    def negative_r2(self) -> list[str]:
        return [model.name for model in self.full + self.reduced if model.negative_r2]


def study_facts(study: Study, reproduction: Reproduction | None) -> Facts:
    config = study.project.config
    ranked = contests(study)
    events = (Event(model.response, model.classes[1]) for model in study.models.values() if model.classes)
    return Facts(
        data=data_facts(study),
        models=models_facts(study),
        events=tuple(dict.fromkeys(events)),
        proportions=any(
            m.family in ("binomial", "quasibinomial") and not m.binary for m in study.models.values()
        ),
        skipped=_skipped(study),
        uses=frozenset(_uses(study)),
        contests=ranked,
        two_rounds=has_two_rounds(study),
        by_aic=[] if ranked else aic_choices(study),
        principal=principal_facts(study),
        checks=check_facts(study, ranked),
        reproduction=reproduction_facts(reproduction) if reproduction else None,
        seed=config.seed,
        level=percentage(significance_level(config)),
        negligible=percentage(NEGLIGIBLE),
    )


def _skipped(study: Study) -> tuple[SkippedModels, ...]:
    alike: dict[str, list[str]] = defaultdict(list)
    for name, skipped in study.skipped.items():
        alike[skipped.cause].append(name)
    return tuple(SkippedModels(tuple(names), cause) for cause, names in alike.items())


def _uses(study: Study) -> Iterator[str]:
    for model in study.models.values():
        settings = model.plan.settings
        yield "glm" if settings.method == "glm.nb" else settings.method
        yield "binary" if model.binary else "numeric"
        cases = {
            "logistic": model.link == "logit",
            "poisson": (model.family, model.link) == ("poisson", "log"),
            "negative_binomial": settings.method == "glm.nb",
            "quasi": model.family.startswith("quasi"),
            "glm": model.family != "gaussian",
            "weights": settings.weights,
            "penalised_likelihood": model.penalty and model.family != "gaussian",
            "unstandardised": not settings.standardize,
            "unscaled": not settings.scale,
        }
        yield from (name for name, applies in cases.items() if applies)
    if any(ranking.leads for ranking in study.rankings):
        yield "leads"
