"""The four panels of R's plot(lm), with the extreme rows labelled."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from statreport.paper.chart import Axis, Chart, Cloud, Labels, Line, Mark, Panel, Pen, Rule, Segments
from statreport.paper.document import Figure
from statreport.paper.figures.pens import BAR, GUIDE, TEXT_WIDTH_MM, TREND
from statreport.paper.figures.sampling import MOST_POINTS, sample_rows, visible_points
from statreport.paper.figures.voice import Voice

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel, Study

_LABELLED = 3
_POINT = Pen(BAR.colour, 0, symbol="circle", size=2.0)
_CONTOURS = {0.5: Pen("#555555", 0.6, "dashed"), 1.0: Pen("#555555", 0.6, "dashdot")}


def _largest(sizes: np.ndarray) -> np.ndarray:
    known = np.flatnonzero(np.isfinite(sizes))
    if len(known) > _LABELLED:
        known = known[sizes[known] >= np.partition(sizes[known], -_LABELLED)[-_LABELLED]]
    return known[np.argsort(-sizes[known], kind="stable")[:_LABELLED]]


def smooth(x: np.ndarray, y: np.ndarray, *, robust: bool) -> tuple[np.ndarray, np.ndarray]:
    """The lowess curve of R's panel.smooth. It is empty where there is too little to smooth."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if len(x) < 5 or not np.ptp(x) > 0:
        return x[:0], y[:0]
    with np.errstate(all="ignore"):
        along, level = lowess(y, x, frac=2 / 3, it=3 if robust else 0, delta=0.01 * np.ptp(x)).T
    kept = visible_points(200, along)
    return along[kept], level[kept]


@dataclass(frozen=True)
class _Rows:
    numbers: np.ndarray
    """In the data, from 1."""
    drawn: np.ndarray
    glm: bool

    def labels(self, x: np.ndarray, y: np.ndarray, sizes: np.ndarray) -> tuple[Mark, ...]:
        rows = _largest(sizes)
        return Line(x[rows], y[rows], _POINT), Labels(x[rows], y[rows], tuple(map(str, self.numbers[rows])))

    def scatter(self, x: np.ndarray, y: np.ndarray, sizes: np.ndarray) -> tuple[Mark, ...]:
        # The extreme rows that are added to a sample would pull the curve towards them.
        fair = sample_rows(len(x), ())
        # R smooths a glm's residuals without the robust rounds, which would ignore the rarer outcome.
        trend = Line(*smooth(x[fair], y[fair], robust=not self.glm), TREND)
        return Cloud(x[self.drawn], y[self.drawn]), trend, *self.labels(x, y, sizes)


def _quantile_marks(rows: _Rows, quantiles: np.ndarray, residuals: np.ndarray) -> tuple[Mark, ...]:
    known = np.isfinite(quantiles) & np.isfinite(residuals)
    x, y = quantiles[known], residuals[known]
    x.sort()
    y.sort()
    kept = visible_points(180, x, y)
    # As qqline does, the line passes through the quartiles of the sample and of the (half-)normal.
    first, third = (0.318639, 1.150349) if rows.glm else (-0.674490, 0.674490)
    low, high = np.quantile(y, [0.25, 0.75])
    line = low + (x[[0, -1]] - first) * (high - low) / (third - first)
    return (
        Line(x[[0, -1]], line, GUIDE),
        Cloud(x, y) if len(x) < 150 else Line(x[kept], y[kept], _POINT),
        *rows.labels(quantiles, residuals, np.abs(residuals)),
    )


def _contours(leverage: np.ndarray, residuals: np.ndarray, rank: int) -> list[Line]:
    """Where Cook's distance is 0.5 and 1, as far as that lies among the points."""
    known = np.isfinite(leverage) & np.isfinite(residuals)
    most = float(leverage[known].max())
    lines = []
    for distance, pen in _CONTOURS.items():
        for reach in (float(residuals[known].min()), float(residuals[known].max())):
            least = distance * rank / (distance * rank + reach**2)
            if least < most:
                along = np.linspace(least, most, 40)
                lines.append(
                    Line(along, np.sign(reach) * np.sqrt(distance * rank * (1 - along) / along), pen)
                )
    return lines


def _panel(say: Callable[[str], str], marks: tuple[Mark, ...], title: str, x: str, y: str) -> Panel:
    return Panel(marks, Axis(say(x), kind="whole" if x == "row" else "number"), Axis(say(y)), say(title))


def _figure(study: Study, model: FittedModel, voice: Voice) -> Figure | None:
    table = model.fit.diagnostics()
    fitted, residual, standardised, ordered, leverage, cook = (
        table[name].to_numpy(dtype=float)
        for name in ("fitted", "residual", "std_residual", "qq_residual", "leverage", "cooks_distance")
    )
    if np.isfinite(standardised).sum() < 2:
        return None
    drawn = sample_rows(len(table), (fitted, residual, standardised, leverage))
    rows = _Rows(study.data.train[model.fit.design.rows] + 1, drawn, model.plan.method != "lm")

    def say(phrase: str) -> str:
        return voice.text(f"diagnostics.{phrase}", glm=rows.glm)

    zero, size = Rule("y", 0.0, GUIDE), np.abs(standardised)
    panels = [
        _panel(
            say,
            (zero, *rows.scatter(fitted, residual, np.abs(residual))),
            "fitted_title",
            "fitted",
            "residual",
        ),
        _panel(
            say,
            _quantile_marks(rows, model.fit.qq_quantiles().to_numpy(), ordered),
            "quantile_title",
            "quantile",
            "ordered",
        ),
        _panel(say, rows.scatter(fitted, np.sqrt(size), size), "spread_title", "fitted", "root"),
    ]
    legend = [(say("smooth"), TREND)]
    notes = [voice.note("diagnostics.note")]
    exact = np.isnan(standardised) & (leverage > 0.5)
    leverage = np.where(np.isnan(standardised), np.nan, leverage)
    if np.nanmax(leverage) - np.nanmin(leverage) < 1e-8 * np.nanmax(leverage):
        numbers = rows.numbers.astype(float)
        spikes = Segments(numbers[drawn], 0 * cook[drawn], numbers[drawn], cook[drawn], Pen(BAR.colour, 0.5))
        panels.append(_panel(say, (spikes, *rows.labels(numbers, cook, cook)), "cook_title", "row", "cook"))
        notes.append(voice.note("diagnostics.equal_leverage"))
    else:
        contours = _contours(leverage, standardised, model.fit.rank)
        marks = (zero, *contours, *rows.scatter(leverage, standardised, cook))
        panels.append(_panel(say, marks, "leverage_title", "leverage", "standardised"))
        legend += [
            (voice.text("diagnostics.contour", distance=f"{distance:g}"), pen)
            for distance, pen in _CONTOURS.items()
            if any(line.pen == pen for line in contours)
        ]
    if exact.any():
        notes.append(voice.note("diagnostics.exact", count=int(exact.sum())))
    if len(table) > MOST_POINTS:
        notes.append(voice.note("sampled", shown=MOST_POINTS, count=len(table)))
    return voice.figure(
        f"fig-diagnostics-{model.name}",
        "diagnostics.caption",
        Chart(tuple(panels), TEXT_WIDTH_MM - 10, 106, 2, legend=tuple(legend)),
        notes,
        model=lambda naming: naming.model_phrase(model.name),
    )


def diagnostic_figures(study: Study, voice: Voice) -> Iterator[Figure]:
    for model in study.models.values():
        if model.diagnostics is not None and (figure := _figure(study, model, voice)):
            yield figure
