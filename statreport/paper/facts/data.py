"""Facts about the data: the split, missing values, distributions, factors and correlations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from statreport.paper.document import Number
from statreport.paper.facts.named import Named, largest_first, named
from statreport.paper.figures.boxes import grouping_variable
from statreport.paper.tables.cells import statistic
from statreport.study.describe import as_factor

if TYPE_CHECKING:
    from statreport.formula.design import Design
    from statreport.study.outcome import Description, Study

STRONG_CORRELATION = 0.8
_SKEWED = 0.1
"""How far the mean must lie from the median, in standard deviations."""
_MOST_LEVELS_IN_A_SENTENCE = 5


@dataclass(frozen=True)
class Coding:
    variable: str
    levels: tuple[str, ...]
    names: tuple[str, ...]
    matrix: np.ndarray

    @property
    def columns(self) -> int:
        return len(self.names)

    @property
    def reference(self) -> str | None:
        """The level that dummy variables leave out; None under any other coding."""
        blank = np.flatnonzero(~self.matrix.any(axis=1))
        return self.levels[blank[0]] if len(blank) == 1 and np.isin(self.matrix, (0, 1)).all() else None


@dataclass(frozen=True)
class LostLevels:
    """In the data, but in none of the rows fitted."""

    variable: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Shares:
    variable: str
    levels: tuple[Named, ...]
    is_response: bool


@dataclass(frozen=True)
class Spread:
    variable: str
    min: Number
    max: Number
    mean: Number
    median: Number
    sd: Number
    mode: Number | None
    skew: Literal["left", "right"] | None


@dataclass(frozen=True)
class Correlations:
    response: str
    with_response: tuple[Named, ...]
    """Strongest first."""
    pairs: int
    strong: int
    closest: tuple[str, ...]
    largest: float
    partial: bool
    """Only some of the numeric variables were correlated."""
    threshold: float = STRONG_CORRELATION

    @property
    def pervasive(self) -> bool:
        """Enough pairs are strongly correlated for a few components to carry most of the variance."""
        return self.strong * 4 >= self.pairs > 0

    @property
    def decimals(self) -> int:
        """Enough that a correlation short of one does not print as one."""
        return next((n for n in (2, 3, 4) if abs(round(self.largest, n)) < 1), 2)


@dataclass(frozen=True)
class Boxes:
    by: str
    response: str | None = None
    groups: int = 0
    lowest: str = ""
    """The level at which the response's mean is least."""
    highest: str = ""


@dataclass(frozen=True)
class DataFacts:
    rows: int
    train: int
    test: int
    split: Literal["none", "first", "share", "rule"]
    rule: str
    variables: tuple[str, ...]
    predictors: tuple[str, ...]
    factors: tuple[str, ...]
    missing: tuple[Named, ...]
    codings: tuple[Coding, ...]
    lost_levels: tuple[LostLevels, ...]
    shares: tuple[Shares, ...]
    spreads: tuple[Spread, ...]
    correlations: Correlations | None
    boxes: Boxes | None


def data_facts(study: Study) -> DataFacts:
    description, data = study.description, study.data
    designs = [model.fit.design for model in study.models.values()]
    predictors = tuple(dict.fromkeys(name for design in designs for name in design.spec.predictor_variables))
    factors: dict[str, Coding] = {}
    for coding in (coding for design in designs for coding in codings(design)):
        factors.setdefault(coding.variable, coding)
    missing = sorted(description.missing.items(), key=lambda entry: -entry[1])
    return DataFacts(
        rows=len(data.frame),
        train=len(data.train),
        test=len(data.test),
        split=_split(study),
        rule=str(study.project.config.data.train),
        variables=description.variables,
        predictors=predictors,
        factors=tuple(factors),
        missing=tuple(Named(name, count) for name, count in missing if count),
        codings=tuple(factors.values()),
        lost_levels=_lost_levels(description, factors),
        shares=_shares(description),
        spreads=tuple(
            _spread(name, description)
            for name in description.responses
            if name in description.numeric.index and not _is_indicator(name, description)
        )[:3],
        correlations=_correlations(description, predictors),
        boxes=_boxes(study),
    )


def codings(design: Design) -> list[Coding]:
    """Each factor's coding. Without an intercept, R gives the first factor a column for every level."""
    found = []
    for label, factor in design.spec.factors.items():
        own = [
            name
            for name, parts in zip(design.columns, design.spec.column_parts, strict=True)
            if [variable for variable, _ in parts] == [label]
        ]
        levels = tuple(map(str, factor.levels))
        if own:
            matrix = np.eye(len(own)) if len(own) == len(levels) else factor.contrast
            found.append(Coding(label, levels, tuple(own), matrix))
    return found


def _lost_levels(description: Description, factors: dict[str, Coding]) -> tuple[LostLevels, ...]:
    found = []
    for label, coding in factors.items():
        if (counts := description.counts.get(label.strip("`"))) is not None:
            lost = tuple(level for level, rows in counts.items() if rows and level not in coding.levels)
            found += [LostLevels(label, lost)] if lost else []
    return tuple(found)


def _split(study: Study) -> Literal["none", "first", "share", "rule"]:
    if not len(study.data.test):
        return "none"
    if isinstance(study.project.config.data.train, float):
        return "share"
    return "first" if study.data.test.min() == len(study.data.train) == study.data.train.max() + 1 else "rule"


def _boxes(study: Study) -> Boxes | None:
    description, frame, by = study.description, study.data.frame, grouping_variable(study)
    if by is None:
        return None
    response = next((name for name in description.responses if name in description.numeric.index), None)
    if response is None or by not in description.counts:
        return Boxes(by)
    means = frame[response].groupby(as_factor(frame[by])).mean().dropna()
    if means.nunique() < 2:
        return Boxes(by)
    return Boxes(by, response, len(means), str(means.idxmin()), str(means.idxmax()))


def _shares(description: Description) -> tuple[Shares, ...]:
    small = [
        Shares(name, named(counts / counts.sum()), name in description.responses)
        for name, counts in description.counts.items()
        if 1 < len(counts) <= _MOST_LEVELS_IN_A_SENTENCE
    ]
    for name in description.responses:
        if _is_indicator(name, description):
            share = description.numeric.at[name, "mean"]
            small.append(Shares(name, named({"0": 1 - share, "1": share}), True))
    # In the order of their figures.
    return (*[one for one in small if not one.is_response][:2], *(one for one in small if one.is_response))


def _is_indicator(response: str, description: Description) -> bool:
    return response in description.modes and description.numeric.loc[response, ["min", "max"]].tolist() == [
        0,
        1,
    ]


def _spread(name: str, description: Description) -> Spread:
    row = description.numeric.loc[name]
    lean = (row["mean"] - row["median"]) / row["sd"] if row["sd"] > 0 else 0
    # Among whole numbers as widely spread as incomes, the commonest is an accident.
    has_mode = name in description.modes and row["q3"] - row["q1"] <= 20
    return Spread(
        variable=name,
        **{key: statistic(row[key]) for key in ("min", "max", "mean", "median", "sd")},
        mode=statistic(description.modes[name]) if has_mode else None,
        skew=None if abs(lean) < _SKEWED else "right" if lean > 0 else "left",
    )


def _correlations(description: Description, predictors: tuple[str, ...]) -> Correlations | None:
    table = description.correlations
    names = [name for name in table.index if name in predictors]
    response = next((name for name in description.responses if name in table.index), "")
    others = [name for name in names if name != response]
    with_response = named(largest_first(table.loc[others, response])) if response else ()
    left, right = np.triu_indices(len(names), 1)
    values = table.loc[names, names].to_numpy()[left, right]
    defined = np.isfinite(values)
    if not with_response and not defined.any():
        return None
    top = int(np.nanargmax(np.abs(values))) if defined.any() else None
    return Correlations(
        response=response,
        with_response=with_response,
        pairs=int(defined.sum()),
        strong=int((np.abs(values[defined]) > STRONG_CORRELATION).sum()),
        closest=() if top is None else (names[left[top]], names[right[top]]),
        largest=np.nan if top is None else float(values[top]),
        partial=len(table) < len(description.numeric),
    )
