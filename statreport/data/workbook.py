"""A sheet of a workbook to columns of cells."""

import datetime
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from statreport.data.cells import Cells, quoted
from statreport.data.layout import Record, filled_records, filled_rows, find_layout, gather, take_head
from statreport.data.options import ReadOptions
from statreport.errors import InputError, did_you_mean


def read_workbook(path: Path, options: ReadOptions) -> Cells:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            name = _sheet_name(book, options.sheet)
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            others = len(book.sheet_names) - 1
    except CalamineError as error:
        raise InputError(
            f"cannot be read as a workbook ({error}). Save it again as xlsx or CSV, with no password"
        ) from None
    mark = options.mark or "."

    def numbered() -> Iterator[Record]:
        return ((number, [_text(value, mark) for value in row]) for number, row in enumerate(rows, 1))

    records = filled_records(numbered(), options.skip)
    try:
        layout = find_layout(take_head(records), options, "row")
    except InputError as error:
        choice = "\nTo read another sheet, set sheet under [data]" if others else ""
        raise InputError(f"sheet {quoted(name)}: {error}{choice}") from None
    width = len(rows[0])
    columns, numbers = gather(chain(layout.body, records), width)
    return Cells(
        layout.names + [""] * (width - len(layout.names)),
        list(columns),
        [f"sheet {quoted(name)}" + (f" of {others + 1}" if others else ""), *layout.how],
        lambda position: f"row {numbers[position]}",
        filled=(lambda: filled_rows(numbered(), layout)) if numbers[-1] - layout.top > len(numbers) else None,
    )


def _sheet_name(book: CalamineWorkbook, wanted: str | int | None) -> str:
    names = book.sheet_names
    if wanted is None:
        shown = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ] or names
        if len(shown) == 1:
            return shown[0]
        # A cover sheet or a few notes are no rival to a table.
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
        tables = [sheet.name for sheet in sheets if sheet.width > 1 and sheet.height > 2]
        if len(tables) > 1:
            raise InputError(
                f"several sheets hold a table: {', '.join(map(quoted, tables))}. "
                f"Choose one under [data], as in sheet = {quoted(tables[0])}"
            )
        return (tables or [max(sheets, key=lambda sheet: sheet.height).name])[0]
    if isinstance(wanted, str):
        for name in sorted(names, key=lambda name: name != wanted):
            if name.strip().casefold() == wanted.strip().casefold():
                return name
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(
        f"no sheet {quoted(str(wanted))}. The sheets are {', '.join(map(quoted, names))}"
        + did_you_mean(str(wanted), names)
    )


def _text(value: object, mark: str) -> str:
    """A cell as text that reads back exactly, so that typed and stored numbers can share a column."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # 1.234 could be taken for a thousand and more; 1.2340 cannot.
        return (text + "0" if text[-4:-3] == "." else text).replace(".", mark)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value)
