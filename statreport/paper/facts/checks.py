"""Facts for the further checks that `[extras]` asks for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from statreport.paper.document import Number
from statreport.paper.facts import inference
from statreport.paper.facts.contest import CLEAR_AIC_MARGIN, Contest
from statreport.paper.facts.diagnostics import Inflation, InfluentialRow, Residuals, inflation, residuals
from statreport.paper.facts.models import cluster_of
from statreport.paper.facts.named import Named, largest_first
from statreport.paper.facts.significance import effects, settled, significance_level
from statreport.paper.tables.cells import information

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel, GroupTable, Study


@dataclass(frozen=True)
class Groups:
    by: str
    differing: tuple[str, ...]
    alike: tuple[str, ...]
    response: str | None = None
    lowest: Named | None = None
    highest: Named | None = None


@dataclass(frozen=True)
class Robust:
    name: str
    vcov: str
    cluster: str | None
    largest: Named | None
    """The term whose standard error changes most, and by what factor."""
    lost: tuple[str, ...]
    gained: tuple[str, ...]


@dataclass(frozen=True)
class Stepwise:
    name: str
    criterion: str
    removed: tuple[str, ...]
    measure: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class NegativeBinomial:
    name: str
    theta: float
    unbounded: bool
    before: Number
    after: Number

    @property
    def better(self) -> bool:
        return self.before.value - self.after.value >= CLEAR_AIC_MARGIN


@dataclass(frozen=True)
class Checks:
    in_appendix: bool
    groups: Groups | None
    intervals: tuple[inference.Intervals, ...]
    ratios: tuple[inference.Ratio, ...]
    signs: inference.Signs | None
    anova: tuple[inference.Sequential, ...]
    nested: tuple[inference.Nested, ...]
    collinearity: tuple[Inflation, ...]
    diagnostics: tuple[Residuals, ...]
    robust: tuple[Robust, ...]
    stepwise: tuple[Stepwise, ...]
    unselected: tuple[str, ...]
    """The models that stepwise selection was asked for and could not be applied to."""
    negative_binomial: tuple[NegativeBinomial, ...]
    leads: tuple[Contest, ...]
    idle: tuple[str, ...] = ()
    """The extras that were asked for and suit no model."""

    @property
    def outlier(self) -> InfluentialRow | None:
        return next((entry.top for entry in self.diagnostics if entry.outsized), None)


def refits(study: Study, purpose: str) -> list[tuple[FittedModel, FittedModel]]:
    """Each model that was fitted again for this purpose, and the refit."""
    return [
        (study.models[refit.plan.companion_of or ""], refit)
        for refit in study.companions.values()
        if refit.plan.purpose == purpose
    ]


def check_facts(study: Study, contests: list[Contest]) -> Checks:
    extras, level = study.project.config.extras, significance_level(study.project.config)
    checks = Checks(
        in_appendix=extras.appendix,
        groups=_groups(study.groups, study.description.responses, level) if study.groups else None,
        intervals=tuple(inference.intervals(study)),
        ratios=tuple(inference.ratios(study)),
        signs=inference.signs(study) if extras.coefficient_plot else None,
        anova=tuple(inference.sequential(study, level)),
        nested=tuple(inference.nested(study, level)),
        collinearity=tuple(inflation(study)),
        diagnostics=tuple(residuals(study, level)),
        robust=tuple(_robust(*pair, level) for pair in refits(study, "robust")),
        stepwise=tuple(_stepwise(*pair) for pair in refits(study, "step")),
        unselected=_unselected(study),
        negative_binomial=tuple(_negative_binomial(*pair) for pair in refits(study, "negative_binomial")),
        leads=tuple(contest for contest in contests if extras.lead and contest.all.gaps),
    )
    return replace(checks, idle=tuple(_idle(study, checks)))


def _idle(study: Study, checks: Checks) -> Iterator[str]:
    found = {
        "confint": inference.with_intervals(study),
        "ratios": [model for model in study.models.values() if model.ratios is not None],
        "anova": checks.anova,
        "vif": checks.collinearity,
        "diagnostics": checks.diagnostics,
        "robust": checks.robust or [model for model in study.models.values() if model.plan.settings.vcov],
        "step": checks.stepwise or [model for model in study.models.values() if model.plan.settings.step],
        "negative_binomial": checks.negative_binomial,
        "lead": checks.leads,
    }
    extras = study.project.config.extras
    return (
        name
        for name, entries in found.items()
        if getattr(extras, name) not in (None, False, "classical") and not entries
    )


def _groups(table: GroupTable, responses: tuple[str, ...], level: float) -> Groups:
    groups = Groups(
        table.by,
        differing=tuple(name for name, p in table.p_values.items() if p < level),
        alike=tuple(name for name, p in table.p_values.items() if p >= level),
    )
    response = next((name for name in responses if name in table.means.index), None)
    if response is None or len(means := table.means.loc[response].dropna()) < 2:
        return groups
    lowest, highest = Named(means.idxmin(), means.min()), Named(means.idxmax(), means.max())
    return replace(groups, response=response, lowest=lowest, highest=highest)


def _robust(model: FittedModel, refit: FittedModel, level: float) -> Robust:
    before, after = (effects(m, m.coefficients) for m in (model, refit))
    if before.empty:
        before, after = model.coefficients, refit.coefficients
    if model.separated or not settled(model):
        before, after = before.iloc[:0], after.iloc[:0]
    factors = after["std_error"] / before["std_error"]
    order = largest_first(np.log(factors[factors > 0])).index
    return Robust(
        name=model.name,
        vcov=refit.plan.settings.vcov or "",
        cluster=cluster_of(refit.plan.settings.vcov),
        largest=Named(order[0], factors[order[0]]) if len(order) else None,
        lost=tuple(before.index[(before["p_value"] < level) & (after["p_value"] >= level)]),
        gained=tuple(before.index[(before["p_value"] >= level) & (after["p_value"] < level)]),
    )


def _stepwise(model: FittedModel, refit: FittedModel) -> Stepwise:
    measure = "log_loss" if model.binary else "mse"
    before = after = None
    if model.test and refit.test and len(model.test.rows) == len(refit.test.rows):
        before, after = model.test.scores[measure], refit.test.scores[measure]
    return Stepwise(model.name, refit.plan.settings.step or "", refit.removed_terms, measure, before, after)


def _unselected(study: Study) -> tuple[str, ...]:
    selected = [model.name for model, _ in refits(study, "step")]
    return tuple(
        name
        for name, model in study.models.items()
        if selected
        and model.plan.group == "regression"
        and not model.plan.settings.step
        and name not in selected
    )


def _negative_binomial(model: FittedModel, refit: FittedModel) -> NegativeBinomial:
    theta = refit.statistics["theta"]
    before, after = (information(m.statistics["aic"]) for m in (model, refit))
    return NegativeBinomial(model.name, theta, refit.reduces_to_poisson, before, after)
