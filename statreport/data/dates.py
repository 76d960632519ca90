"""Dates in their usual spellings. The order of day and month is never guessed."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from statreport.data.cells import CellError, distinct, matches, present, quoted, type_advice
from statreport.errors import InputError

_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*"
_DAY = (
    r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    rf"|\d\d?[- ]?{_MONTH},?[- ]?\d\d(?:\d\d)?|{_MONTH} \d\d?,? \d{{4}}"
)
_DATE = rf"^({_DAY})(?:[T ](\d\d?:\d\d.*))?$"
_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d.%m.%Y", "%m.%d.%Y", "%d/%m/%y", "%m/%d/%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%d%b%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_SPREADSHEET_DAY_ZERO = "1899-12-30"


def is_date(cell: str) -> bool:
    return bool(re.match(_DATE, cell))


def read_dates(text: pa.ChunkedArray, name: str, date_format: str | None, required: bool) -> pd.Series | None:
    """The column as dates, or None if it is not one of dates."""
    if not required and matches(text, _DATE).sum() * 2 <= present(text).sum():
        return None
    cells, codes = distinct(text)
    # A file often has ISO dates in one column beside local ones in another.
    readings = _readings(cells, ["ISO8601", date_format] if date_format else _formats(cells))
    chosen, dates = max(readings.items(), key=lambda reading: reading[1].notna().sum())
    if date_format and readings[date_format].notna().all():
        chosen, dates = date_format, readings[date_format]

    def fault(among_cells: np.ndarray, problem: str) -> CellError:
        index = int(among_cells.argmax())
        return CellError(int((codes == index).argmax()), f"{quoted(cells[index])} {problem}")

    if dates.isna().any():
        raise fault(
            dates.isna(),
            "is not a date written as the others are. Correct the cell, or set date_format "
            f'(such as "%d/%m/%Y") or na under [data], or {type_advice(name, "factor")}',
        )
    for rival, other in readings.items():
        if not date_format and other.notna().all() and not other.equals(dates):
            raise fault(
                other != dates,
                "could have the day first or the month first. "
                f'Set date_format = "{chosen}" or date_format = "{rival}" under [data]',
            )
    return pd.Series(dates.take(codes, allow_fill=True, fill_value=pd.NaT).as_unit("us"))


def serial_dates(days: np.ndarray) -> pd.Series:
    """A spreadsheet's day numbers as dates."""
    if (outside := (days < 61) | (days > 100_000)).any():
        position = int(outside.argmax())
        raise CellError(
            position,
            f"{days[position]:.15g} is not a spreadsheet's day number. "
            'Set date_format (such as "%Y%m%d") under [data]',
        )
    return pd.Series(pd.to_datetime(days, unit="D", origin=_SPREADSHEET_DAY_ZERO).round("s").as_unit("us"))


def _formats(cells: list[str]) -> list[str]:
    """The formats that fit some of the first cells."""
    top = cells[:20]
    if all(re.match(r"\d{4}-\d\d-\d\d", cell) for cell in top):
        return ["ISO8601"]
    times = _TIMES if any(":" in cell for cell in top) else [""]
    trials = _readings(top, [*(day + time for day in _FORMATS for time in times), "ISO8601"])
    return [form for form, dates in trials.items() if dates.notna().any()] or ["ISO8601"]


def _readings(cells: list[str], formats: list[str]) -> dict[str, pd.DatetimeIndex]:
    # pandas would put the clock's time in place of these two words.
    cells = ["" if cell in ("now", "today") else cell for cell in cells]
    try:
        return {
            form: pd.to_datetime(cells, format=form, errors="coerce", utc=True).tz_localize(None)
            for form in formats
        }
    except (ValueError, re.error) as error:
        raise InputError(f"date_format: {error}") from None
