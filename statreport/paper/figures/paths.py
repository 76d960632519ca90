"""For each penalised model, its coefficient paths beside its cross-validated error."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from statreport.paper.chart import Axis, Chart, Line, Mark, Panel, Pen, Rule, Segments
from statreport.paper.document import Figure
from statreport.paper.figures.pens import (
    ALTERNATIVE,
    CHOSEN,
    FAINT,
    TEXT_WIDTH_MM,
    VERMILION,
    length_mm,
    line_pen,
)
from statreport.paper.figures.voice import Voice, in_batches, numbered

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel, Study

MOST_PATHS = 60
MOST_NAMED = 10
_FIXED = Pen("#000000", 0.7)


def _fixed(model: FittedModel) -> float:
    """The penalty that the config sets; 0, which has no place on a log scale, if it sets none."""
    return model.penalty.value if model.penalty and model.penalty.rule == "fixed" else 0.0


def _paths(model: FittedModel) -> tuple[np.ndarray, np.ndarray]:
    """The standardised paths, and the rows of those that leave zero, largest first."""
    fit = model.fit.glmnet_fit
    paths = fit.beta.to_numpy() * fit.predictor_sd[:, None]
    reach = np.abs(paths).max(axis=1)
    return paths, np.argsort(-reach, kind="stable")[: np.count_nonzero(reach)]


def _room_for_names(models: Sequence[FittedModel], voice: Voice) -> int:
    """Long names take two or three lines each, so fewer of them fit."""
    terms = [
        term for model in models for term in model.fit.glmnet_fit.beta.index[_paths(model)[1][:MOST_NAMED]]
    ]
    longest = max((length_mm(voice.naming.term(term)) for term in terms), default=0)
    return MOST_NAMED if longest < 36 else 7 if longest < 64 else 5


def _panels(model: FittedModel, voice: Voice, pens: dict[str, Pen], named: int) -> tuple[Panel, Panel]:
    cv, fit = model.fit, model.fit.glmnet_fit
    penalties = ((cv.lambda_min, CHOSEN), (cv.lambda_1se, ALTERNATIVE), (_fixed(model), _FIXED))
    rules = [Rule("x", float(-np.log(value)), pen) for value, pen in penalties if value > 0]
    x, title = Axis(voice.text("paths.x")), voice.naming.model(model.name)

    along = -np.log(fit.lambdas)
    paths, drawn = _paths(model)
    lines = [Line(along, paths[row].copy(), FAINT) for row in drawn[named:MOST_PATHS]]
    for row in np.sort(drawn[:named]):
        term = fit.beta.index[row]
        pen = pens.setdefault(term, line_pen(len(pens)))
        lines.append(Line(along, paths[row].copy(), pen, voice.naming.term(term)))
    left = Panel(
        (Rule("y", 0.0, FAINT), *rules, *lines),
        x,
        Axis(voice.text("paths.y")),
        voice.text("paths.paths_title", model=title),
        tuple(zip(along.tolist(), map(str, map(int, fit.df)), strict=True)),
    )

    along = -np.log(cv.lambdas)
    errors: tuple[Mark, ...] = (
        Segments(along, np.asarray(cv.cvlo), along, np.asarray(cv.cvup), Pen("#9a9a9a", 0.5)),
        *rules,
        Line(along, np.asarray(cv.cvm), Pen(VERMILION, 0, symbol="circle", size=2.0)),
    )
    right = Panel(
        errors,
        x,
        Axis(voice.text(f"paths.measures.{cv.type_measure}")),
        voice.text("paths.error_title", model=title),
        tuple(zip(along.tolist(), map(str, map(int, cv.nzero)), strict=True)),
    )
    return left, right


def _figure(models: Sequence[FittedModel], voice: Voice, key: str, pens: dict[str, Pen]) -> Figure:
    named = _room_for_names(models, voice)
    panels = tuple(panel for model in models for panel in _panels(model, voice, pens, named))
    legend = [(voice.text("paths.minimum"), CHOSEN), (voice.text("paths.one_se"), ALTERNATIVE)]
    if any(map(_fixed, models)):
        legend.append((voice.text("paths.fixed"), _FIXED))
    chart = Chart(panels, TEXT_WIDTH_MM, 5 + 58 * len(models), 2, legend=tuple(legend))
    notes = [voice.note("paths.note")]
    most = max(len(_paths(model)[1]) for model in models)
    if most > MOST_PATHS:
        notes.append(voice.note("paths.largest", shown=MOST_PATHS, count=most))
    if most > named:
        notes.append(voice.note("paths.named", shown=named))
    return voice.figure(
        key,
        "paths.caption",
        chart,
        notes,
        models=lambda naming: [naming.model_phrase(model.name) for model in models],
    )


def path_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    penalised = [model for model in study.models.values() if model.plan.group == "penalised"]
    pens: dict[str, Pen] = {}
    for number, models in enumerate(in_batches(penalised, 3)):
        yield _figure(models, voice, numbered("fig-paths", number), pens)
