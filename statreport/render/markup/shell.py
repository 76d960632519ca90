"""The page around the body: title block, metadata, and the style sheets."""

from __future__ import annotations

from collections.abc import Callable

from markupsafe import Markup

from statreport import __version__
from statreport.paper.document import Document, Paragraph, Style
from statreport.paper.plain import plain_text
from statreport.paper.sandbox import template_roots
from statreport.render.markup.embedding import embed_css, embed_html
from statreport.render.markup.measure import shortened
from statreport.render.markup.writer import Writer, language_tag

_RUNNING_WIDTH = 41.0


def page(document: Document, writer: Writer, medium: str, body: Callable[[], Markup]) -> str:
    """`body` is called after the abstracts are written, so that footnotes are numbered in order."""
    first = document.fronts[0]
    summary = (plain_text(block.content) for block in first.abstract if isinstance(block, Paragraph))
    context = {
        "medium": medium,
        "language": language_tag(document.language),
        "title": first.title,
        "running_title": shortened(document.running_title or first.title, _RUNNING_WIDTH),
        "description": " ".join(summary),
        "keywords": list(first.keywords),
        "generator": f"statreport {__version__}",
        "date": document.date,
        "authors": [
            {
                "name": author.name,
                "email": author.email,
                "marks": document.marks(author.affiliations),
            }
            for author in document.authors
        ],
        "affiliations": [{"name": name, "mark": document.marks((name,))} for name in document.affiliations],
        "fronts": [
            {
                "language": language_tag(front.language),
                "title": front.title,
                "abstract_label": front.abstract_label,
                "abstract": writer.blocks(front.abstract),
                "keywords_label": front.keywords_label,
                "keywords": list(front.keywords),
            }
            for front in document.fronts
        ],
        "body": body(),
    }
    html = writer.templates.fill("paper.html", context)
    return embed_html(html, document.style) if document.style.templates else html


def style_sheet(style: Style, *names: str) -> str:
    """The named sheets, the study's version where it has one, and then its own, with all that they load."""
    sheets = []
    for name in names:
        *own, built_in = [root / name for root in template_roots("page", style.templates)]
        found = next((path for path in own if path.exists()), None)
        sheets.append(embed_css(found, style) if found else built_in.read_text(encoding="utf-8"))
    return "\n".join([*sheets, embed_css(style.css, style) if style.css else ""])
