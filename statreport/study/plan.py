"""A config to the list of models to fit, with every default filled in."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from statreport.study.config import Config, Model

Group = Literal["regression", "penalised", "components"]

GROUPS: dict[str, Group] = {
    "lm": "regression",
    "glm": "regression",
    "glm.nb": "regression",
    "ridge": "penalised",
    "lasso": "penalised",
    "elastic-net": "penalised",
    "pls": "components",
    "pcr": "components",
}


@dataclass(frozen=True)
class ModelPlan:
    name: str
    settings: Model
    """With formula, vcov and alpha filled in. A vcov of None means the classical errors."""
    shares_formula: bool
    companion_of: str | None = None
    purpose: Literal["robust", "step", "negative_binomial"] | None = None

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def group(self) -> Group:
        return GROUPS[self.method]

    @property
    def formula(self) -> str:
        return self.settings.formula or ""

    def changed(self, **settings: object) -> "ModelPlan":
        return replace(self, settings=self.settings.model_copy(update=settings))


def plan_models(config: Config) -> list[ModelPlan]:
    return [_plan(name, model, config) for name, model in config.models.items()]


def _plan(name: str, model: Model, config: Config) -> ModelPlan:
    plan = ModelPlan(name, model, model.formula is None).changed(formula=model.formula or config.formula)
    if plan.group == "regression":
        vcov = model.vcov or config.vcov
        return plan.changed(vcov=None if vcov == "classical" else vcov)
    if plan.group == "penalised":
        mix = 0.5 if model.alpha is None else model.alpha
        return plan.changed(alpha={"ridge": 0.0, "lasso": 1.0}.get(model.method, mix))
    return plan


def plan_companions(plan: ModelPlan, family: str, config: Config) -> list[ModelPlan]:
    """The refits of one model that `[extras]` asks for."""
    if plan.group != "regression":
        return []
    extras = config.extras
    changes: dict[Literal["robust", "step", "negative_binomial"], dict[str, object]] = {}
    if extras.robust not in (None, "classical", plan.settings.vcov):
        changes["robust"] = {"vcov": extras.robust}
    # A quasi family has no AIC to select by.
    if extras.step and not plan.settings.step and not family.startswith("quasi"):
        changes["step"] = {"step": extras.step}
    if extras.negative_binomial and family == "poisson":
        changes["negative_binomial"] = {"method": "glm.nb", "family": None}
    return [
        replace(
            plan.changed(**settings),
            name=_free(f"{plan.name}_{purpose}", config),
            companion_of=plan.name,
            purpose=purpose,
        )
        for purpose, settings in changes.items()
    ]


def _free(name: str, config: Config) -> str:
    """The config may have a model of its own that is called linear_step."""
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in names if candidate not in config.models)
