"""What a user may say about a data file, and what reading it gives."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

Needed = Callable[[list[str]], Iterable[str]]
"""From a file's column names to those that will be used."""


@dataclass(frozen=True)
class ReadOptions:
    """The keys under [data] in a config. Each that is unset is found from the file."""

    sheet: str | int | None = None
    object: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    skip: int | None = None
    header: bool | None = None
    columns: Sequence[str] | None = None
    na: Sequence[str] | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    date_format: str | None = None


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    how: str
    """One line on how the file was read."""
    labels: dict[str, str] = field(default_factory=dict)
    """Variable labels, from Stata, SPSS or R."""
