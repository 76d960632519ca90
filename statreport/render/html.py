"""report.html: one file, with its fonts, formulas and figures inside it."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from html import escape
from typing import TYPE_CHECKING

from fontTools.pens.svgPathPen import SVGPathPen
from markupsafe import Markup

from statreport.paper.chart import Chart
from statreport.paper.document import Document, Style, Table
from statreport.render import fonts
from statreport.render.formula_places import placing_formulas
from statreport.render.markup.fitting import Frame, Part, whole_table
from statreport.render.markup.font_rules import font_rules
from statreport.render.markup.shell import page, style_sheet
from statreport.render.markup.writer import Writer, dangling_link, data_url, language_tag
from statreport.render.slots import Slot, request_charts
from statreport.render.studio import Studio

if TYPE_CHECKING:
    from statreport.render.equations import Formula, Glyph

# The column of screen.css, and its type, in points.
_FRAME = Frame(width=552, height=math.inf, type_size=11.25)
_TEXT_SIZE = 13.5
_CHART_SCALE = 1.2
# The repeated class outweighs a notebook's own rules for tables.
_SCOPE = "div.statreport.statreport.statreport"
_POLICY = (
    "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'"
)


class _ScreenWriter(Writer):
    def __init__(self, style: Style, words: Mapping[str, str], drawings: Mapping[str, Future[bytes]]) -> None:
        super().__init__(style, words, _FRAME, _TEXT_SIZE)
        self._drawings = drawings
        self._outlines: dict[str, str] = {}
        self._footnotes: list[str] = []

    def formula(self, formula: Formula, latex: str) -> str:
        marks = [self._glyph(glyph) for glyph in formula.glyphs]
        for stroke in formula.strokes:
            points = " ".join(f"{x:.3f},{y:.3f}" for x, y in stroke.points)
            pen = f'stroke="{_color(stroke.color)}" stroke-width="{stroke.width:.3f}"'
            marks.append(f'<polyline points="{points}" fill="none" {pen}></polyline>')
        height = formula.height + formula.depth
        view = f"{formula.left:.3f} {-formula.height:.3f} {formula.width:.3f} {height:.3f}"
        style = f"width:{formula.width:.3f}em;vertical-align:{-formula.depth:.3f}em"
        label = f'role="img" aria-label="{escape(latex)}"' if latex else 'aria-hidden="true"'
        return f'<svg class="formula" {label} viewBox="{view}" style="{style}">{"".join(marks)}</svg>'

    def _glyph(self, glyph: Glyph) -> str:
        font = fonts.open_font(glyph.face)
        name = f"{glyph.face.path.stem}-{glyph.number}"
        if name not in self._outlines:
            pen = SVGPathPen(None, lambda value: f"{value:g}")
            font.draw_glyph_with_pen(glyph.number, pen)
            self._outlines[name] = f'<path id="{name}" d="{pen.getCommands()}"></path>'
        scale = glyph.size / font.face.upem
        fill = f' fill="{_color(glyph.color)}"' if glyph.color else ""
        place = f"matrix({scale:.4g} 0 0 {-scale:.4g} {glyph.x:.3f} {glyph.y:.3f})"
        return f'<use href="#{name}" transform="{place}"{fill}></use>'

    def footnote(self, html: str) -> str:
        n = len(self._footnotes) + 1
        self._footnotes.append(f'<li id="note:{n}">{html} <a href="#call:{n}">↑</a></li>')
        return f'<sup id="call:{n}"><a href="#note:{n}">{n}</a></sup>'

    def chart_source(self, chart: Chart) -> str:
        assert isinstance(chart, Slot)
        return data_url(self._drawings[chart.name].result(), "image/svg+xml")

    def chart_style(self, chart: Chart) -> str:
        return f"width:{chart.width_mm * _CHART_SCALE:.0f}mm"

    def parts(self, table: Table) -> Sequence[Part]:
        return (whole_table(table, self.frame),)

    def closing(self) -> Markup:
        """The footnotes, and the outlines that the formulas share."""
        notes = f'<ol class="footnotes">{"".join(self._footnotes)}</ol>' * bool(self._footnotes)
        outlines = (
            f'<svg class="outlines" aria-hidden="true"><defs>{"".join(self._outlines.values())}</defs></svg>'
        )
        return Markup(notes + outlines * bool(self._outlines))


@placing_formulas
def render(document: Document, charts: Studio) -> dict[str, bytes]:
    document, drawings = request_charts(document, charts, "svg")
    writer = _ScreenWriter(document.style, document.words, drawings)
    html = page(
        document,
        writer,
        "screen",
        lambda: Markup("<main>{}{}</main>").format(writer.blocks(document.body), writer.closing()),
    )
    _check_links(html)
    css = style_sheet(document.style, "paper.css", "screen.css")
    faces = font_rules(html + css, lambda font: data_url(font, "font/ttf"), in_browser=True)
    # These go first whatever the templates say, as a policy binds only what follows it.
    head = f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    opening = re.match(r"\s*<!DOCTYPE html>\s*(<html[^<>]*>\s*)?(<head>)?|", html, re.IGNORECASE)
    assert opening
    return {"report.html": f"{opening[0]}{head}<style>{faces}{css}</style>{html[opening.end() :]}".encode()}


def table_html(table: Table, language: str = "en") -> str:
    """One table with its own styles, which leave the rest of a notebook or web page alone."""
    writer = _ScreenWriter(Style(), {}, {})
    body = writer.block(table) + str(writer.closing())
    css = style_sheet(Style(), "paper.css", "notebook.css")
    scoped = re.sub(
        r"(?m)^([^\s@/{}][^{}\n]*)\{",
        lambda rule: ", ".join(f"{_SCOPE} {selector.strip()}" for selector in rule[1].split(",")) + " {",
        css,
    )
    return (
        f'<div class="statreport" lang="{escape(language_tag(language))}"><style>{scoped}</style>{body}</div>'
    )


def _color(name: str) -> str:
    return name if re.fullmatch(r"#?\w+", name) else "currentColor"


def _check_links(html: str) -> None:
    names = set(re.findall(r' id="([^"]*)"', html))
    for target in re.findall(r' href="#([^"]+)"', html):
        if target not in names:
            raise dangling_link(target)
