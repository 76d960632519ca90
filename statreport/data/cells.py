"""A file's columns before their types are settled, and the spellings of a missing value."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

MISSING = (
    *("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", ".", "?"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#NV"),
)
MISSING_NUMBER = (
    *("na", "Na", "N/a", "n.a.", "N.A.", "NAN", "NaT", "Null", "missing", "Missing", "MISSING"),
    *("-", "--", "–", "—", "..", "..."),
)
"""Missing among numbers, dates and logicals. In a column of text each could be a level."""

Column: TypeAlias = pa.ChunkedArray | pd.Series
"""Text as it was typed, or values that already have a type."""


@dataclass(frozen=True)
class Cells:
    names: list[str]
    columns: list[Column]
    how: list[str]
    place: Callable[[int], str] = lambda position: f"row {position + 1}"
    """Where the user finds the row at a position."""
    usual_mark: str | None = "."
    """How to take 1.234 when no other number in the file shows the decimal mark."""
    seen_marks: frozenset[str] = frozenset()
    """The decimal marks of the columns that are numbers already."""
    stored: bool = False
    """The format records types, so a column of text was meant as text."""
    labels: dict[str, str] = field(default_factory=dict)
    codes: dict[str, dict[float | str, str]] = field(default_factory=dict)
    """Stata's and SPSS's value labels, by column."""
    filled: Callable[[], list[bool]] | None = None
    """Where empty rows may have been dropped: which of the file's rows are here."""


class CellError(Exception):
    """A fault in one column, first seen in the row at `position`."""

    def __init__(self, position: int, problem: str) -> None:
        super().__init__(problem)
        self.position = position


def tidy(text: str) -> str:
    """One spelling for text that looks the same: accents composed, and no stray spaces."""
    return unicodedata.normalize("NFC", " ".join(text.strip("\0\ufeff\u200b").split()))


def quoted(text: str) -> str:
    """A cell for a message: short, and with nothing that a terminal would act on."""
    shown = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text[:60])
    return f'"{shown}…"' if len(text) > 60 else f'"{shown}"'


def without(text: pa.ChunkedArray, spellings: Iterable[str]) -> pa.ChunkedArray:
    """The column with these spellings made null."""
    missing = pc.is_in(text, pa.array(spellings, pa.string()))
    return pc.if_else(missing, None, text) if pc.any(missing).as_py() else text


def matches(text: pa.ChunkedArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).fill_null(False).to_numpy()


def present(text: pa.ChunkedArray) -> np.ndarray:
    return text.is_valid().to_numpy()


def first(text: pa.ChunkedArray, rows: np.ndarray) -> tuple[int, str]:
    """The first of the marked rows, and its cell ready for a message."""
    position = int(rows.argmax())
    return position, quoted(text[position].as_py())


def distinct(text: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """The different cells in order of appearance, and each row's index among them: -1 for null."""
    encoded = pc.dictionary_encode(text).combine_chunks()
    return encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy()


def type_advice(name: str, kind: str) -> str:
    key = name if name.isascii() and name.isidentifier() else quoted(name)
    return f'set type = "{kind}" under [variables.{key}]'
