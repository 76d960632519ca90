"""One column of cells to numbers, logicals, dates or a factor."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from statreport.data.cells import MISSING, MISSING_NUMBER, CellError, Cells, Column, matches, without
from statreport.data.dates import read_dates, serial_dates
from statreport.data.factors import check_spellings, labelled, level_name, recoded, text_factor, value_factor
from statreport.data.numbers import CODE, FEW, plain_numbers, read_numbers
from statreport.data.options import ReadOptions

_TRUE = ("T", "TRUE", "True", "true")
_FALSE = ("F", "FALSE", "False", "false")


@dataclass(frozen=True)
class Typist:
    """Settles the types of one file's columns."""

    cells: Cells
    options: ReadOptions
    usual_mark: str | None
    remarks: dict[str, None] = field(default_factory=dict)

    def settle(self, column: Column, name: str, kind: str | None) -> pd.Series:
        if isinstance(column, pd.Series):
            return self._from_values(column, name, kind)
        if kind == "text":
            return text_factor(without(column, [""]), verbatim=True)
        text = without(pc.utf8_trim_whitespace(column), [*MISSING, *(self.options.na or ())])
        if name in self.cells.codes and kind is None:
            return labelled(text.to_pandas(), self.cells.codes[name], name)
        if kind == "factor":
            numbers = None if matches(text, CODE).any() else plain_numbers(text)
            return text_factor(text) if numbers is None else value_factor(pd.Series(numbers))
        values = self._from_text(without(text, MISSING_NUMBER), name, kind)
        if values is None:
            values = text_factor(text)
            check_spellings(values, name)
        return values

    def _from_text(self, text: pa.ChunkedArray, name: str, kind: str | None) -> pd.Series | None:
        date_format = self.options.date_format
        if text.null_count == len(text):
            return pd.Series(np.nan, range(len(text)), "datetime64[us]" if kind == "date" else float)
        if kind == "date":
            days = plain_numbers(text)
            if days is not None and (not date_format or not date_format.replace("%", "").isalpha()):
                return serial_dates(days)
            return read_dates(text, name, date_format, required=True)
        # R makes a factor of stored text, even of "1" and "2".
        if kind or not self.cells.stored or pc.count_distinct(text).as_py() > FEW:
            if not kind and (logical := _logical(text)) is not None:
                return logical
            found = read_numbers(
                text, name, mark=self.options.mark, usual=self._usual(text), required=bool(kind)
            )
            if found:
                if found[1]:
                    self.remarks[found[1]] = None
                return self._numbers(pd.Series(found[0]))
        return read_dates(text, name, date_format, required=False)

    def _usual(self, text: pa.ChunkedArray) -> str | None:
        if self.usual_mark or self.cells.seen_marks:
            return self.usual_mark
        # Where commas separate the fields, 1.234 is plain enough, but "1,234" is not.
        return None if pc.any(pc.match_substring(text, ",")).as_py() else self.cells.usual_mark

    def _from_values(self, values: pd.Series, name: str, kind: str | None) -> pd.Series:
        if isinstance(values.dtype, pd.CategoricalDtype):
            cells = [level_name(level) for level in values.cat.categories]
            levels = [level for level in dict.fromkeys(cells) if level not in ("", *(self.options.na or ()))]
            factor = recoded(values.cat.codes.to_numpy(), cells, levels, values.cat.ordered)
            return self.settle(as_text(factor), name, kind) if kind in ("number", "date") else factor
        if values.dtype == object:
            raise CellError(0, "holds lists or other values that no model can use. Leave the column out")
        if values.dtype.kind == "M":
            values = values.dt.tz_localize(None).dt.as_unit("us")
        elif values.dtype.kind == "b" and kind != "number":
            values = values.astype("boolean" if values.hasnans else bool)
        elif kind == "date":
            return self.settle(as_text(values), name, kind)
        elif kind != "text":
            values = self._numbers(values if values.dtype == np.float64 else values.astype(float))
        codes = self.cells.codes.get(name)
        if kind == "text" and values.dtype.kind in "if" and not codes:
            return values
        if kind in ("factor", "text"):
            return value_factor(values, codes)
        return labelled(values, codes, name) if codes and not kind else values

    def _numbers(self, values: pd.Series) -> pd.Series:
        for spelling in self.options.na or ():
            with suppress(ValueError):
                values = values.mask(values == float(spelling))
        array = values.to_numpy()
        whole = all(
            (np.abs(part) < 2**53).all() and (part == np.rint(part)).all() for part in (array[:64], array)
        )
        return values.astype(np.int64) if whole else values


def as_text(values: pd.Series) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(value_factor(values)).cast(pa.string())])


def _logical(text: pa.ChunkedArray) -> pd.Series | None:
    spellings = pa.array([*_TRUE, *_FALSE, None])
    if not all(pc.all(pc.is_in(part, spellings)).as_py() for part in (text[:64], text)):
        return None
    values = pd.Series(pc.is_in(text, pa.array(_TRUE)).to_numpy())
    return values.astype("boolean").mask(text.is_null().to_numpy()) if text.null_count else values
