"""Formats that record their columns' types: Parquet, R's own, Stata and SPSS."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from statreport.data.cells import Cells, Column, quoted, tidy
from statreport.data.options import ReadOptions
from statreport.errors import InputError, did_you_mean


def read_parquet(path: Path, options: ReadOptions) -> Cells:
    import pyarrow.parquet

    with _reading("Parquet"), pyarrow.parquet.ParquetFile(path) as file:
        table = file.read()
        frame = table.to_pandas(date_as_object=False, self_destruct=True)
    return _cells(frame, "Parquet")


def read_stata(path: Path, options: ReadOptions) -> Cells:
    return _read_labelled(path, options, "read_dta", "Stata")


def read_spss(path: Path, options: ReadOptions) -> Cells:
    return _read_labelled(path, options, "read_sav", "SPSS")


def _read_labelled(path: Path, options: ReadOptions, reader: str, program: str) -> Cells:
    pyreadstat = _optional("pyreadstat", "stata-spss", program)
    with _reading(program):
        frame, about = getattr(pyreadstat, reader)(
            str(path), encoding=options.encoding, dates_as_pandas_datetime=True
        )
    return _cells(frame, program, about.column_names_to_labels, about.variable_value_labels)


def read_r(path: Path, options: ReadOptions) -> Cells:
    rdata = _optional("rdata", "rdata", "R")
    with _reading("R"):
        parsed = rdata.parser.parse_file(path, extension=path.suffix.lower())
        constructors = {**rdata.conversion.DEFAULT_CLASS_MAP, **_R_CLASSES}
        converter = rdata.conversion.SimpleConverter(constructors, default_encoding=options.encoding)
        content = converter.convert(parsed)
    how, stored = "R data", parsed.object
    if isinstance(content, dict):
        frames = [str(name) for name, value in content.items() if isinstance(value, pd.DataFrame)]
        name = options.object or (frames[0] if len(frames) == 1 else "")
        if frames and name not in frames:
            raise InputError(
                (f"no data frame {quoted(name)}. " if name else "")
                + f"The file holds the data frames {', '.join(map(quoted, frames))}. "
                f"Choose one under [data], as in object = {quoted(frames[0])}{did_you_mean(name, frames)}"
            )
        content, how = content.get(name), f"R data frame {quoted(name)}"
        stored = _r_pairs(stored, converter).get(name)
    if not isinstance(content, pd.DataFrame):
        raise InputError("the file holds no data frame. In R, save one with saveRDS(as.data.frame(x), file)")
    codes = {name: about["codes"] for name, about in content.attrs.items() if "codes" in about}
    # The converter drops the attributes of a plain vector or a factor, so labels come from the parsed file.
    labels = {}
    columns = stored.value if stored and len(stored.value) == len(content.attrs) else ()
    for name, column in zip(content.attrs, columns, strict=False):
        label = _r_pairs(column.attributes, converter).get("label")
        if label is not None and label.info.type.name == "STR" and label.value:
            labels[name] = str(converter.convert(label)[0])
    return _cells(content, how, labels, codes)


def _r_pairs(node: Any, converter: Any) -> dict[str, Any]:
    """A parsed pairlist, such as an object's attributes, by name."""
    pairs = {}
    while node is not None and node.info.type.name == "LIST":
        pairs[str(converter.convert(node.tag))], node = node.value
    return pairs


def _r_frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> pd.DataFrame:
    names = attributes["row.names"]
    # R stores automatic row names as NA and minus their number.
    rows = abs(int(names[1])) if np.ma.is_masked(names) else len(names)
    flat: dict[str, Any] = {}
    about = {}
    for name, values in columns.items():
        about[str(name)] = getattr(values, "attrs", {})
        if getattr(values, "ndim", 1) == 2 and not isinstance(values, pd.DataFrame):
            matrix = np.asarray(values)
            headings = getattr(values, "coords", {}).get("dim_1", range(1, matrix.shape[1] + 1))
            for heading, column in zip(np.asarray(headings), matrix.T, strict=True):
                flat[f"{name}.{heading}" if matrix.shape[1] > 1 else str(name)] = column
        else:
            flat[str(name)] = _r_column(values, rows)
    frame = pd.DataFrame(flat)
    if names.dtype.kind in "UO":
        frame.index = pd.Index(names, dtype="str")
    frame.attrs = about
    return frame


def _r_column(values: Any, rows: int) -> Any:
    if isinstance(values, np.ma.MaskedArray):
        return pd.Series(values.data).convert_dtypes().mask(np.ma.getmaskarray(values))
    if isinstance(values, list | dict | pd.DataFrame):
        return pd.Series([()] * rows, dtype=object)
    return values if isinstance(values, pd.Series | pd.Categorical) else np.asarray(values)


def _r_labelled(values: Any, attributes: Mapping[str, Any]) -> pd.Series:
    column = pd.Series(_r_column(values, len(values)))
    if (labels := attributes.get("labels")) is not None:
        column.attrs["codes"] = dict(
            zip(labels.values.tolist(), labels[labels.dims[0]].values.tolist(), strict=True)
        )
    return column


def _r_time(values: Any, unit: str) -> pd.Series:
    return pd.Series(pd.to_datetime(np.ma.filled(values.astype(float), np.nan), unit=unit))


_R_CLASSES = {
    "data.frame": _r_frame,
    "haven_labelled": _r_labelled,
    "labelled": _r_labelled,
    "Date": lambda values, _: _r_time(values, "D"),
    "POSIXct": lambda values, _: _r_time(values, "s"),
}


def _cells(
    frame: pd.DataFrame,
    how: str,
    labels: Mapping[str, str | None] | None = None,
    codes: Mapping[str, dict[float | str, str]] | None = None,
) -> Cells:
    frame.attrs = {}
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = [tidy(str(name)) for name in frame.columns]
    columns = [_column(values.reset_index(drop=True)) for _, values in frame.items()]
    if pd.api.types.is_string_dtype(frame.index):
        names, columns = ["", *names], [_column(pd.Series(frame.index)), *columns]
    return Cells(
        names,
        columns,
        [how],
        stored=True,
        labels={tidy(name): tidy(label) for name, label in (labels or {}).items() if label},
        codes={tidy(name): values for name, values in (codes or {}).items()},
    )


def _column(values: pd.Series) -> Column:
    if values.dtype.kind == "m":
        return values.dt.total_seconds()
    if values.dtype.kind in "biufM" or isinstance(values.dtype, pd.CategoricalDtype):
        return values
    try:
        array = pa.chunked_array(pa.table({"values": values})["values"].chunks)
        if pa.types.is_boolean(array.type):
            return values.astype("boolean")
        if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
            return values.astype(float)
        if pa.types.is_decimal(array.type):
            return pd.Series(array.cast(pa.string()).cast(pa.float64()).to_numpy())
        return array.cast(pa.string())
    except pa.ArrowException:
        return values.astype(object)


def _optional(module: str, extra: str, program: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f'reading {program} files needs the {module} package. Install it with: pip install "statreport[{extra}]"'
        ) from None


@contextmanager
def _reading(program: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise
    except Exception as error:  # These libraries meet a damaged file with errors of every kind.
        raise InputError(
            f"cannot be read as a {program} file ({error}). Save it again, or export it as CSV"
        ) from None
