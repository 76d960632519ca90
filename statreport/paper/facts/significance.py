"""Which coefficients of an lm or glm matter, and what the strongest of them means."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from scipy.special import bdtrc

from statreport.paper.facts.data import codings
from statreport.paper.facts.named import Named, largest_first, named
from statreport.paper.naming import INTERCEPT

if TYPE_CHECKING:
    import pandas as pd

    from statreport.study.config import Config
    from statreport.study.outcome import FittedModel, Study

_SCALES: dict[str, Literal["difference", "ratio", "odds"]] = {
    "identity": "difference",
    "log": "ratio",
    "logit": "odds",
}
_FALLING_LINKS = ("inverse", "1/mu^2")
_KNOWN_DISPERSION = ("binomial", "poisson", "negative.binomial")
_NOTABLE_CORRELATION = 0.2


@dataclass(frozen=True)
class Strongest:
    term: str
    estimate: float
    statistic: float
    p_value: float
    letter: Literal["t", "z"]
    scale: Literal["difference", "ratio", "odds"] | None = None
    """None where the coefficient has no plain reading, as in an interaction or a polynomial."""
    effect: float = np.nan
    step: float = 1.0
    level: str | None = None
    reference: str | None = None


@dataclass(frozen=True)
class Tests:
    tested: tuple[str, ...]
    significant: tuple[str, ...]
    """Strongest first, as `positive` and `negative` are."""
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    insignificant: tuple[Named, ...]
    """With their p-values, smallest first."""
    reversed: tuple[str, ...]
    """Significant, and opposite in sign to the simple correlation with the response."""
    strongest: Strongest
    jointly: bool
    """The F test of a linear model finds the predictors significant together."""
    by_chance: bool
    """So many tests could give as many significant results, and one as strong, with no effect at all."""
    same_as: str | None = None
    """An earlier model of the same response with the same findings."""

    @property
    def findings(self) -> tuple[frozenset[str], ...]:
        return frozenset(self.tested), frozenset(self.positive), frozenset(self.negative)


def significance_level(config: Config) -> float:
    """5%, unless the stars have no such cut-off: prose must not disagree with the table beside it."""
    return min(config.star_cutoffs, key=lambda cutoff: abs(np.log(cutoff / 0.05)), default=0.05)


def overdispersed(model: FittedModel) -> bool:
    """So plainly that it must be said even without the diagnostics, since the tests then mislead."""
    if (model.plan.method, model.family, model.plan.settings.vcov) != ("glm", "poisson", None):
        return False
    return bool(model.statistics["deviance"] > 2 * model.statistics["df_residual"] > 0)


def settled(model: FittedModel) -> bool:
    """The coefficients converged, as they do even where theta cannot."""
    return model.converged or model.reduces_to_poisson


def statistic_letter(model: FittedModel) -> Literal["t", "z"]:
    # lmtest's coeftest refers every glm with a robust covariance to the normal distribution.
    robust_glm = model.plan.settings.vcov and model.plan.method != "lm"
    return "z" if model.family in _KNOWN_DISPERSION or robust_glm else "t"


def effects(model: FittedModel, table: pd.DataFrame) -> pd.DataFrame:
    """Without the intercept, or the levels that stand in for one: that these are not zero is no finding."""
    design = model.fit.design
    factors = [] if design.intercept else codings(design)
    baselines = [name for coding in factors if coding.columns == len(coding.levels) for name in coding.names]
    return table.drop(index=[INTERCEPT, *baselines], errors="ignore")


def coefficient_tests(model: FittedModel, study: Study) -> Tests | None:
    """None where there is nothing to test, or where the tests would mislead."""
    table = effects(model, model.coefficients).dropna(subset="p_value")
    if table.empty or model.separated or not settled(model):
        return None
    table = table.loc[largest_first(table["statistic"]).index]
    level = significance_level(study.project.config)
    passes = table["p_value"] < level
    estimates = table["estimate"][passes]
    term = table.index[0]
    top = table.iloc[0]
    strongest = Strongest(term, top["estimate"], top["statistic"], top["p_value"], statistic_letter(model))
    return Tests(
        tested=tuple(table.index),
        significant=tuple(estimates.index),
        positive=tuple(estimates.index[estimates > 0]),
        negative=tuple(estimates.index[estimates < 0]),
        insignificant=named(table["p_value"][~passes]),
        reversed=tuple(name for name, value in estimates.items() if _is_reversed(name, value, model, study)),
        strongest=_interpreted(strongest, model, study),
        jointly=not model.plan.settings.vcov and model.statistics.get("p_value", 1) < level,
        by_chance=bool(
            passes.any()
            and top["p_value"] * len(table) > level
            and bdtrc(passes.sum() - 1, len(table), level) > level
        ),
    )


def _interpreted(top: Strongest, model: FittedModel, study: Study) -> Strongest:
    variable = _lone_variable(top.term, model)
    if variable is None or model.link not in _SCALES:
        return top
    design, numeric = model.fit.design, study.description.numeric
    coding = next((coding for coding in codings(design) if top.term in coding.names), None)
    if coding and coding.reference is not None:
        level = coding.levels[int(coding.matrix[:, coding.names.index(top.term)].argmax())]
        top = replace(top, level=level, reference=coding.reference)
    elif not coding and variable in numeric.index and np.isfinite(numeric["sd"][variable]):
        row = numeric.loc[variable]
        if (row["min"], row["max"]) == (0, 1) and np.isin(row[["q1", "median", "q3"]], (0, 1)).all():
            top = replace(top, level="1", reference="0")
        else:
            top = replace(top, step=row["sd"])
    else:
        return top
    change = top.estimate * top.step
    return replace(
        top, scale=_SCALES[model.link], effect=change if model.link == "identity" else np.exp(change)
    )


def _lone_variable(column: str, model: FittedModel) -> str | None:
    """The column's variable, if that can change while every other term stays fixed."""
    design = model.fit.design
    position = design.columns.index(column)
    parts = design.spec.column_parts[position]
    if len(parts) != 1:
        return None
    variable = parts[0][0].strip("`")
    mention = re.compile(rf"(?<![\w.]){re.escape(variable)}(?![\w.])")
    return variable if sum(bool(mention.search(label)) for label in design.term_labels) == 1 else None


def _is_reversed(term: str, estimate: float, model: FittedModel, study: Study) -> bool:
    correlations = study.description.correlations
    variable, response = term.strip("`"), model.response.strip("`")
    if (
        model.link in _FALLING_LINKS
        or variable not in correlations.index
        or response not in correlations.index
    ):
        return False
    opposed = correlations.loc[variable, response] * np.sign(estimate) < -_NOTABLE_CORRELATION
    return bool(opposed and model.fit.design.intercept and _lone_variable(term, model))
