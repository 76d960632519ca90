"""A table as a booktabs fragment, in as many parts as it takes to lose nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from statreport.paper.document import Cell, Inlines, Math, Number, Table
from statreport.paper.numbers import spell
from statreport.paper.traversal import all_inlines
from statreport.render.latex.text import escaped, latex, needs_unicode_engine
from statreport.render.markup.columns import cell_at
from statreport.render.markup.fitting import Frame, Part, fit_table
from statreport.render.markup.measure import Extent, extent

# A fragment cannot know its page, so it is cut for the small one of LaTeX's article class, whose
# Computer Modern runs wider than the font that is measured.
FRAME = Frame(width=390, height=500, type_size=9, padding=0.9, stretch=1.2)
_NARROWEST_LINE = 345
_AMS = re.compile(
    r"\\(?:begin|operatorname|boldsymbol|mathbb|mathfrak|[dt]frac|binom|[lr][vV]ert|(?:over|under)set)"
)


def table_latex(table: Table, continued: str = "continued") -> str:
    parts = [page for part in fit_table(table, FRAME) for page in _pages(table, part)]
    lines = []
    for part in parts:
        content = [
            *(_caption(table) if part is parts[0] else _continuation(table, continued)),
            *_Tabular(table, part).lines(with_notes=part is parts[-1]),
        ]
        if len(parts) == 1:
            lines += [r"\begin{table}[htbp]", r"\centering", *content, r"\end{table}"]
        else:
            # Not floats, of which LaTeX holds only a few, and might print them out of order.
            opening = r"\par\bigskip\noindent\begin{minipage}{\linewidth}\centering"
            lines += [opening, r"\expandafter\def\csname @captype\endcsname{table}", *content]
            lines.append(r"\end{minipage}\par\bigskip")
    source = "\n".join(lines) + "\n"
    maths = "".join(inline.latex for inline in all_inlines([table]) if isinstance(inline, Math))
    packages = "booktabs, amsmath, amssymb" if _AMS.search(maths) else "booktabs"
    engine = "% Needs XeLaTeX and a font that has its characters; for Chinese, \\usepackage{ctex}\n"
    return f"% Needs \\usepackage{{{packages}}}\n{engine * needs_unicode_engine(source)}{source}"


def _pages(table: Table, part: Part) -> Iterator[Part]:
    measured = replace(part, widths=tuple(width / FRAME.stretch for width in part.widths))
    head = replace(measured, rows=range(0)).height
    notes = sum(extent(note).line_count(_NARROWEST_LINE / 10) for note in table.notes) * 10
    start, used = part.rows.start, head
    for index in part.rows:
        height = replace(measured, rows=range(index, index + 1)).height - head
        if used + height > FRAME.height - notes and index > start and not table.rows[index].attached:
            yield replace(part, rows=range(start, index))
            start, used = index, head
        used += height
    yield replace(part, rows=range(start, part.rows.stop))


def _caption(table: Table) -> Iterator[str]:
    if table.captions:
        key = re.sub(r"[^\w:.-]", "-", table.key)
        # The list of tables gets its own copy, in which fragile commands must not run.
        yield rf"\caption{{{_protected(latex(table.captions[0].content))}}}" + (key and rf"\label{{{key}}}")
        yield from (latex(caption.content) + r"\par" for caption in table.captions[1:])
        yield r"\smallskip"


def _protected(source: str) -> str:
    return re.sub(r"\\(?:begin|end|hspace)\b", r"\\protect\g<0>", source)


def _continuation(table: Table, continued: str) -> Iterator[str]:
    label = r"\tablename~\thetable\ " * bool(table.captions)
    yield rf"{label}({escaped(continued)})\par\smallskip"


class _Tabular:
    def __init__(self, table: Table, part: Part) -> None:
        self.table, self.part = table, part
        self.widths = dict(zip(part.columns, part.widths, strict=True))
        cells = {column: [cell_at(table.rows[n].cells, column) for n in part.rows] for column in part.columns}
        self.numbers = {column: list(filter(None, map(_split, cells[column]))) for column in part.columns}
        self.decimals = {
            c: max((n.decimals for n, _ in found), default=0) for c, found in self.numbers.items()
        }

    def lines(self, with_notes: bool) -> Iterator[str]:
        size = self.part.type_size
        width = (sum(self.part.widths) + FRAME.padding * len(self.widths)) * size
        # Computer Modern comes in whole sizes.
        yield rf"\fontsize{{{int(size)}}}{{{1.25 * int(size):g}}}\selectfont"
        yield rf"\setlength{{\tabcolsep}}{{{FRAME.padding * size / 2:.1f}pt}}"
        # Centred even if it is wider than the text.
        yield r"\makebox[\linewidth]{%"
        yield rf"\begin{{tabular}}{{{''.join(map(self._specifier, self.widths))}}}"
        yield r"\toprule"
        yield from self._head()
        yield r"\midrule"
        for index in self.part.rows:
            if self.table.rows[index].rule_above and index != self.part.rows.start:
                yield r"\midrule"
            yield " & ".join(self._cell(index, column) for column in self.widths) + r" \\"
        yield r"\bottomrule"
        yield r"\end{tabular}}"
        if with_notes and self.table.notes:
            share = min(max(width / _NARROWEST_LINE, 0.6), 1)
            yield rf"\par\smallskip\parbox{{{share:.2f}\linewidth}}{{%"
            yield r"\fontsize{8}{10}\selectfont\raggedright"
            yield "\\par\n".join(latex(_breakable(note, 40)) for note in self.table.notes) + "}"

    def _points(self, ems: float) -> str:
        return f"{ems * self.part.type_size:.1f}pt"

    def _specifier(self, column: int) -> str:
        align = self.table.columns[column].align
        if align != "decimal" or not self.numbers[column]:
            return "l" if align == "left" else "c"
        # Stars and brackets hang into this space, which also centres the numbers under their heading.
        needs = self.part.needs[column]
        hanging = needs.after_point - 0.5 * self.decimals[column] - 0.25 * bool(self.decimals[column])
        beside = (
            max(min(needs.header.width * FRAME.stretch, self.widths[column]) - needs.numbers * 1.1, 0) / 2
        )
        return rf"r@{{\hspace{{{self._points(max(hanging, 0) * 1.15 + beside + FRAME.padding)}}}}}"

    def _head(self) -> Iterator[str]:
        columns = [self.table.columns[index] for index in self.widths]
        if any(column.group for column in columns):
            cells, rules, start = [], "", 1
            for group, members in groupby(self.widths, lambda index: self.table.columns[index].group):
                widths = [self.widths[index] for index in members]
                text = self._fitted(group, extent(group), sum(widths), "b", "centering")
                cells.append(rf"\multicolumn{{{len(widths)}}}{{c}}{{{text}}}")
                rules += rf"\cmidrule(lr){{{start}-{start + len(widths) - 1}}}" * bool(group)
                start += len(widths)
            yield " & ".join(cells) + r" \\"
            yield rules
        names = []
        for (index, width), column in zip(self.widths.items(), columns, strict=True):
            left = column.align == "left"
            needed = self.part.needs[index].header
            text = self._fitted(column.header, needed, width, "b", "raggedright" if left else "centering")
            names.append(text if left else rf"\multicolumn{{1}}{{c}}{{{text}}}")
        yield " & ".join(names) + r" \\"

    def _cell(self, index: int, column: int) -> str:
        cell, entry = cell_at(self.table.rows[index].cells, column), self.part.needs[column].entries[index]
        align = self.table.columns[column].align
        stars = cell.stars and f"$^{{{cell.stars}}}$"
        bold = r"\bfseries\boldmath " * cell.strong
        split = _split(cell)
        # The fitting gives a wide count some width after its point, in order to centre it.
        centred = split and entry.after_point and not (split[0].decimals or split[1] or stars)
        if entry.after_point is not None and split and not centred:
            number, rest = split
            lacking = "." * (not number.decimals) + "0" * (self.decimals[column] - number.decimals)
            hanging = rest + stars
            padding = rf"\hphantom{{{lacking}}}" * (self.decimals[column] > number.decimals)
            whole = latex(cell.content)
            return bold + whole[: len(whole) - len(rest)] + (hanging and rf"\rlap{{{hanging}}}") + padding
        side = "raggedright" if align == "left" else "centering"
        text = self._fitted(cell.content, entry.extent, self.widths[column] - entry.indent, "t", side)
        text = r"\quad " * bool(entry.indent) + bold + text + stars
        return rf"\multicolumn{{1}}{{c}}{{{text}}}" if align == "decimal" and text else text

    def _fitted(self, content: Inlines, needed: Extent, width: float, anchor: str, side: str) -> str:
        if needed.width * FRAME.stretch <= width + 0.01 and len(needed.lines) == 1:
            return latex(content)
        if needed.longest_word * FRAME.stretch > width:
            content = _breakable(content, 6)
        return rf"\parbox[{anchor}]{{{self._points(width)}}}{{\{side}\strut {latex(content)}\strut}}"


def _split(cell: Cell) -> tuple[Number, str] | None:
    """A cell's first number, and the LaTeX of all that follows its digits."""
    for position, number in enumerate(cell.content):
        if isinstance(number, Number):
            digits = escaped(spell(number)[0])
            after = latex([replace(number, prefix="")]).removeprefix(digits)
            return number, after + latex(cell.content[position + 1 :])
    return None


def _breakable(content: Inlines, longest: int) -> Inlines:
    """LaTeX would let a long name run into the next column."""

    def broken(word: re.Match[str]) -> str:
        return re.sub(r"(.{0,3}[_.:/]|.{4})(?=.)", "\\1\u200b", word[0])

    return tuple(
        re.sub(rf"\S{{{longest},}}", broken, part) if isinstance(part, str) else part for part in content
    )
