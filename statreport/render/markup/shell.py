"""The page around the body: title block, metadata, and the style sheets with their fonts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from markupsafe import Markup

from statreport import __version__
from statreport.paper.document import Document, Paragraph, Style
from statreport.paper.plain import plain_text
from statreport.paper.sandbox import template_roots
from statreport.render import fonts
from statreport.render.markup.embedding import embed_css, embed_html
from statreport.render.markup.measure import shortened
from statreport.render.markup.writer import Writer, language_tag

_RUNNING_WIDTH = 44.0
# Style sheets print characters of their own, and the same set lets one paper's fonts serve the next.
_ALWAYS = {*map(chr, (*range(0x20, 0x7F), *range(0xA0, 0x100), *range(0x3B1, 0x3CA))), *"‐–—‘’“”…•†‡−≤≥′∞"}
# Chinese sets these a full em wide.
_WIDE_IN_CHINESE = "‘’“”…"
_STYLES = ((False, False), (True, False), (False, True), (True, True))


def page(document: Document, writer: Writer, medium: str, body: Callable[[], Markup]) -> str:
    """`body` is called after the abstracts are written, so that footnotes are numbered in order."""
    places = list(dict.fromkeys(place for author in document.authors for place in author.affiliations))
    shared = len({author.affiliations for author in document.authors}) <= 1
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
                "marks": "" if shared else ",".join(str(places.index(p) + 1) for p in author.affiliations),
            }
            for author in document.authors
        ],
        "affiliations": [{"name": p, "mark": "" if shared else str(n)} for n, p in enumerate(places, 1)],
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


def font_rules(text: str, locate: Callable[[bytes], str]) -> str:
    """The @font-face rules for a text, with each font cut down to the characters that it sets."""
    characters = frozenset(text).union(_ALWAYS)
    return "".join(
        f'@font-face{{font-family:"statreport {family}";font-weight:{"bold" if bold else "normal"};'
        f'font-style:{"italic" if italic else "normal"};src:url("{locate(content)}")}}\n'
        for family, bold, italic, content in _fonts(characters, "<code" in text or "<pre" in text)
    )


@lru_cache(maxsize=4)
def _fonts(characters: frozenset[str], code: bool) -> list[tuple[str, bool, bool, bytes]]:
    found = list(_text_fonts(characters))
    if code:
        found.append(("mono", False, False, fonts.subset(fonts.shipped_face("mono"), characters)))
    return found


def _text_fonts(characters: frozenset[str]) -> Iterator[tuple[str, bool, bool, bytes]]:
    """Pango sets a space in the font of its neighbours, so each font keeps its own."""
    for bold, italic in _STYLES:
        faces = fonts.text_faces(bold=bold, italic=italic)
        sets: dict[fonts.Face | None, set[str]] = {}
        for character in characters:
            sets.setdefault(fonts.face_with(character, bold=bold, italic=italic), set()).add(character)
        for family, face in zip(("text", "serif", "sans", "chinese", "chinese 2"), faces, strict=False):
            if face in sets and not (italic and family.startswith("chinese")):
                yield family, bold, italic, fonts.subset(face, sets[face] | {" "})
                if family == "chinese" and not bold:
                    yield "marks", False, False, fonts.subset(face, _WIDE_IN_CHINESE + " ")
