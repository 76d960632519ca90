"""A document laid out on pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import groupby
from typing import Any

from markupsafe import Markup

from statreport.errors import InputError
from statreport.paper.chart import Chart
from statreport.paper.document import Document, Table
from statreport.render.equations import Formula
from statreport.render.markup.cells import PlacedCell
from statreport.render.markup.fitting import Frame, Part, fit_table
from statreport.render.markup.shell import page, style_sheet
from statreport.render.markup.writer import Writer
from statreport.render.pages.cell_runs import CellRun, can_run
from statreport.render.pages.geometry import PROBE, measure_frame, overruns
from statreport.render.pages.layout import lay_out
from statreport.render.pages.pictures import ChartPicture, FormulaPicture
from statreport.render.slots import Slot

# The share of the text's width that is left inside a quotation or a list.
_NESTED_WIDTH = 0.85


class _PrintWriter(Writer):
    def __init__(self, document: Document, frame: Frame, text_size: float) -> None:
        super().__init__(document.style, document.words, frame, text_size)
        self.pictures: dict[str, Any] = {}
        self.charts: dict[str, ChartPicture] = {}
        # A study's own styles may address any cell, so there each cell is an element.
        self._restyled = bool(document.style.css or document.style.templates)
        # Only a table that follows something, outside lists and abstracts, can wait for a page of its own.
        self._may_turn = {id(block) for block in document.body[1:]}
        self._first = document.body[0] if document.body else None

    def formula(self, formula: Formula, latex: str) -> str:
        source = self._address(FormulaPicture(formula))
        style = f"vertical-align:{-formula.depth:.2f}em"
        return f'<img class="formula" src="{source}" alt="{escape(latex)}" style="{style}"/>'

    def cells(self, cells: Sequence[PlacedCell], tag: str) -> str:
        if self._restyled:
            return super().cells(cells, tag)
        written = []
        for runs, members in groupby(cells, lambda cell: can_run(cell, self.frame.padding)):
            group = list(members)
            if not runs:
                written.append(super().cells(group, tag))
            elif (run := CellRun.of(group, self.frame.padding)).pieces:
                picture = f'<img src="{self._address(run)}"/>'
                written.append(f'<{tag} class="run" colspan="{len(group)}">{picture}</{tag}>')
            else:
                written.append(f'<{tag} colspan="{len(group)}"></{tag}>')
        return "".join(written)

    def _address(self, picture: object) -> str:
        address = f"statreport:{len(self.pictures)}"
        self.pictures[address] = picture
        return address

    def footnote(self, html: str) -> str:
        return f'<span class="footnote">{html}</span>'

    def chart_source(self, chart: Chart) -> str:
        assert isinstance(chart, Slot)
        source = f"statreport:chart/{chart.name}"
        picture = ChartPicture(f"chart{len(self.pictures)}", chart.width_mm, chart.height_mm)
        self.charts[chart.name] = self.pictures.setdefault(source, picture)
        return source

    def parts(self, table: Table) -> Sequence[Part]:
        if id(table) in self._may_turn:
            return fit_table(table, self.frame)
        nested = 1 if table is self._first else _NESTED_WIDTH
        return fit_table(table, replace(self.frame, turned=None, width=nested * self.frame.width))


def print_pages(document: Document) -> tuple[Any, dict[str, ChartPicture]]:
    """WeasyPrint's pages, and the charts that are yet to be filled in, by name."""
    size = document.style.size
    css = f"@page{{size:{size}}}@page turned{{size:{size} landscape}}\n"
    css += style_sheet(document.style, "paper.css", "print.css")
    probe = PROBE
    if document.style.templates:
        bare = replace(document, fronts=(replace(document.fronts[0], abstract=()),))
        probe = page(bare, _PrintWriter(bare, Frame(1, 1, 1), 1), "print", lambda: Markup(PROBE))
    writer = _PrintWriter(document, *measure_frame(probe, css))
    html = page(
        document, writer, "print", lambda: Markup("<main>{}</main>").format(writer.blocks(document.body))
    )
    pages = lay_out(html, css, writer.pictures, built_in=not document.style.templates)
    for number, text in overruns(pages):
        raise InputError(
            f'page {number}: "{text[:80]}" does not fit, and would be cut off or overprinted.\n'
            "Shorten it, or give it more room in the study's CSS."
        )
    return pages, writer.charts
