"""A document's blocks as Word's paragraphs and tables."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import replace
from itertools import pairwise

from statreport.paper import document as d
from statreport.paper.plain import plain_text
from statreport.render.markup.fitting import Frame, Part, fit_table
from statreport.render.word.lists import SECTIONS, Lists, indent, numbered
from statreport.render.word.omml import equation
from statreport.render.word.package import Package
from statreport.render.word.pictures import drawing, natural_size, upright
from statreport.render.word.runs import SMALL, Look, Runs, run
from statreport.render.word.tables import KEEP, TableWriter, cell_xml, row_xml, table_xml
from statreport.render.word.xml_text import paragraph, twips

_POINTS_A_MM = 72 / 25.4
_PAGES_MM = {"A4": (210, 297), "Letter": (215.9, 279.4)}
_MARGIN = 25 * _POINTS_A_MM
_NUMBER_WIDTH = 640
_BOLD = Look(bold=True)
_GAP = paragraph("Gap", "")


class Body:
    def __init__(self, document: d.Document, package: Package, charts: Mapping[str, Future[bytes]]) -> None:
        self.document, self.package, self.charts = document, package, charts
        self.runs = Runs(package, document.body)
        self.lists = Lists()
        self._page = [side * _POINTS_A_MM for side in _PAGES_MM[document.style.size]]
        width, height = (side - 2 * _MARGIN for side in self._page)
        self.frame = Frame(width, height, type_size=9, turned=(height, width))
        self._turned = False
        self._sections = self._pictures = 0

    def xml(self) -> str:
        content = "".join([*self._title_page(), *self._blocks(self.document.body, "BodyText")])
        return f"<w:body>{content}{_GAP * content.endswith('</w:tbl>')}{self._section()}</w:body>"

    def _section(self) -> str:
        """The settings of the pages since the last turn."""
        width, height = map(twips, reversed(self._page) if self._turned else self._page)
        margins = " ".join(f'w:{side}="{twips(_MARGIN)}"' for side in ("top", "right", "bottom", "left"))
        self._sections += 1
        first_footer = self.package.tie("footer", first=True)
        return (
            f'<w:sectPr><w:headerReference w:type="default" r:id="{self.package.tie("header")}"/>'
            + f'<w:footerReference w:type="default" r:id="{self.package.tie("footer")}"/>'
            + f'<w:footerReference w:type="first" r:id="{first_footer}"/>' * (self._sections == 1)
            + f'<w:pgSz w:w="{width}" w:h="{height}" w:orient="{"landscape" if self._turned else "portrait"}"/>'
            + f'<w:pgMar {margins} w:header="760" w:footer="700" w:gutter="0"/>'
            + "<w:titlePg/>" * (self._sections == 1)
            + "</w:sectPr>"
        )

    def _turn(self, turned: bool, first: bool = False) -> Iterator[str]:
        if turned != self._turned and not first:
            yield paragraph("Gap", "", self._section())
        self._turned = turned

    def _title_page(self) -> Iterator[str]:
        for position, front in enumerate(self.document.fronts):
            if front.title:
                yield paragraph("Subtitle" if position else "Title", run(front.title))
            if not position:
                yield from self._byline()
            if front.abstract:
                yield paragraph("AbstractTitle", run(front.abstract_label))
                yield from self._blocks(front.abstract, "Abstract")
            if front.keywords:
                between = "；" if front.language.startswith("zh") else "; "
                label = run(front.keywords_label + "\u2002", _BOLD)
                yield paragraph("Keywords", label + run(between.join(front.keywords)))

    def _byline(self) -> Iterator[str]:
        authors, raised = self.document.authors, Look(shift="superscript")
        places = self.document.affiliations
        if authors:
            names = (
                run(author.name) + run(self.document.marks(author.affiliations), raised) for author in authors
            )
            yield paragraph("Author", run("\u2003 ").join(names))
        for place in places:
            yield paragraph("Affiliation", run(self.document.marks([place]), raised) + run(place))
        if emails := [author.email for author in authors if author.email]:
            yield paragraph("Affiliation", run("\u2003 ".join(emails)))
        if self.document.date:
            yield paragraph("Date", run(self.document.date))

    def _blocks(self, blocks: Iterable[d.Block], style: str, depth: int = 0, mark: str = "") -> Iterator[str]:
        """`mark` is the number or bullet of a list's item, which its first paragraph bears."""
        previous: d.Block | None = None
        for block, following in pairwise((*blocks, None)):
            assert block is not None
            if not isinstance(block, d.Table):
                yield from self._turn(False)
            if isinstance(block, d.Paragraph):
                opens = isinstance(previous, d.Heading | None) and not self.document.language.startswith("zh")
                flush = style == "BodyText" and (block.continues or opens)
                inset = mark or f'<w:ind w:left="{indent(depth - 1)}"/>' * bool(depth)
                settings = KEEP * isinstance(following, d.Equation) + inset
                yield paragraph("FirstParagraph" if flush else style, self.runs.of(block.content), settings)
            else:
                yield paragraph(style, "", mark) * bool(mark)
                if isinstance(block, d.Table):
                    yield from self._table(block, previous is None and not self.document.fronts[0].title)
                else:
                    yield from self._block(block, depth)
            previous, mark = block, ""

    def _block(self, block: d.Block, depth: int) -> Iterator[str]:
        match block:
            case d.Heading():
                yield self._heading(block)
            case d.Equation():
                yield self._equation(block)
            case d.Items():
                mark = numbered(self.lists.items(block.ordered, block.start, depth))
                for item in block.items:
                    yield from self._blocks(item or (d.Paragraph(()),), "ListParagraph", depth + 1, mark)
            case d.Quote():
                yield from self._blocks(block.blocks, "Quote")
            case d.Listing():
                lines = block.text.rstrip("\n").expandtabs(4).split("\n")
                yield paragraph("Listing", self.runs.of([d.LineBreak()]).join(map(run, lines)))
            case d.Figure():
                yield from self._figure(block)
            case d.Bibliography():
                mark = numbered(self.lists.sources())
                for source in block.sources:
                    text = self.runs.bookmarked(source.key, self.runs.of(source.content))
                    yield paragraph("Bibliography", text, mark)

    def _heading(self, heading: d.Heading) -> str:
        kind = SECTIONS if heading.number else 0
        if heading.number and not heading.number.replace(".", "").isdecimal():
            kind = self.lists.appendices(heading.number)
        text = self.runs.bookmarked(heading.key, self.runs.of(heading.content))
        return paragraph(f"Heading{heading.level}", text, numbered(kind, heading.level - 1 if kind else 0))

    def _equation(self, block: d.Equation) -> str:
        shown = paragraph("Equation", equation(block.latex, display=True))
        if not block.number:
            return shown
        # Word sets an equation in its small style if anything else shares its paragraph.
        number = paragraph("EquationNumber", run("(") + self.runs.counter("Equation", block) + run(")"))
        widths = [_NUMBER_WIDTH // 4, twips(self.frame.width) - _NUMBER_WIDTH * 5 // 4, _NUMBER_WIDTH]
        contents = zip(widths, (_GAP, shown, number), strict=True)
        cells = "".join(cell_xml(width, text, '<w:vAlign w:val="center"/>') for width, text in contents)
        return table_xml(widths, row_xml(cells), ruled=False)

    def _caption(self, block: d.Table | d.Figure, caption: d.Caption, settings: str) -> str:
        before, number, after = caption.label.rpartition(block.number or "\0")
        counter = self.runs.counter(type(block).__name__, block, _BOLD) if number else ""
        label = run(before, _BOLD) + counter + run(after + "\u2002" * bool(caption.label), _BOLD)
        return paragraph("Caption", label + self.runs.of(caption.content, SMALL), settings)

    def _notes(self, notes: tuple[d.Inlines, ...], width: float) -> Iterator[str]:
        room = self.frame.height if self._turned else self.frame.width
        inset = twips(max(room - max(width, 0.6 * room), 0) / 2)
        for position, note in enumerate(notes, 1):
            above = '<w:spacing w:before="70"/>' * (position == 1)
            settings = KEEP * (position < len(notes)) + above + f'<w:ind w:left="{inset}" w:right="{inset}"/>'
            yield paragraph("Note", self.runs.of(note, SMALL), settings)
        yield _GAP

    def _table(self, table: d.Table, first: bool) -> Iterator[str]:
        parts: tuple[Part, ...] = fit_table(table, self.frame)
        yield from self._turn(parts[0].turned, first)
        continued = f"({self.document.words.get('continued', 'continued')})"
        again = [replace(caption, content=(continued,)) for caption in table.captions[:1]]
        for part in parts:
            captions = table.captions if part is parts[0] else again
            for position, caption in enumerate(captions):
                yield self._caption(table, caption, KEEP + '<w:spacing w:before="240"/>' * (not position))
            # Word joins two tables that have no paragraph between them.
            yield _GAP * (not captions)
            writer = TableWriter(table, part, self.frame, self.runs)
            yield writer.xml()
            yield from self._notes(table.notes if part is parts[-1] else (), sum(writer.widths) / 20)

    def _figure(self, figure: d.Figure) -> Iterator[str]:
        graphic = figure.graphic
        if isinstance(graphic, d.Image):
            image = upright(graphic)
            width, height = natural_size(image)
            scale = image.width * self.frame.width / width if image.width else 1
        else:
            image = d.Image(self.charts[graphic.digest].result(), "image/png")
            width, height, scale = graphic.width_mm, graphic.height_mm, _POINTS_A_MM
        scale = min(scale, self.frame.width / width, 0.85 * self.frame.height / height)
        self._pictures += 1
        description = plain_text(figure.captions[0].content) if figure.captions else ""
        size = (width * scale, height * scale)
        yield paragraph("Figure", drawing(self.package, image, size, self._pictures, description))
        for position, caption in enumerate(figure.captions, 1):
            yield self._caption(
                figure, caption, KEEP * (position < len(figure.captions) or bool(figure.notes))
            )
        yield from self._notes(figure.notes, size[0])
