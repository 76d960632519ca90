"""Coefficients with their intervals, across models.

Only like quantities share an axis: each response and link has its own panel, and each coefficient is
multiplied by the standard deviation of its column, which takes the predictor's unit out of it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from statreport.paper.chart import Axis, Chart, Line, Mark, Panel, Pen, Rule, Segments
from statreport.paper.document import Figure
from statreport.paper.figures.pens import GUIDE, TALLEST_MM, TEXT_WIDTH_MM, length_mm, symbol_pen
from statreport.paper.figures.voice import Voice, in_batches, numbered
from statreport.paper.naming import INTERCEPT
from statreport.paper.terms import shown_terms

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel, Study

MOST_TERMS = 30
_COLUMNS = ["estimate", "conf_low", "conf_high"]
_DIVIDER = Pen("#dddddd", 0.4)


def _deviations(models: Sequence[FittedModel]) -> pd.Series:
    """Of each column, on the training rows of the first model that has it."""
    deviations: dict[str, float] = {}
    for model in models:
        design = model.fit.design
        for number, column in enumerate(design.columns):
            if column not in deviations and column != INTERCEPT:
                deviations[column] = float(design.x[:, number].std(ddof=1))
    return pd.Series(deviations, dtype=float)


def _standardised(model: FittedModel, deviations: pd.Series) -> pd.DataFrame:
    table = model.components.original.to_frame("estimate") if model.components else model.coefficients
    table = table[~table.index.duplicated()].reindex(index=deviations.index, columns=_COLUMNS)
    table.loc[~np.isfinite(table).all(axis=1), _COLUMNS[1:]] = np.nan
    return table.mul(deviations, axis=0)


def _marks(tables: list[tuple[pd.DataFrame, Pen]], terms: list[str]) -> tuple[Mark, ...]:
    marks: list[Mark] = [Rule("y", place + 0.5, _DIVIDER) for place in range(len(terms) - 1)]
    marks.append(Rule("x", 0.0, GUIDE))
    for number, (table, pen) in enumerate(tables):
        estimate, low, high = table.loc[terms].to_numpy(dtype=float).T
        places = np.arange(len(terms)) + (number - (len(tables) - 1) / 2) / (len(tables) + 0.8)
        marks += [Segments(low, places, high, places, pen), Line(estimate, places, replace(pen, width=0))]
    return tuple(marks)


def _figure(study: Study, scales: Sequence[list[FittedModel]], voice: Voice, key: str) -> Figure | None:
    names = {model.name for alike in scales for model in alike}
    models = [model for model in study.models.values() if model.name in names]
    deviations = _deviations(models)
    tables = {model.name: _standardised(model, deviations) for model in models}
    # Sizes are ranked within each model, since those of different panels are not comparable.
    sizes = pd.DataFrame({name: table["estimate"].abs() for name, table in tables.items()}).dropna(how="all")
    every = shown_terms(study, sizes.index)
    if not every:
        return None
    labels = {term: voice.naming.term(term) for term in every}
    longest = max(map(length_mm, labels.values()))
    pitch = max(1.25 * max(map(len, scales)) + 2.4, 4.2 if longest < 66 else 6.0)
    margins = 20 + 4 * (len(models) // 5)
    most = min(MOST_TERMS, int((TALLEST_MM - margins) / pitch))
    largest = set((sizes / sizes.max()).loc[every].mean(axis=1).fillna(0).nlargest(most).index)
    terms = [term for term in every if term in largest]

    pens = {
        model.name: replace(symbol_pen(number), width=0.8 * (model.plan.group == "regression"))
        for number, model in enumerate(models)
    }
    panels = []
    for number, alike in enumerate(scales):
        response, link = voice.naming.axis(alike[0].response), alike[0].link
        levels = alike[0].fit.design.response.levels
        if levels and len(levels) == 2:
            response = f"{response} = {levels[1]}"
        phrase = link if link in ("identity", "log", "logit") else "other"
        panels.append(
            Panel(
                _marks([(tables[model.name], pens[model.name]) for model in alike], terms),
                Axis(voice.text(f"coefficients.x.{phrase}", response=response, link=link)),
                Axis(names=tuple(labels[term] for term in terms), ticks=number == 0),
            )
        )
    legend = tuple((voice.naming.model(name), pen) for name, pen in pens.items()) if len(pens) > 1 else ()
    width = min(TEXT_WIDTH_MM, 45 + longest + 55 * len(panels))
    height = pitch * (len(terms) + 0.2) + margins - 5 * (not legend)
    notes = [voice.note("coefficients.note")]
    if tested := [tables[model.name].loc[terms] for model in models if model.plan.group == "regression"]:
        estimated = pd.concat(tested).dropna(subset="estimate")
        notes.append(voice.note("coefficients.intervals", unbounded=bool(estimated.isna().any(axis=None))))
    if any(model.plan.group != "regression" for model in models):
        notes.append(voice.note("coefficients.no_intervals"))
    if len(panels) > 1:
        notes.append(voice.note("coefficients.panels"))
    if len(every) > len(terms):
        notes.append(voice.note("coefficients.largest", shown=len(terms), count=len(every)))
    return voice.figure(
        key,
        "coefficients.caption",
        Chart(tuple(panels), width, height, len(panels), legend=legend),
        notes,
        models=lambda naming: [naming.model_phrase(model.name) for model in models],
        responses=lambda naming: [*dict.fromkeys(naming.variable(model.response) for model in models)],
    )


def coefficient_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    if not study.project.config.extras.coefficient_plot:
        return
    by_scale = defaultdict(list)
    for model in study.models.values():
        by_scale[model.response, model.link].append(model)
    number = 0
    for scales in in_batches(list(by_scale.values()), 3):
        if figure := _figure(study, scales, voice, numbered("fig-coefficients", number)):
            number += 1
            yield figure
