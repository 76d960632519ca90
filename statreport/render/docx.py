"""report.docx: the whole paper in Word's own styles, tables, equations, footnotes and fields."""

from __future__ import annotations

from typing import TYPE_CHECKING
from xml.etree import ElementTree

from statreport.errors import InputError
from statreport.paper.chart import Chart
from statreport.paper.document import Document, Figure
from statreport.paper.sandbox import Sandbox, template_roots
from statreport.paper.traversal import all_blocks
from statreport.render.formula_places import placing_formulas
from statreport.render.markup.measure import shortened
from statreport.render.word.body import Body
from statreport.render.word.package import Package
from statreport.render.word.runs import field, run
from statreport.render.word.xml_text import paragraph

if TYPE_CHECKING:
    from statreport.render.studio import Studio

_RUNNING_WIDTH = 46
_SEPARATORS = {-1: "separator", 0: "continuationSeparator"}
# Without its mode, Word opens the file as one from Word 2007.
_SETTINGS = (
    '<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr><w:compat>'
    '<w:compatSetting w:name="compatibilityMode" w:val="15" '
    'w:uri="http://schemas.microsoft.com/office/word"/>'
    '</w:compat><m:mathPr><m:mathFont m:val="Cambria Math"/><m:dispDef/></m:mathPr>'
    '<w:decimalSymbol w:val="."/>'
)


@placing_formulas
def render(document: Document, charts: Studio) -> dict[str, bytes]:
    blocks = all_blocks([*(block for front in document.fronts for block in front.abstract), *document.body])
    graphics = [block.graphic for block in blocks if isinstance(block, Figure)]
    drawings = {
        g.digest: charts.request(g, "png", document.language) for g in graphics if isinstance(g, Chart)
    }
    package = Package()
    body = Body(document, package, drawings)
    front = document.fronts[0]
    package.write("styles", _styles(document))
    package.write("document", body.xml())
    package.write("numbering", body.lists.xml())
    package.write("settings", _SETTINGS)
    separators = (
        f'<w:footnote w:type="{kind}" w:id="{n}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
        for n, kind in _SEPARATORS.items()
    )
    package.write("footnotes", "".join([*separators, *body.runs.footnotes]))
    running = shortened(document.running_title or front.title, _RUNNING_WIDTH)
    package.write("header", paragraph("Header", run(running)))
    for first in (False, True):
        package.write("footer", paragraph("Footer", field("PAGE", "1")), first=first)
    authors = "; ".join(author.name for author in document.authors)
    return {"report.docx": package.saved(front.title, authors, "; ".join(front.keywords), document.language)}


def _styles(document: Document) -> bytes:
    templates = Sandbox(template_roots("word", document.style.templates), document.style.folder)
    language = {"en": "en-GB"}.get(document.language, document.language.replace("_", "-"))
    styles = templates.fill("styles.xml", {"language": language, "chinese": language.startswith("zh")})
    try:
        ElementTree.fromstring(styles)
    except ElementTree.ParseError as error:
        raise InputError(f"word/styles.xml: not valid XML once it is filled in: {error}") from None
    return styles.encode()
