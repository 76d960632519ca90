"""The scree plot, and cross-validated error against the number of components."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from statreport.paper.chart import Axis, Chart, Line, Mark, Panel, Pen, Rule
from statreport.paper.document import Figure
from statreport.paper.figures.pens import BLUE, CHOSEN, GUIDE, TEXT_WIDTH_MM, VERMILION
from statreport.paper.figures.voice import Voice

if TYPE_CHECKING:
    import pandas as pd

    from statreport.study.outcome import FittedModel, Study

MOST_COMPONENTS = 30
_MAIN = Pen(BLUE, symbol="circle", size=3.0)
_ADJUSTED = Pen(VERMILION, 0.8, "dashed", "ring", 4.8)


def _curve(values: pd.Series, pen: Pen) -> Line:
    if len(values) > 16:
        pen = replace(pen, size=0.62 * pen.size)
    return Line(values.index.to_numpy(dtype=float), values.to_numpy(dtype=float, copy=True), pen)


def scree_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    principal = study.principal
    if principal is None:
        return
    variance = principal.variance.iloc[:MOST_COMPONENTS]
    scaled = principal.fit.scale is not None
    x = Axis(voice.text("scree.x"), kind="whole")
    panels = (
        Panel(
            (*([Rule("y", 1.0, GUIDE)] if scaled else []), _curve(variance["eigenvalue"], _MAIN)),
            x,
            Axis(voice.text("scree.eigenvalue")),
        ),
        Panel(
            (_curve(variance["cumulative"], _MAIN),),
            x,
            Axis(voice.text("scree.cumulative"), (0.0, 1.05), "percent"),
        ),
    )
    notes = [
        voice.note("scree.note", scaled=scaled, all_rows=principal.rows == "all" or not len(study.data.test))
    ]
    if len(principal.variance) > len(variance):
        notes.append(voice.note("first_components", shown=len(variance), count=len(principal.variance)))
    yield voice.figure("fig-scree", "scree.caption", Chart(panels, 145, 48, 2), notes)


def _validation_figure(model: FittedModel, ncomp: int, voice: Voice) -> Figure:
    fit = model.fit
    last = min(fit.ncomp, max(MOST_COMPONENTS, ncomp + 5))
    panels = []
    for name, table in (("msep", fit.msep()), ("rmsep", fit.rmsep()), ("r2", fit.r2())):
        marks: list[Mark] = [Rule("x", float(ncomp), CHOSEN)]
        for column, pen in (("adjCV", _ADJUSTED), ("CV", _MAIN)):
            if column in table:
                marks.append(_curve(table[column].loc[:last], pen))
        x = Axis(voice.text("validation.x"), kind="whole")
        panels.append(Panel(tuple(marks), x, Axis(voice.text(f"validation.{name}"))))
    legend = (
        (voice.text("validation.cv"), _MAIN),
        (voice.text("validation.adjusted"), _ADJUSTED),
        (voice.text("validation.used"), CHOSEN),
    )
    notes = [voice.note("validation.note", leave_one_out=fit.validation == "LOO", folds=fit.nsegments)]
    if fit.ncomp > last:
        notes.append(voice.note("first_components", shown=last, count=fit.ncomp))
    return voice.figure(
        f"fig-validation-{model.name}",
        "validation.caption",
        Chart(tuple(panels), TEXT_WIDTH_MM, 50, 3, legend=legend),
        notes,
        model=lambda naming: naming.model_phrase(model.name),
    )


def validation_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    for model in study.models.values():
        if model.components is not None:
            yield _validation_figure(model, model.components.ncomp, voice)
