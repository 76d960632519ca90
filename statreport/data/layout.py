"""Where the table stands in a grid of text: under which title, with which header, and how wide."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import pyarrow as pa

from statreport.data.cells import MISSING, MISSING_NUMBER, quoted, tidy
from statreport.data.dates import is_date
from statreport.data.numbers import is_number
from statreport.data.options import ReadOptions
from statreport.errors import InputError

Record = tuple[int, list[str]]
"""A row's number in the file, and its cells."""

_HEAD_ROWS = 200
_HEAD_CELLS = 20_000
_SAMPLE_COLUMNS = 60
_ABSENT = frozenset((*MISSING, *MISSING_NUMBER))


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """One for each field of a row; empty where the header has none."""
    body: list[Record]
    """The data rows among those looked at."""
    how: list[str]
    top: int
    """The number of the last record above the data."""


def filled_records(records: Iterable[Record], skip: int | None) -> Iterator[Record]:
    return (
        (number, cells) for number, cells in records if number > (skip or 0) and any(map(str.strip, cells))
    )


def filled_rows(records: Iterable[Record], layout: Layout) -> list[bool]:
    """Whether each row of the data holds anything. A blank line is a row only inside a table of one column."""
    alone = len(layout.names) == 1
    rows = [
        any(map(str.strip, cells)) if cells else None
        for number, cells in records
        if number > layout.top and (alone or len(cells) > 1)
    ]
    while rows[-1] is None:
        rows.pop()
    return list(map(bool, rows))


def take_head(records: Iterator[Record]) -> list[Record]:
    head = list(islice(records, 30))
    width = max((len(cells) for _, cells in head), default=1)
    return head + list(islice(records, min(_HEAD_ROWS, _HEAD_CELLS // width)))


def find_layout(head: list[Record], options: ReadOptions, unit: str, row_names: bool = False) -> Layout:
    """`unit` is the word for a record. With `row_names`, a header may lack a name for the first field."""
    if not head:
        raise InputError("the file holds no data" + (f" after skip = {options.skip}" if options.skip else ""))
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    absent = _ABSENT.union(options.na or ())
    lower = rows[len(rows) // 2 :]
    width = Counter(len(row) for row in lower).most_common(1)[0][0]
    used = [j for j in range(width) if any(row[j : j + 1] not in ([], [""]) for row in lower)]
    numeric = [j for j in used[:_SAMPLE_COLUMNS] + used[_SAMPLE_COLUMNS:][-5:] if _numeric(lower, j, absent)]

    def words(row: list[str]) -> list[int]:
        return [j for j in numeric if j < len(row) and row[j] not in absent and not _is_value(row[j])]

    def is_wide(row: list[str]) -> bool:
        return (sum(map(bool, row)) + (not row[0] and len(used) == 2)) * 2 > len(used)

    def is_data(row: list[str]) -> bool:
        values = [row[j] for j in numeric if j < len(row) and row[j] not in absent]
        return is_wide(row) and len(row) >= width and bool(values) and not words(row) and not _years(values)

    start = next((i for i, row in enumerate(rows) if is_data(row)), None)
    above = [i for i in range(min(len(rows), 30) if start is None else start) if is_wide(rows[i])]
    if options.header is False or (options.columns and not options.header and not (above and numeric)):
        body = head[0 if options.skip is not None else min(above, default=start or 0) :]
        names = list(options.columns or (f"V{j + 1}" for j in range(width)))
        return Layout(_given(names, width, used), body, ["no header"], options.skip or body[0][0] - 1)
    if options.skip is not None and (above or options.header):
        top = 0
    elif above:
        # A row of names beats a row of details about the export, and one of groups of columns.
        top = max(above, key=lambda i: _naming(rows[i], head, i) if start is not None else _breadth(rows[i]))
    elif options.header or start is None:
        top = start or 0
    else:
        raise InputError(
            f"{unit} {head[start][0]} holds values where the column names should be. If the file has no header, "
            'name its columns under [data], as in columns = ["y", "x1", "x2"]; '
            "if these are the names, set header = true"
        )
    if top + 1 == len(head):
        raise InputError("the file has a header but no rows of data")
    names = [tidy(cell) for cell in rows[top]]
    if all(len(name) > 2 and name[0] == name[-1] == "'" for name in names):
        names = [name[1:-1] for name in names]
    body = head[top + 1 :]
    if row_names and len(names) == width - 1 and width - 1 in used:
        names.insert(0, "")
    if options.columns:
        names = _given(list(options.columns), width, used)
    _check_units(body[0], numeric, names, unit, options)
    while len(names) > width and not names[-1]:
        names.pop()
    if used[-1:] < [len(names)]:
        names += [""] * (width - len(names))
    number = head[top][0]
    return Layout(names, body, [f"header on {unit} {number}"] if number > 1 else [], number)


def gather(records: Iterator[Record], width: int) -> tuple[list[pa.ChunkedArray], list[int]]:
    """Rows of one width to columns, and each row's number."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    numbers: list[int] = []
    while batch := list(islice(records, 1 + 500_000 // width)):
        numbers += [number for number, _ in batch]
        for column, cells in zip(chunks, zip(*(cells for _, cells in batch), strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks], numbers


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _numeric(rows: list[list[str]], j: int, absent: frozenset[str]) -> bool:
    cells = [row[j] for row in rows[-20:] if j < len(row) and row[j] not in absent]
    return sum(map(_is_value, cells)) * 2 > len(cells)


def _years(values: Sequence[str]) -> bool:
    """Whether these look like the names of columns that hold one year each."""
    if len(values) < 3 or not all(value.isdecimal() and "1800" <= value < "2200" for value in values):
        return False
    return len(values[0]) == 4 and len({int(b) - int(a) for a, b in pairwise(values)} - {0}) == 1


def _breadth(row: list[str]) -> tuple[int, bool]:
    return sum(map(bool, row[1:])), False


def _naming(row: list[str], head: list[Record], index: int) -> tuple[int, bool]:
    after_gap = index > 0 and head[index][0] > head[index - 1][0] + 1 and index + 1 < len(head)
    words = {cell for cell in row if not _is_value(cell)} - {""}
    names = sum(cell in words for cell in row)
    return (names + (not row[0]) if names else 0), after_gap and len(words) == len(row)


def _given(names: list[str], width: int, used: list[int]) -> list[str]:
    if not used[-1] < len(names) <= width:
        raise InputError(f"columns has {len(names)} names, but the rows have {used[-1] + 1} fields")
    return names + [""] * (width - len(names))


def _check_units(
    record: Record, numeric: list[int], names: list[str], unit: str, options: ReadOptions
) -> None:
    line, row = record
    cells = {j: row[j].strip() for j in numeric if j < min(len(row), len(names))}
    # A dash counts, as the usual way to say that a column has no unit.
    words = [
        j
        for j, cell in cells.items()
        if cell not in (*MISSING, *(options.na or ())) and options.types.get(names[j]) != "factor"
    ]
    if len(words) > 1 and not any(map(_is_value, cells.values())):
        raise InputError(
            f"{unit} {line}, column {quoted(names[words[0]])}: found {quoted(cells[words[0]])} above numbers, so this "
            f"looks like a row of units or a second header. Delete the row; or under [data] set skip = {line} "
            f"and name the columns with columns = [...]; or if the row holds the names, set skip = {line - 1}; "
            "or if these are missing values, list their spelling in na"
        )
