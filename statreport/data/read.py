"""A user's file to a clean DataFrame."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from statreport.data.cells import CellError, Cells, Column, quoted, tidy
from statreport.data.columns import Typist, as_text
from statreport.data.numbers import shown_marks
from statreport.data.options import Needed, ReadOptions, Table
from statreport.data.totals import check_totals
from statreport.errors import InputError, did_you_mean

__all__ = ["ReadOptions", "Table", "find_column", "read_data", "read_table"]

_READERS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), ("workbook", "read_workbook")),
    **dict.fromkeys((".parquet", ".pq"), ("stored", "read_parquet")),
    **dict.fromkeys((".rds", ".rdata", ".rda"), ("stored", "read_r")),
    **dict.fromkeys((".sav", ".zsav"), ("stored", "read_spss")),
    ".dta": ("stored", "read_stata"),
}


def read_data(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, Excel, Parquet, rds, RData, Stata or SPSS file. Text columns become Categoricals.

    The options are the keys under [data] in a config: sheet, object, encoding, separator, decimal, thousands,
    skip, header, columns, na and date_format. `types` maps columns to "number", "factor" or "date".
    """
    known = [option.name for option in fields(ReadOptions)]
    for name in options.keys() - known:
        raise InputError(f'read_data has no option "{name}"{did_you_mean(name, known)}')
    table = read_table(path, ReadOptions(**options))
    for name in options.get("types", ()):
        if find_column(name, table.frame.columns) is None:
            raise InputError(f'types: no column "{name}"{did_you_mean(name, table.frame.columns)}')
    return table.frame


def read_table(
    path: str | os.PathLike[str],
    options: ReadOptions,
    *,
    needed: Needed | None = None,
    lenient: bool = False,
    others: str | None = None,
    keep_empty: bool = False,
) -> Table:
    """The columns that `needed` picks, in the file's order. A fault in any other column is passed over.

    With `lenient`, a faulty column comes back as text, and its fault in `Table.faults`.
    `others` is the type of every column that the options give none.
    With `keep_empty`, an empty row among the data stays, as NA.
    """
    file = Path(path).expanduser()
    if not file.is_file():
        siblings = [other.name for other in file.parent.glob("*")] if file.parent.is_dir() else []
        problem = "this is a folder, not a data file" if file.is_dir() else "no such data file"
        raise InputError(f"{file}: {problem}{'' if file.is_dir() else did_you_mean(file.name, siblings)}")
    module, reader = _READERS.get(file.suffix.lower(), ("delimited", "read_delimited"))
    try:
        cells = getattr(import_module(f"statreport.data.{module}"), reader)(file, options)
    except InputError as error:
        raise error.at(file.name) from None
    except OSError as error:
        raise InputError(f"{file}: cannot read this file: {error.strerror}") from None
    index, named = _named(cells)
    names = list(dict.fromkeys(name for _, name in named))
    wanted = set(needed(names) if needed else names)
    if others:
        typed = {find_column(name, names) for name in options.types}
        rest = {name: others for name in names if name not in typed}
        options = replace(options, types={**options.types, **rest})
    try:
        table = _table(file.name, cells, options, index, named, wanted, lenient)
    except InputError as error:
        raise InputError(f"{file.name}, {error}") from None
    if keep_empty and cells.filled and not all(filled := cells.filled()):
        return replace(table, frame=_spread(table.frame, filled))
    return table


def _spread(frame: pd.DataFrame, filled: list[bool]) -> pd.DataFrame:
    positions = np.where(filled, np.cumsum(filled) - 1, -1)
    spread = frame.reset_index(drop=True).reindex(positions).reset_index(drop=True)
    named = not isinstance(frame.index, pd.RangeIndex)
    return spread.set_axis(frame.index[positions].where(filled)) if named else spread


def find_column(name: str, columns: Iterable[str]) -> str | None:
    """The column of this name, or else the only one that differs from it just in letter case."""
    key = tidy(name).casefold()
    fits = [column for column in columns if column.casefold() == key]
    return tidy(name) if tidy(name) in fits else fits[0] if len(fits) == 1 else None


def _named(cells: Cells) -> tuple[pd.Index | None, list[tuple[int, str]]]:
    """The row names if there are any, and the position and name of each column that is not mere padding."""
    index = None
    named: list[tuple[int, str]] = []
    for j, (name, column) in enumerate(zip(cells.names, cells.columns, strict=True)):
        if not name and isinstance(column, pa.ChunkedArray):
            text = pc.utf8_trim_whitespace(column)
            if not pc.any(pc.not_equal(text, "")).as_py():
                continue
            # What write.csv and to_csv put first.
            if index is None and not named and pc.count_distinct(text).as_py() == len(text):
                counted = pc.all(pc.utf8_is_digit(text)).as_py()
                index = pd.RangeIndex(len(text)) if counted else pd.Index(text.to_pandas()).rename(None)
                continue
        named.append((j, name or f"V{j + 1}"))
    return index, named


def _table(
    file: str,
    cells: Cells,
    options: ReadOptions,
    index: pd.Index | None,
    named: list[tuple[int, str]],
    wanted: set[str],
    lenient: bool,
) -> Table:
    counts = Counter(name for _, name in named)
    for name in (name for name, count in counts.items() if count > 1 and name in wanted):
        places = " and ".join(str(j + 1) for j, other in named if other == name)
        raise InputError(
            f"header: columns {places} have the same name, {quoted(name)}. Rename one in the file, "
            "or name every column with columns = [...] under [data]"
        )
    rows = len(cells.columns[0]) if cells.columns else 0
    if not rows or not named:
        raise InputError("the table has no rows of data")
    texts = {
        name or f"V{j + 1}": column
        for j, (name, column) in enumerate(zip(cells.names, cells.columns, strict=True))
        if isinstance(column, pa.ChunkedArray)
    }
    marks = cells.seen_marks | shown_marks(texts.values())
    typist = Typist(cells, options, min(marks) if len(marks) == 1 else None)
    kinds = {
        name if name in counts else find_column(name, counts): kind for name, kind in options.types.items()
    }
    settled: dict[str, pd.Series] = {}
    faults: dict[str, CellError] = {}
    for j, name in named:
        if name in wanted:
            try:
                settled[name] = typist.settle(cells.columns[j], name, kinds.get(name))
            except CellError as fault:
                faults[name] = fault
                settled[name] = typist.settle(_shown(cells.columns[j]), name, "factor")
    # Bare arrays, since aligning thousands of Series takes longer than parsing them.
    arrays = {name: values.array for name, values in settled.items()}
    frame = pd.DataFrame(arrays, index=pd.RangeIndex(rows), copy=False)
    if not cells.stored:
        check_totals(cells, texts, settled, [name for name, kind in kinds.items() if name and kind != "text"])
    messages = {
        name: f"{cells.place(fault.position)}, column {quoted(name)}: {fault}"
        for name, fault in faults.items()
    }
    if messages and not lenient:
        raise InputError(f"\n{file}, ".join(list(messages.values())[:10]))
    if index is not None:
        frame.index = index
    how = dict.fromkeys(
        [*cells.how, *typist.remarks, *["row names in the first column"] * (index is not None)]
    )
    return Table(
        frame,
        f"{file}: {rows:,} row{'s' * (rows > 1)}, {len(named):,} column{'s' * (len(named) > 1)} ({', '.join(how)})",
        {name: label for name, label in cells.labels.items() if name in settled},
        {name: f"{file}, {message}" for name, message in messages.items()},
    )


def _shown(column: Column) -> pa.ChunkedArray:
    if isinstance(column, pd.Series):
        return as_text(column.map(str) if column.dtype == object else column)
    return column
