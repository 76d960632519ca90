"""Which of a file's columns a first study can use as they stand, and what kind of response it has."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from statreport.data.cells import quoted
from statreport.data.numbers import FEW
from statreport.errors import InputError

Kind = Literal["continuous", "count", "binary"]

MAX_LEVELS = 50
_TOO_MANY_LEVELS = "too many levels for these rows"
_SAMPLE = 20_000
_TIME = re.compile("(?i)year|time|age|day|week|month")
_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(row ?names?|row|index|obs|serial|unnamed: 0)$)|[a-z]I[Dd]$|编号|序号"
    r"|(?i:^(sample|case|record|row|subject|patient|serial)[ _.]?(number|num|no)\.?$)"
)


@dataclass(frozen=True)
class Screened:
    kept: list[str]
    left_out: dict[str, str]
    """Each column with the reason."""


def response_kind(values: pd.Series) -> Kind:
    name, seen = quoted(str(values.name)), values.dropna()
    different = seen.nunique()
    if different < 2:
        raise InputError(f"the response {name} {'never varies' if different else 'is empty'}. Choose another")
    if different == 2 and seen.dtype.kind != "M":
        return "binary"
    if seen.dtype.kind not in "if":
        found = "holds dates" if seen.dtype.kind == "M" else f"has {different:,} categories"
        raise InputError(
            f"the response {name} {found}, and statreport models numbers, counts and two-way outcomes. "
            "Choose another column, or recode this one"
        )
    if np.isinf(values).any():
        raise InputError(
            f"the response {name} is infinite in row {np.isinf(values).argmax() + 1:,}. Correct it"
        )
    # Whole numbers far from zero, such as incomes or weights in grams, are measurements.
    counted = (seen >= 0).all() and (seen % 1 == 0).all() and seen.min() <= 10 and seen.median() <= 100
    return "count" if counted else "continuous"


def screen_columns(frame: pd.DataFrame, response: str, drop: Collection[str] = ()) -> Screened:
    """Only rows with a response count, since no model sees the others."""
    if frame[response].hasnans:
        frame = frame[frame[response].notna()]
    outcome = frame[response]
    reasons = {
        str(name): "as asked" if name in drop else _unfit(values, outcome)
        for name, values in frame.items()
        if name != response
    }
    left_out = {name: reason for name, reason in reasons.items() if reason}
    kept = [name for name in reasons if name not in left_out]
    # Gaps in different rows add up, and a row with any gap is lost to every model.
    gaps = {name: frame[name].isna().to_numpy() for name in kept if frame[name].hasnans}
    per_row = sum(gaps.values(), np.zeros(len(frame), int))
    for name in sorted(gaps, key=lambda name: -gaps[name].sum()):
        if (per_row == 0).mean() >= 0.5:
            break
        per_row -= gaps[name]
        left_out[name] = "its gaps, with those of other columns, would cost over half the rows"
    if gaps:
        complete = frame[per_row == 0]
        for name in kept:
            if name not in left_out and complete[name].nunique() < 2:
                left_out[name] = "constant in the complete rows"
            elif name not in left_out and _has_too_many_levels(complete[name]):
                left_out[name] = _TOO_MANY_LEVELS
    # A lone predictor stays, since the paper can at least report the separation.
    if len(rest := [name for name in kept if name not in left_out]) > 1 and outcome.nunique() == 2:
        cuts = [name for name in rest if _is_cut(frame[name], outcome)]
        if len(cuts) == 1:
            left_out[cuts[0]] = "the response is this column cut in two"
    return Screened([name for name in kept if name not in left_out], left_out)


def is_identifier(values: pd.Series) -> bool:
    seen = values.dropna()
    if seen.dtype.kind in "bM" or (seen.dtype.kind == "f" and (seen.iloc[:_SAMPLE] % 1 != 0).any()):
        return False
    different = seen.nunique()
    if _IDENTIFIER.search(str(values.name)) and different > 2:
        return True
    if seen.dtype.kind not in "if":
        return different > max(FEW, len(seen) / 2) or different == len(seen) > 2
    if different < len(seen) or len(seen) < 8 or _TIME.search(str(values.name)):
        return False
    # A short run such as 58 to 72 is more likely the settings of an experiment than serial numbers.
    serial = len(seen) >= 30 or not 1 < seen.min() < 100
    return bool(serial and seen.max() - seen.min() == len(seen) - 1)


def _unfit(values: pd.Series, outcome: pd.Series) -> str | None:
    gaps = int(values.isna().sum())
    if gaps == len(values):
        return "empty"
    if gaps * 2 > len(values):
        return "mostly missing"
    if values.iloc[:100].nunique() < 2 and values.nunique() < 2:
        return "constant"
    if values.dtype.kind == "M":
        return "a date"
    is_factor = isinstance(values.dtype, pd.CategoricalDtype)
    if is_identifier(values):
        is_prose = is_factor and values.cat.categories[:100].str.count(" ").to_numpy().mean() > 2
        return "free text" if is_prose else "an identifier"
    if _has_too_many_levels(values):
        return _TOO_MANY_LEVELS
    if values.dtype.kind == "f" and np.isinf(values).any():
        return "holds infinite values"
    return "a copy of the response" if _copies(values, outcome) else None


def _has_too_many_levels(values: pd.Series) -> bool:
    most = min(MAX_LEVELS, max(4, len(values) / 4))
    return isinstance(values.dtype, pd.CategoricalDtype) and values.nunique() > most


def _is_cut(values: pd.Series, outcome: pd.Series) -> bool:
    """Whether a threshold on a number gives the binary response, in too many rows for chance."""
    if values.dtype.kind not in "if":
        return False
    x, first = values.to_numpy(float), (outcome == outcome.iloc[0]).to_numpy(bool)
    one, other = x[first & ~np.isnan(x)], x[~first & ~np.isnan(x)]
    return min(len(one), len(other)) >= 15 and bool(one.max() < other.min() or other.max() < one.min())


def _copies(values: pd.Series, outcome: pd.Series) -> bool:
    """Whether one is the other recoded, rescaled or transformed."""
    step = 1 + len(values) // _SAMPLE
    x, y = (_codes(column.iloc[::step]) for column in (values, outcome))
    x, y = x[known := ~np.isnan(x)], y[known]
    if len(x) < 10 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return False
    if abs(np.corrcoef(x, y)[0, 1]) > 1 - 1e-6:
        return True
    # Steady growth keeps the order of time, and is no copy of it.
    if (
        _TIME.search(str(values.name))
        and not _TIME.search(str(outcome.name))
        and outcome.nunique() == len(outcome) < 100
    ):
        return False
    # A transformation keeps the order. So does a cut into groups, at least among many rows.
    ordered = x[np.lexsort((x, y))], -x[np.lexsort((-x, y))]
    follows = any((np.diff(sequence) >= 0).all() for sequence in ordered)
    determined = len(np.unique(x + 1j * y)) == len(np.unique(y))
    return follows and determined and len(x) >= 20 and not _in_clusters(x, y)


def _in_clusters(x: np.ndarray, y: np.ndarray) -> bool:
    """Doses with a strong effect leave gaps between their groups of responses, which a cut does not."""
    order = np.argsort(y)
    steps, between = np.diff(y[order]), np.diff(x[order]) != 0
    within = steps[~between & (steps > 0)]
    return len(within) > 0 and bool(np.median(steps[between]) > 10 * np.median(within))


def _codes(values: pd.Series) -> np.ndarray:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.cat.codes.where(values.notna())
    return values.to_numpy(float, na_value=np.nan)
