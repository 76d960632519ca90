"""CSV and its kin to columns of cells."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from statreport.data.cells import MISSING, MISSING_NUMBER, Cells, Column, matches, present, quoted, without
from statreport.data.encoding import find_encoding
from statreport.data.layout import Layout, Record, filled_records, filled_rows, find_layout, gather, take_head
from statreport.data.numbers import CODE, shown_marks
from statreport.data.options import ReadOptions
from statreport.errors import InputError

_SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
_BLOCK = 1 << 20


@dataclass(frozen=True)
class _Source:
    path: Path
    encoding: str
    separator: str
    skip: int | None

    def records(self) -> Iterator[Record]:
        return filled_records(self.numbered(), self.skip)

    def numbered(self) -> Iterator[Record]:
        with self.path.open(encoding=self.encoding, newline="") as file:
            lines = (line.strip() + "\n" for line in file) if self.separator == " " else file
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
            number = 1
            try:
                for cells in reader:
                    if reader.line_num > number and _swallows_rows(cells, self.separator):
                        raise csv.Error
                    yield number, cells
                    number = reader.line_num + 1
            except csv.Error:
                raise InputError(
                    f'line {number}: a cell opens a quotation mark (") that does not close there, and so '
                    "takes in the rows below. Close or remove the mark"
                ) from None


def read_delimited(path: Path, options: ReadOptions) -> Cells:
    encoding = options.encoding or find_encoding(path)
    try:
        return _read(path, codecs.lookup(encoding).name, options)
    except UnicodeError:
        raise InputError(
            f"the file is not {encoding} text throughout. Save it as UTF-8, "
            'or set encoding (such as "cp1252" or "gbk") under [data]'
        ) from None
    except LookupError as error:
        if isinstance(error, IndexError | KeyError):
            raise
        raise InputError(f'encoding: "{encoding}" is unknown. Try "utf-8", "cp1252" or "gbk"') from None


def _read(path: Path, encoding: str, options: ReadOptions) -> Cells:
    with path.open(encoding=encoding) as file:
        lines = [file.readline(_BLOCK) for _ in range(min(options.skip or 0, 10_000) + 40)]
    if declared := re.fullmatch(r'"?sep=([\t -~])"?\s*', lines[0]):
        options = replace(options, separator=options.separator or declared[1])
    lines = [line for line in lines[options.skip or bool(declared) :] if line.strip()]
    separator = options.separator or _separator(lines)
    source = _Source(path, encoding, separator, options.skip or (1 if declared else None))
    with closing(source.records()) as records:  # type: ignore[type-var]
        head = take_head(records)
        # write.table leaves the row names without a heading.
        row_names = bool(lines) and (separator in "\t " or all(line[0] == '"' for line in lines[:2]))
        layout = find_layout(head, options, "line", row_names)
        width = len(layout.names)
        columns, numbers = gather(_of_width(iter(layout.body), width, separator), width)
        cells = Cells(
            layout.names,
            list(columns),
            [f"{_SEPARATORS.get(separator, quoted(separator))}-separated", encoding, *layout.how],
            lambda position: f"line {numbers[position]}",
            usual_mark="." if separator in ", " else None,
            filled=lambda: filled_rows(source.numbered(), layout),
        )
        if (following := next(records, None)) is None:
            return cells
        if separator != " " and (quick := _read_quickly(source, layout, cells, options)):
            return quick
        rest = chain(layout.body, [following], records)
        columns, numbers = gather(_of_width(rest, width, separator), width)
        return replace(cells, columns=list(columns))


def _separator(lines: list[str]) -> str:
    """The one that splits most lines alike, the header included. A tie goes against the decimal comma."""
    lines = [line[:20_000] for line in lines]

    def agreement(separator: str) -> tuple[int, int]:
        rows = csv.reader((line.strip(" \n") for line in lines), delimiter=separator, skipinitialspace=True)
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(len(row) for row in rows)
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 1))

    found = {separator: agreement(separator) for separator in "\t;|,"}
    if any(len(line) == 20_000 for line in lines):
        return max(found, key=lambda separator: (separator in lines[-1]) * (1 + (separator in lines[0])))
    most = max(count for count, _ in found.values())
    if most == 0 or (most * 2 < len(lines) and agreement(" ")[0] >= len(lines) - 1):
        count, width = agreement(" ")
        return (
            " " if count >= len(lines) - 1 and width > 1 and re.search(r"\d +\S|\S +\d", lines[-1]) else ","
        )
    # One column of numbers with decimal commas, under a name.
    if "," not in lines[0] and all(re.fullmatch(r"\s*-?\d+(,\d+)?\s*", line) for line in lines[1:]):
        return ";"
    return next(separator for separator, (count, _) in found.items() if count and count >= 0.8 * most)


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell with line breaks holds what look like whole rows."""
    inner = [line for cell in cells for line in cell.splitlines()[1:]]
    rows = sum(line.count(separator) >= len(cells) - 1 and f"{separator} " not in line for line in inner)
    return separator != " " and rows * 2 > len(inner) and any(separator in line for line in inner)


def _of_width(records: Iterator[Record], width: int, separator: str) -> Iterator[Record]:
    for number, cells in records:
        if len(cells) < width or any(map(str.strip, cells[width:])):
            raise InputError(
                f"line {number} has {len(cells)} field{'s' * (len(cells) > 1)} where the table has {width} "
                f"columns: {quoted(separator.join(cells))}. Give the row one field for each column, with quotes "
                f"around any cell that holds {quoted(separator)}, or delete it. "
                "If the table was misjudged, set separator or skip under [data]"
            )
        yield number, cells[:width]


def _read_quickly(source: _Source, layout: Layout, head: Cells, options: ReadOptions) -> Cells | None:
    """The whole file through Arrow, on all cores. None if its rows are too irregular for that."""
    marks = shown_marks(head.columns)
    mark = options.mark or (min(marks) if len(marks) == 1 else None if marks else head.usual_mark)
    missing = [*MISSING, *MISSING_NUMBER, *(options.na or ())]
    as_typed = {name.casefold() for name, kind in options.types.items() if kind != "number"}
    # All the top cells at once, since a call for each of thousands of columns would be most of the reading.
    top = pa.chunked_array([chunk for column in head.columns for chunk in column.chunks]).combine_chunks()
    top = without(pc.utf8_trim_whitespace(pa.chunked_array([top])), missing)
    # Codes such as 007 stay text here, for a caller that wants them as typed.
    numbers = matches(top, rf"^[-+]?\d*[{mark or '.'}]?\d+([eE][-+]?\d+)?$") & ~matches(top, CODE)
    numbers, filled = (flags.reshape(len(head.names), -1) for flags in (numbers, present(top)))
    plain = [
        bool(mark and name and fits) and name.casefold() not in as_typed
        for name, fits in zip(head.names, (numbers == filled).all(axis=1) & filled.any(axis=1), strict=True)
    ]
    table = _arrow_table(source, layout, plain, mark or ".", missing) if any(plain) else None
    gapless = len(plain) > 1 and layout.body[0][0] == layout.top + 1
    # Among numbers, a row of NA cannot be told from an empty row.
    if table is None or _blank_rows(table).any():
        table = _arrow_table(source, layout, [False] * len(plain), ".", missing)
        if table is None:
            return None
        if (blank := _blank_rows(table)).any():
            table, gapless = table.filter(~blank), False
    columns: list[Column] = table.columns
    del table
    for j, column in enumerate(columns):
        if column.type != pa.string():
            columns[j] = pd.Series(column.to_numpy(), copy=True)
            if len(column) > 100_000:
                pa.default_memory_pool().release_unused()
        # Arrow neither sees a quote after a space nor minds one that is never closed.
        elif matches(pa.chunked_array([column.unique()]), r'^ +"|[\r\n]').any():
            return None

    def place(position: int) -> str:
        body = (number for number, _ in source.records() if number >= layout.body[0][0])
        return f"line {next(islice(body, position, None))}"

    comma = ["decimal comma"] if mark == "," and "," in marks else []
    filled_in = None if gapless else head.filled
    return replace(
        head, columns=columns, place=place, filled=filled_in, seen_marks=marks, how=head.how + comma
    )


def _arrow_table(
    source: _Source, layout: Layout, plain: list[bool], mark: str, missing: list[str]
) -> pa.Table | None:
    types = {str(j): pa.float64() if is_plain else pa.string() for j, is_plain in enumerate(plain)}
    try:
        with pa.OSFile(str(source.path)) as file:
            return pyarrow.csv.read_csv(
                file,
                pyarrow.csv.ReadOptions(
                    column_names=list(types),
                    skip_rows=layout.body[0][0] - 1,
                    encoding="utf8" if source.encoding in ("ascii", "utf-8-sig") else source.encoding,
                    block_size=max(4 * _BLOCK, 2000 * len(types)),
                ),
                pyarrow.csv.ParseOptions(delimiter=source.separator, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(column_types=types, null_values=missing, decimal_point=mark),
            )
    except pa.ArrowInvalid:
        return None


def _blank_rows(table: pa.Table) -> np.ndarray:
    blank = np.ones(len(table), bool)
    for column in table.columns:
        is_text = column.type == pa.string()
        blank &= (pc.equal(pc.utf8_trim_whitespace(column), "") if is_text else column.is_null()).to_numpy()
        if not blank.any():
            break
    return blank
