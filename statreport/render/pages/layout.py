"""WeasyPrint, set up to load nothing but what it is handed and to fail on what it would only log."""

from __future__ import annotations

import hashlib
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any
from xml.etree import ElementTree

import pydyf
import tinycss2
import uharfbuzz as hb
import weasyprint
from cssselect2 import ElementWrapper
from PIL import EpsImagePlugin
from weasyprint.css.counters import CounterStyle
from weasyprint.html import UA
from weasyprint.pdf import generate_pdf
from weasyprint.pdf.fonts import Font
from weasyprint.pdf.stream import Stream
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from statreport.errors import InputError
from statreport.render import fonts
from statreport.render.markup.font_rules import font_rules
from statreport.render.markup.writer import dangling_link
from statreport.render.pages import floats, justify, quick_styles

# With a base, a relative address inside an SVG reaches the fetcher and is refused, not dropped.
_BASE = "file:///"
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_THICKENING = 0.028
_NARROWED = {
    "::marker": "li::marker",
    "::footnote-call": ".footnote::footnote-call",
    "::footnote-marker": ".footnote::footnote-marker",
}


class _Fetcher(URLFetcher):
    def __init__(self) -> None:
        super().__init__(allowed_protocols={"data"})
        self.fonts: dict[str, bytes] = {}
        self.refused: list[str] = []

    def locate(self, font: bytes) -> str:
        url = f"statreport:font/{hashlib.sha256(font).hexdigest()}"
        self.fonts[url] = font
        return url

    def fetch(self, url: str, headers: Any = None) -> URLFetcherResponse:
        if url in self.fonts:
            return URLFetcherResponse(url, self.fonts[url])
        if not url.startswith("data:"):
            # WeasyPrint swallows a refusal that comes from inside an SVG.
            self.refused.append(url)
        return super().fetch(url, headers)


_FETCHER = _Fetcher()


class _Faults(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.found: list[InputError] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = re.sub(r"data:[^\s'\"]{40,}", "(embedded)", record.getMessage())
        arguments: Any = record.args
        if message.startswith(".notdef glyph"):
            self.found.append(fonts.missing_glyph(arguments[0]))
        elif message.startswith("No anchor"):
            self.found.append(dangling_link(arguments[0]))
        elif message.startswith(("Failed to load image", "Failed to render SVG")):
            self.found.append(
                InputError(f"a picture cannot be read. Save it as PNG, JPEG or SVG.\n{message}")
            )
        elif record.levelno >= logging.ERROR or message.startswith("Font-face"):
            self.found.append(InputError(f"the page cannot be laid out as it was asked for: {message}"))


@contextmanager
def faults_raised() -> Iterator[None]:
    faults = _Faults()
    weasyprint.LOGGER.addHandler(faults)
    _FETCHER.refused.clear()
    try:
        yield
    finally:
        weasyprint.LOGGER.removeHandler(faults)
    if _FETCHER.refused or faults.found:
        _parsed.cache_clear()
    if _FETCHER.refused:
        url = _FETCHER.refused[0][:200]
        raise InputError(f'a picture or style tries to load "{url}". Embed that in the picture itself.')
    if faults.found:
        raise faults.found[0]


class _Page(weasyprint.HTML):
    def __init__(self, html: str, built_in: bool) -> None:
        # The built-in templates are XML as well, which is read a hundred times faster.
        tree = ElementTree.fromstring(html) if built_in and not _NOT_XML.search(html) else None
        super().__init__(string=html if tree is None else "", base_url=_BASE, url_fetcher=_FETCHER)
        if tree is not None:
            self.etree_element = tree
            self.wrapper_element = ElementWrapper.from_html_root(tree, content_language=None)

    def _ua_stylesheets(self, forms: bool = False) -> list[weasyprint.CSS]:
        return [_default_styles()]


@cache
def _default_styles() -> weasyprint.CSS:
    """WeasyPrint's own, less the rules for forms and the like that would be tried on every element."""
    kept = []
    for rule in tinycss2.parse_stylesheet(UA, skip_comments=True, skip_whitespace=True):
        if rule.type != "qualified-rule":
            kept.append(rule.serialize())
            continue
        listed = re.split(r",(?![^(]*\))", tinycss2.serialize(rule.prelude))
        selectors = [_NARROWED.get(name.strip(), name.strip()) for name in listed]
        if wanted := [name for name in selectors if not re.search(r"^:|\[|:is\(|:not\(", name)]:
            kept.append(f"{','.join(wanted)}{{{tinycss2.serialize(rule.content)}}}")
    return weasyprint.CSS(string="".join(kept), counter_style=CounterStyle())


def lay_out(html: str, css: str, pictures: dict[str, Any], built_in: bool = False) -> weasyprint.Document:
    """`pictures` are those that draw themselves, by the address that the page gives them."""
    _FETCHER.fonts.clear()
    sheet, font_config, counters = _parsed(font_rules(html + css, _FETCHER.locate, in_browser=False), css)
    if "<style" in html:
        # The page's own rules would be left behind in what is remembered.
        _parsed.cache_clear()
    page = _Page(html, built_in)
    return page.render(font_config, counters, stylesheets=[sheet], cache=dict(pictures))


@lru_cache(maxsize=4)
def _parsed(font_faces: str, css: str) -> tuple[weasyprint.CSS, FontConfiguration, CounterStyle]:
    font_config, counters = FontConfiguration(), CounterStyle()
    sheet = weasyprint.CSS(
        string=font_faces + css,
        base_url=_BASE,
        url_fetcher=_FETCHER,
        font_config=font_config,
        counter_style=counters,
    )
    return sheet, font_config, counters


def painted(pages: weasyprint.Document) -> pydyf.PDF:
    pdf = generate_pdf(pages, None, 1, **weasyprint.DEFAULT_OPTIONS)
    # The Chinese font has no bold, so its outlines are stroked as well as filled.
    thin = {
        f"/{font.hash}".encode()
        for font in pages.fonts.values()
        if font.family.startswith("statreport") and font.family.endswith("chinese") and font.weight > 500
    }
    for stream in (item.stream for item in pdf.objects if thin and isinstance(item, Stream)):
        for index, command in enumerate(stream):
            if isinstance(command, bytes) and command.endswith(b" Tf"):
                name, size, _ = command.split()
                stream[index] += b" 2 Tr %.2f w" % (float(size) * _THICKENING) if name in thin else b" 0 Tr"
    return pdf


def _subset(font: Font, to_unicode: dict[int, str], hinting: bool) -> None:
    """Without the system's libharfbuzz-subset, WeasyPrint takes seconds over this, and writes other bytes."""
    if to_unicode and not font.missing:
        font.file_content = fonts.subset_glyphs(hb.Face(font.file_content, font.index), to_unicode)
        font.index = 0


Font.subset = _subset
weasyprint.LOGGER.propagate = False
floats.install()
justify.install()
quick_styles.install()
# Pillow would hand PostScript, which is a program, to Ghostscript.
EpsImagePlugin.gs_binary = False
