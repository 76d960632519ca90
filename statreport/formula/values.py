"""R's vectors, and the conversions between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from statreport.formula import limits
from statreport.formula.syntax import Span
from statreport.rbase.collation import sort_levels
from statreport.rbase.number_text import number_text

INTEGER_MAX = 2**31 - 1
DAY = 86_400
WHOLE = ("logical", "integer")
CALENDAR = ("date", "time")


@dataclass(frozen=True, slots=True, eq=False)
class Numbers:
    """A vector or a matrix, with NaN for NA. Dates count days since 1970, and times seconds."""

    data: np.ndarray  # of any numeric type, so that a column is used without a copy
    kind: str = "double"  # or "logical", "integer", "date", "time"
    names: tuple[str, ...] | None = None  # of a matrix's columns

    def __len__(self) -> int:
        return len(self.data)

    @property
    def floats(self) -> np.ndarray:
        return np.asarray(self.data, dtype=float)


@dataclass(frozen=True, slots=True, eq=False)
class Contrast:
    matrix: np.ndarray  # a row for each level
    suffixes: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Factor:
    """A factor, or with `text` a character vector, whose distinct strings are not yet sorted."""

    codes: np.ndarray  # -1 for NA
    levels: tuple[str, ...]
    ordered: bool = False
    text: bool = False
    contrast: Contrast | None = None
    unseen: tuple[str, ...] = ()  # levels of new data that the fit never saw

    def __len__(self) -> int:
        return len(self.codes)

    def per_row(self, per_level: Sequence | np.ndarray, missing: float) -> np.ndarray:
        """One value for each level, spread over the rows."""
        return np.array([*per_level, missing])[self.codes]

    def codes_among(self, levels: Sequence[str]) -> np.ndarray:
        places = {level: i for i, level in enumerate(levels)}
        return self.per_row([places.get(level, -1) for level in self.levels], -1)

    def with_levels(self, levels: Sequence[str]) -> "Factor":
        """The same values among other levels; those that are not there become NA."""
        return Factor(self.codes_among(levels), tuple(levels), self.ordered, self.text, unseen=self.unseen)

    def without_unused(self) -> "Factor":
        used = np.zeros(len(self.levels) + 1, dtype=bool)
        used[self.codes] = True
        if used[:-1].all():
            return self
        return self.with_levels([self.levels[i] for i in np.flatnonzero(used[:-1])])


Vector = Numbers | Factor


def labelled(
    codes: np.ndarray, labels: Sequence[str], *, ordered: bool = False, text: bool = False
) -> Factor:
    """A factor in which equal labels are one level, as in R."""
    factor = Factor(codes, tuple(labels), ordered, text)
    distinct = tuple(dict.fromkeys(labels))
    return factor if len(distinct) == len(labels) else factor.with_levels(distinct)


def is_missing(value: Vector) -> np.ndarray:
    return value.codes < 0 if isinstance(value, Factor) else np.isnan(value.data)


def number_labels(numbers: np.ndarray, kind: str) -> list[str]:
    """R's as.character."""
    if kind == "logical":
        return ["TRUE" if number else "FALSE" for number in numbers]
    if kind == "integer":
        return [f"{number:.0f}" for number in numbers.tolist()]
    if kind in CALENDAR:
        seconds = (np.floor(numbers) * (DAY if kind == "date" else 1)).astype("datetime64[s]")
        stamps = [stamp.replace("T", " ") for stamp in np.datetime_as_string(seconds).tolist()]
        return [stamp[:10] if kind == "date" else stamp.removesuffix(" 00:00:00") for stamp in stamps]
    return [number_text(number) for number in numbers.tolist()]


def as_text(value: Vector, span: Span) -> Factor:
    """Each value's label, with no promise about the order of the levels."""
    return value if isinstance(value, Factor) else replace(as_factor(value, span), text=True)


def as_factor(value: Vector, span: Span) -> Factor:
    if isinstance(value, Factor):
        if not value.text:
            return value
        check_levels(len(value.levels), span)
        return replace(value.with_levels(sort_levels(value.levels)), text=False)
    codes, distinct = pd.factorize(value.floats.ravel(order="F"))
    check_levels(len(distinct), span)
    order = np.argsort(distinct)
    return labelled(np.append(np.argsort(order), -1)[codes], number_labels(distinct[order], value.kind))


def logical_as_factor(value: Vector) -> Vector:
    """In a term a logical is a factor, and R gives it both levels even where only one occurs."""
    if isinstance(value, Numbers) and value.kind == "logical" and value.data.ndim == 1:
        return Factor(np.nan_to_num(value.data, nan=-1).astype(np.int8), ("FALSE", "TRUE"))
    return value


def check_levels(count: int, span: Span, limit: int = limits.LEVELS, name: str = "this") -> None:
    if count > limit:
        raise span.error(
            f"{name} has {count:,} levels, and the limit is {limit:,}",
            "If it is an identifier or a measurement, leave it out or use it as a number.",
        )
