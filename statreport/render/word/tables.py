"""A fitted table as a native Word table with three rules."""

from collections.abc import Iterator
from itertools import groupby

from statreport.paper.document import Cell, Number, Table
from statreport.render.markup.columns import cell_at
from statreport.render.markup.fitting import Frame, Part
from statreport.render.word.runs import SMALL, Look, Runs, run
from statreport.render.word.xml_text import paragraph, twips

KEEP = "<w:keepNext/>"
CENTRED = '<w:jc w:val="center"/>'
# A table up to this share of a page's height stays on one page.
_KEPT_WHOLE = 0.55


def table_xml(widths: list[int], rows: str, *, ruled: bool, margin: int = 0) -> str:
    sides = "".join(f'<w:{side} w:w="{margin}" w:type="dxa"/>' for side in ("left", "right"))
    return (
        "<w:tbl><w:tblPr>"
        + '<w:tblStyle w:val="ThreeRules"/>' * ruled
        + f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/>{CENTRED}'
        + f"<w:tblBorders>{_rule('top', 8)}{_rule('bottom', 8)}</w:tblBorders>" * ruled
        + f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{sides}</w:tblCellMar></w:tblPr><w:tblGrid>'
        + "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        + f"</w:tblGrid>{rows}</w:tbl>"
    )


def row_xml(cells: str, *, header: bool = False) -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * header}</w:trPr>{cells}</w:tr>"


def cell_xml(width: int, content: str, settings: str = "") -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{settings}</w:tcPr>{content}</w:tc>'


def _rule(side: str, eighths: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="auto"/>'


class TableWriter:
    def __init__(self, table: Table, part: Part, frame: Frame, runs: Runs) -> None:
        self.table, self.part, self.frame, self.runs = table, part, frame, runs
        self.widths = [self._twips(width + frame.padding) for width in part.widths]
        shrunk = part.type_size < frame.type_size
        self._style = f"TableText{round(2 * part.type_size)}" if shrunk else "TableText"

    def xml(self) -> str:
        whole = self.part.height < _KEPT_WHOLE * self.frame.height
        rows = "".join([*self._head(), *(self._row(index, whole) for index in self.part.rows)])
        # Less than was measured, so that a font a shade wider wraps no number.
        return table_xml(self.widths, rows, ruled=True, margin=self._twips(self._margin))

    @property
    def _margin(self) -> float:
        return self.frame.padding / 3

    def _twips(self, ems: float) -> int:
        return twips(ems * self.part.type_size)

    def _head(self) -> Iterator[str]:
        columns = [self.table.columns[index] for index in self.part.columns]
        sized = list(zip(columns, self.widths, strict=True))
        bottom = '<w:vAlign w:val="bottom"/>'
        if any(column.group for column in columns):
            cells = ""
            for group, members in groupby(sized, lambda pair: pair[0].group):
                widths = [width for _, width in members]
                # A paragraph's rule stops short of the next group's, where a cell's would run into it.
                rule = f"<w:pBdr>{_rule('bottom', 3)}</w:pBdr>" * bool(group)
                text = paragraph(self._style, self.runs.of(group, SMALL), KEEP + rule + CENTRED)
                cells += cell_xml(sum(widths), text, f'<w:gridSpan w:val="{len(widths)}"/>{bottom}')
            yield row_xml(cells, header=True)
        settings = f"<w:tcBorders>{_rule('bottom', 4)}</w:tcBorders>{bottom}"
        cells = ""
        for column, width in sized:
            text = paragraph(
                self._style, self.runs.of(column.header, SMALL), KEEP + CENTRED * (column.align != "left")
            )
            cells += cell_xml(width, text, settings)
        yield row_xml(cells, header=True)

    def _row(self, index: int, whole: bool) -> str:
        row, rows = self.table.rows[index], self.part.rows
        if index == rows[-1]:
            keep = bool(self.table.notes)
        else:
            keep = whole or self.table.rows[index + 1].attached or index in (rows.start, rows.stop - 2)
        ruled = row.rule_above and index != rows.start
        settings = f"<w:tcBorders>{_rule('top', 3)}</w:tcBorders>" * ruled
        cells = ""
        for position, column in enumerate(self.part.columns):
            cell = cell_at(row.cells, column)
            look = Look(bold=cell.strong, small=True)
            text = self.runs.of(cell.content, look) + run(cell.stars, look)
            placed = KEEP * keep + self._alignment(cell, position, index)
            cells += cell_xml(self.widths[position], paragraph(self._style, text, placed), settings)
        return row_xml(cells)

    def _alignment(self, cell: Cell, position: int, index: int) -> str:
        column, width = self.part.columns[position], self.part.widths[position]
        needs = self.part.needs[column]
        entry = needs.entries[index]
        if entry.after_point is None:
            if self.table.columns[column].align != "left":
                return CENTRED
            return f'<w:ind w:left="{self._twips(entry.indent)}"/>' if entry.indent else ""
        spare = self.frame.padding / 2 - self._margin
        inset = needs.inset(entry, width) + spare
        first = cell.content[0]
        if isinstance(first, Number) and (first.decimals or not entry.after_point):
            # In a cell, Word sets a paragraph at its decimal tab with no tab typed.
            point = width + 2 * spare - inset - entry.after_point * needs.stretch
            return f'<w:tabs><w:tab w:val="decimal" w:pos="{self._twips(point)}"/></w:tabs>'
        return f'<w:ind w:right="{self._twips(inset)}"/><w:jc w:val="right"/>'
