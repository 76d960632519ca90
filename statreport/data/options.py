"""What a user may say about a data file, and what reading it gives."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from statreport.errors import InputError, did_you_mean

TYPES = ("number", "factor", "date", "text")
"""A "text" column is a factor whose cells are kept exactly as typed, "NA" included."""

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

    def __post_init__(self) -> None:
        if self.separator in ("tab", "\\t"):
            super().__setattr__("separator", "\t")
        for key in ("na", "columns"):
            if (value := getattr(self, key)) is not None:
                values = [value] if isinstance(value, str | int | float) else value
                super().__setattr__(key, tuple(str(item).strip() for item in values))
        if self.separator is not None and not re.fullmatch(r"[\t -!#-~]", self.separator):
            raise InputError(f'separator: found "{self.separator}", but expected one character such as ";"')
        if self.decimal not in (None, ".", ","):
            raise InputError(f'decimal: found "{self.decimal}", but expected "." or ","')
        if self.thousands not in (None, "", ".", ",", " ", "'"):
            raise InputError(f'thousands: found "{self.thousands}", but expected ",", ".", " " or "\'"')
        if self.thousands and self.thousands == self.decimal:
            raise InputError(f'decimal and thousands are both "{self.decimal}". They must differ')
        if self.skip is not None and self.skip < 0:
            raise InputError(f"skip: found {self.skip}, but expected a number of lines, 0 or more")
        for name, kind in self.types.items():
            if kind not in TYPES:
                raise InputError(
                    f'the type of "{name}" is "{kind}", but expected "number", "factor" or "date"'
                    + did_you_mean(kind, TYPES)
                )

    @property
    def mark(self) -> str | None:
        """The decimal mark, where the options settle it."""
        return self.decimal or {",": ".", ".": ","}.get(self.thousands or "")


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    how: str
    """One line on how the file was read."""
    labels: dict[str, str] = field(default_factory=dict)
    """Variable labels, from Stata, SPSS or R."""
    faults: dict[str, str] = field(default_factory=dict)
    """After a lenient read: what is wrong with each column that was left as text."""
