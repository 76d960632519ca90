"""Facts about intervals, ratios, signs across models, and analyses of variance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from statreport.paper.facts.contest import numbered
from statreport.paper.facts.named import largest_first
from statreport.paper.facts.significance import effects
from statreport.paper.terms import shown_terms
from statreport.study.results import plain

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel, Study

COUNT_FAMILIES = ("poisson", "quasipoisson", "negative.binomial")


@dataclass(frozen=True)
class Intervals:
    name: str
    count: int
    covering: tuple[str, ...]
    """The terms whose interval includes zero."""
    same_as: bool
    """The model before this one has the same."""


@dataclass(frozen=True)
class Ratio:
    name: str
    odds: bool
    counts: bool
    count: int
    term: str
    estimate: float
    conf_low: float
    conf_high: float
    is_news: bool
    """No earlier model has the same term in front."""

    @property
    def digits(self) -> int:
        """Enough to tell the limits apart."""
        width = (self.conf_high - self.conf_low) / self.conf_high if self.conf_high else 0
        return int(np.clip(2 - np.floor(np.log10(width)), 3, 12)) if 0 < width < 1 else 3


@dataclass(frozen=True)
class Signs:
    models: int
    disputed: tuple[str, ...]


@dataclass(frozen=True)
class Sequential:
    name: str
    linear: bool
    count: int
    largest: str
    share: float
    tested: bool
    insignificant: tuple[str, ...]


@dataclass(frozen=True)
class NestedStep:
    smaller: str
    larger: str
    p_value: float | None
    significant: bool


@dataclass(frozen=True)
class Nested:
    table: str
    linear: bool
    steps: tuple[NestedStep, ...]


def with_intervals(study: Study) -> list[FittedModel]:
    wanted = study.project.config.extras.confint
    return [
        model
        for model in study.models.values()
        if wanted and "conf_low" in model.coefficients and model.coefficients["conf_low"].notna().any()
    ]


def intervals(study: Study) -> Iterator[Intervals]:
    before = None
    for model in with_intervals(study):
        table = effects(model, model.coefficients).dropna(subset=["conf_low", "conf_high"])
        if len(table) and not model.separated:
            covering = tuple(table.index[(table["conf_low"] <= 0) & (table["conf_high"] >= 0)])
            yield Intervals(model.name, len(table), covering, covering == before)
            before = covering


def ratios(study: Study) -> Iterator[Ratio]:
    told = set()
    for model in study.models.values():
        if model.ratios is None or model.separated:
            continue
        table = effects(model, model.ratios).replace([0, np.inf], np.nan)
        for term in largest_first(model.coefficients["statistic"].reindex(table.index)).index[:1]:
            # No other term can stand in for the strongest, if that has no interval.
            if table.loc[term].hasnans:
                continue
            odds, counts = model.link == "logit", model.family in COUNT_FAMILIES
            yield Ratio(
                model.name, odds, counts, len(table), term, **table.loc[term], is_news=term not in told
            )
            told.add(term)


def signs(study: Study) -> Signs:
    """Among the models of the first response, but for those whose link turns every sign round."""
    first = next(iter(study.models.values()))
    columns = [
        model.coefficients["estimate"]
        for model in study.models.values()
        if model.response == first.response and model.link not in ("inverse", "1/mu^2")
    ]
    if len(columns) < 2:
        return Signs(1, ())
    table = effects(first, pd.concat(columns, axis=1))
    return Signs(
        len(columns),
        tuple(shown_terms(study, table.index[(table > 0).any(axis=1) & (table < 0).any(axis=1)])),
    )


def sequential(study: Study, level: float) -> Iterator[Sequential]:
    for model in study.models.values():
        if model.anova is None:
            continue
        linear = "sum_sq" in model.anova
        terms = model.anova.iloc[:-1] if linear else model.anova.iloc[1:]
        explained = terms["sum_sq" if linear else "deviance"]
        if explained.sum() > 0:
            p_values = terms.get("p_value", pd.Series(np.nan, terms.index))
            yield Sequential(
                name=model.name,
                linear=linear,
                count=len(terms),
                largest=explained.idxmax(),
                share=explained.max() / explained.sum(),
                tested=bool(p_values.notna().all()),
                insignificant=tuple(terms.index[p_values >= level]),
            )


def nested_order(study: Study, names: tuple[str, ...]) -> list[str]:
    """The models in the order of the table's rows: MASS sorts negative binomial ones by their size."""
    if "theta" not in study.nested[names]:
        return list(names)
    return sorted(names, key=lambda name: -study.models[name].fit.df_residual)


def nested(study: Study, level: float) -> Iterator[Nested]:
    for position, (names, table) in enumerate(study.nested.items()):
        steps = []
        for pair, p in zip(pairwise(nested_order(study, names)), table["p_value"].iloc[1:], strict=True):
            smaller, larger = sorted(pair, key=lambda name: -study.models[name].fit.df_residual)
            steps.append(NestedStep(smaller, larger, plain(p), bool(p < level)))
        yield Nested(numbered("tbl-nested", position), "rss" in table, tuple(steps))
