"""A value with the name of what it belongs to, which is what most lists in a sentence hold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Named:
    name: str
    value: Any


def named(values: pd.Series | dict[str, Any]) -> tuple[Named, ...]:
    return tuple(Named(str(name), value) for name, value in values.items())


def largest_first(values: pd.Series) -> pd.Series:
    """By size whatever the sign, without the missing ones."""
    return values.dropna().sort_values(key=abs, ascending=False, kind="stable")
