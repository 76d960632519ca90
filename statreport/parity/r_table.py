"""A study's cleaned table as a CSV file, and the R that reads it back exactly."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from statreport.formula.deparse import deparse_name, deparse_text
from statreport.spreadsheet import inert


@dataclass(frozen=True)
class RTable:
    csv: bytes
    classes: list[str]
    """For read.csv's colClasses."""
    conversions: list[str]
    """Lines of R that finish the data frame `d`."""


def r_strings(texts: Iterable[str], indent: int = 2) -> str:
    """A character vector, on as many lines as it needs."""
    items = [deparse_text(text) for text in texts]
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > 70:
            lines.append("")
        lines[-1] += f"{item}, "
    return "c(" + f"\n{' ' * indent}".join(line.rstrip() for line in lines).removesuffix(",") + ")"


def r_table(frame: pd.DataFrame) -> RTable:
    names = list(frame)
    header = _stored(names)
    conversions = [] if header == names else [f"names(d) <- {r_strings(names)}"]
    columns, classes = {}, []
    for name, stored_name in zip(names, header, strict=True):
        column, target = frame[name], f"d${deparse_name(name)}"
        kind = "character"
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = [str(level) for level in column.cat.categories]
            stored = _stored(levels)
            column = column.cat.rename_categories(stored)
            labels = "" if stored == levels else f", labels = {r_strings(levels)}"
            ordered = ", ordered = TRUE" if column.cat.ordered else ""
            conversions.append(f"{target} <- factor({target}, levels = {r_strings(stored)}{labels}{ordered})")
        elif pd.api.types.is_datetime64_any_dtype(column):
            column = column.dt.tz_localize(None)
            timed = (column.dropna() != column.dropna().dt.normalize()).any()
            column = column.dt.strftime("%Y-%m-%d %H:%M:%S.%f" if timed else "%Y-%m-%d")
            conversions.append(
                f"{target} <- " + (f'as.POSIXct({target}, tz = "UTC")' if timed else f"as.Date({target})")
            )
        elif pd.api.types.is_bool_dtype(column):
            kind, column = "logical", column.map({True: "TRUE", False: "FALSE"})
        else:
            small = (
                pd.api.types.is_integer_dtype(column) and not (column.abs() > np.iinfo(np.int32).max).any()
            )
            kind = "integer" if small else "numeric"
        columns[stored_name] = column
        classes.append(kind)
    return RTable(_csv(pd.DataFrame(columns)), classes, conversions)


def _csv(frame: pd.DataFrame) -> bytes:
    return frame.to_csv(index=False, lineterminator="\n").encode()


def _stored(texts: list[str]) -> list[str]:
    """Spellings that read.csv leaves as they are and that a spreadsheet does not run; the script maps them back."""
    stored = [
        inert(text if text and text.isprintable() and text == text.strip() else ascii(text)) for text in texts
    ]
    return stored if len(set(stored)) == len(texts) else [f"{i + 1}: {text}" for i, text in enumerate(stored)]
