"""Rows of totals, which would otherwise enter a model as one huge observation."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from statreport.data.cells import Cells, matches, quoted, type_advice
from statreport.errors import InputError

_TOTAL = r"(grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|合计|总计|小计|总和"
_SUMMARY = rf"(?i)^\s*({_TOTAL}|mean|average|avg|median|平均值?|均值)\s*[:：]?\s*$"
_LABEL = rf"(?i)^\s*({_TOTAL}|all|overall)([\s:：(]|$)"


def check_totals(
    cells: Cells,
    texts: Mapping[str, pa.ChunkedArray],
    columns: Mapping[str, pd.Series],
    typed: Collection[str],
) -> None:
    """`texts` are all the file's columns of text, used or not. Those in `typed` the user has vouched for."""
    rows = len(cells.columns[0])
    numbers = {name: values.to_numpy() for name, values in columns.items() if values.dtype.kind in "if"}
    if rows < 3:
        return

    def refuse(position: int, name: str, sign: str, way_out: str) -> InputError:
        return InputError(
            f"{cells.place(position)}, column {quoted(name)}: {sign}, so this looks like a row of totals. "
            f"Delete the row; or if it is an observation, {way_out}"
        )

    for name, text in texts.items():
        words = pa.chunked_array([text.unique()])
        if name in typed or not matches(words, f"{_SUMMARY}|{_LABEL}").any():
            continue
        marked = np.flatnonzero(matches(text, f"{_SUMMARY}|{_LABEL}"))
        position = int(marked[0])
        cell = text[position].as_py()
        at_foot = position >= rows - len(marked) and re.match(_SUMMARY, cell) and len(marked) <= 3
        alone = len({text[int(row)].as_py() for row in marked[:4]}) == len(marked)
        part = slice(1, None) if position == 0 else slice(0, position)
        sums = sum(_is_sum(values[position], values[part]) for values in numbers.values())
        if (at_foot and alone) or sums * 2 > len(numbers) or (sums and position == rows - 1):
            raise refuse(position, name, f"found {quoted(cell.strip())}", type_advice(name, "factor"))
    # With no label, only sums that could hardly be chance give the row away.
    summed = [name for name, values in numbers.items() if _is_sum(values[-1], values[:-1], terms=4)]
    filled = sum(not np.isnan(values[-1]) for values in numbers.values())
    if summed and not set(summed) & set(typed) and (len(summed) > 1 or (filled == 1 and rows > 10)):
        sign = "the value is the sum of those above it"
        raise refuse(rows - 1, summed[0], sign, type_advice(summed[0], "number"))


def _is_sum(value: float, parts: np.ndarray, terms: int = 2) -> bool:
    if not np.isfinite(value) or value == 0:
        return False
    with np.errstate(all="ignore"):
        total = parts.sum(dtype=float)
        total = np.nansum(parts) if np.isnan(total) else total
        if not abs(total - value) <= 1e-6 * abs(value):
            return False
    return int(np.count_nonzero(np.nan_to_num(parts))) >= terms
