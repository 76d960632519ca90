"""How well models predict: ROC curves for a binary response, and observed against predicted for others."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from statreport.models.measures import auc, roc_curve
from statreport.paper.chart import Axis, Chart, Cloud, Line, Panel
from statreport.paper.document import Figure
from statreport.paper.figures.pens import FAINT, TEXT_WIDTH_MM, TREND, grid_columns, length_mm, line_pen
from statreport.paper.figures.sampling import MOST_POINTS, sample_rows, visible_points
from statreport.paper.figures.voice import Voice, in_batches, numbered

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel, Scored, Study


def _on_shared_rows(scored: Sequence[Scored]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Observed and predicted values on the rows that every model has; none if those lack a class."""
    shared = np.bincount(np.concatenate([np.unique(one.rows) for one in scored])) == len(scored)
    pairs = [(one.observed[shared[one.rows]], one.predicted[shared[one.rows]]) for one in scored]
    return pairs if pairs[0][0].any() and not pairs[0][0].all() else []


def _roc_figure(models: list[FittedModel], voice: Voice, key: str) -> Figure | None:
    tests = [model.test for model in models if model.test is not None]
    held_out = _on_shared_rows(tests) if len(tests) == len(models) else []
    pairs = held_out or _on_shared_rows([model.train for model in models])
    if not pairs:
        return None
    lines, legend = [Line((0.0, 1.0), (0.0, 1.0), FAINT)], []
    for number, (model, (observed, predicted)) in enumerate(zip(models, pairs, strict=True)):
        false, true = roc_curve(observed, predicted)
        kept = visible_points(1000, false, true)
        lines.append(Line(false[kept], true[kept], line_pen(number)))
        label = voice.text("roc.entry", model=voice.naming.model(model.name), auc=auc(observed, predicted))
        legend.append((label, line_pen(number)))
    x, y = (Axis(voice.text(f"roc.{side}"), (-0.02, 1.02)) for side in "xy")
    height = 68.0 if len(models) <= 8 else 84.0
    width = min(TEXT_WIDTH_MM, height + 15 + max(length_mm(label) for label, _ in legend))
    return voice.figure(
        key,
        "roc.caption",
        Chart((Panel(tuple(lines), x, y),), width, height, legend=tuple(legend), legend_beside=True),
        [voice.note("roc.note", test=bool(held_out), count=len(pairs[0][0]))],
        response=lambda naming: naming.variable(models[0].response),
        count=lambda naming: len(models),
    )


def roc_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    by_response = defaultdict(list)
    for model in study.models.values():
        if model.binary:
            by_response[model.response].append(model)
    number = 0
    for models in by_response.values():
        if figure := _roc_figure(models, voice, numbered("fig-roc", number)):
            number += 1
            yield figure


def _prediction_figure(models: Sequence[FittedModel], voice: Voice, key: str) -> Figure:
    held_out = all(model.test is not None for model in models)
    scored = [model.test if held_out and model.test else model.train for model in models]
    panels = []
    for model, one in zip(models, scored, strict=True):
        rows = sample_rows(len(one.rows), (one.observed, one.predicted, one.observed - one.predicted))
        predicted, observed = one.predicted[rows], one.observed[rows]
        both = np.concatenate([predicted, observed])
        ends = tuple(float(end(both[np.isfinite(both)])) for end in (np.min, np.max))
        response = voice.naming.axis(model.response)
        panels.append(
            Panel(
                (Cloud(predicted, observed), Line(ends, ends, replace(TREND, width=0.8))),
                Axis(voice.text("predictions.x", response=response)),
                Axis(voice.text("predictions.y", response=response)),
                voice.naming.model(model.name) if len(models) > 1 else "",
            )
        )
    columns = grid_columns(len(panels), 3 if len(panels) <= 9 else 4)
    width, height = {1: (85, 64), 2: (140, 60), 3: (TEXT_WIDTH_MM, 52), 4: (TEXT_WIDTH_MM, 45)}[columns]
    notes = [voice.note("predictions.note", test=held_out)]
    if (most := max(len(one.rows) for one in scored)) > MOST_POINTS:
        notes.append(voice.note("sampled", shown=MOST_POINTS, count=most))
    return voice.figure(
        key,
        "predictions.caption",
        Chart(tuple(panels), width, height * math.ceil(len(panels) / columns), columns),
        notes,
        models=lambda naming: [naming.model_phrase(model.name) for model in models],
    )


def prediction_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    """Penalised and component models have figures of their own, so a study with any goes without these."""
    if all(model.plan.group == "regression" for model in study.models.values()):
        models = [model for model in study.models.values() if not model.binary]
        for number, batch in enumerate(in_batches(models, 12)):
            yield _prediction_figure(batch, voice, numbered("fig-predictions", number))
