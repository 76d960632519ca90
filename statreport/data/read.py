"""A user's file to a clean DataFrame."""

from pathlib import Path
from typing import Any

import pandas as pd

from statreport.data.options import Needed, ReadOptions, Table
from statreport.rbase.collation import sort_levels

__all__ = ["ReadOptions", "Table", "read_data", "read_table"]


def read_data(path: str | Path, **options: Any) -> pd.DataFrame:
    return read_table(path, ReadOptions(**options)).frame


def read_table(path: str | Path, options: ReadOptions, *, needed: Needed | None = None) -> Table:
    frame = pd.read_csv(path, float_precision="round_trip", keep_default_na=False, na_values=["NA", ""])
    for name in frame.select_dtypes("str"):
        frame[name] = pd.Categorical(frame[name], sort_levels(frame[name].dropna().unique()))
    return Table(frame, f"{Path(path).name}: {len(frame):,} rows, {frame.shape[1]} columns")
