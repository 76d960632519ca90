"""The numeric variables and dates that the descriptive figures show."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from statreport.paper.chart import Axis
from statreport.paper.figures.sampling import sample_rows

if TYPE_CHECKING:
    from statreport.paper.document import Inlines
    from statreport.paper.figures.voice import Voice
    from statreport.study.outcome import Study


def values_of(study: Study, name: str) -> np.ndarray:
    """A column as numbers, NaN where missing: a date as days since 1970, and a factor as its codes."""
    column = study.data.frame[name]
    if name in study.description.dates:
        return np.asarray((column.dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1), dtype=float)
    if name in study.description.counts:
        codes = column.astype("category").cat.codes.to_numpy()
        return np.where(codes < 0, np.nan, codes)
    return np.asarray(column, dtype=float)


def finite(values: np.ndarray) -> np.ndarray:
    known = np.isfinite(values)
    return values if known.all() else values[known]


def axis_of(study: Study, name: str, values: np.ndarray, label: str = "", *, ticks: bool = True) -> Axis:
    if name in study.description.dates:
        return Axis(label, kind="date", ticks=ticks)
    known = finite(values)
    return Axis(label, kind="whole" if (known == np.rint(known)).all() else "number", ticks=ticks)


def varying(study: Study) -> list[str]:
    """The numeric variables and dates that are not constant."""
    description = study.description
    numeric = description.numeric
    names = set(numeric.index[numeric["max"] > numeric["min"]])
    names |= {name for name, (first, last) in description.dates.items() if first != last}
    return [name for name in description.variables if name in names]


def closest(study: Study, names: list[str], most: int) -> list[str]:
    """The responses among the names, and as many others as fit, by their correlation with a response."""
    if len(names) <= most:
        return names
    responses, correlations = study.description.responses, study.description.correlations
    rows = sample_rows(len(study.data.frame), ())
    known = [name for name in names if name in correlations.index or name in study.description.dates]
    strength = pd.Series(0.0, index=names)
    for response in responses:
        if response in correlations.columns and not study.description.dates:
            found = correlations[response]
        else:
            sample = pd.DataFrame({name: values_of(study, name)[rows] for name in {*known, response}})
            found = sample.corr()[response]
        strength = np.fmax(strength, found.abs().reindex(names))
    strength[strength.index.isin(responses)] = np.inf
    chosen = set(strength.sort_values(ascending=False, kind="stable").index[:most])
    return [name for name in names if name in chosen]


def closest_note(study: Study, voice: Voice, names: list[str]) -> Inlines:
    count = len(study.description.numeric) + len(study.description.dates)
    return voice.note("closest", shown=len(names), count=count)
