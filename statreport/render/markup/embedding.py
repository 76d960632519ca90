"""A study's own CSS and page templates, made self-contained: its own files go in, and all else is refused."""

from __future__ import annotations

import mimetypes
import re
from html import escape
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import tinycss2

from statreport.errors import InputError
from statreport.paper.confined import read_inside
from statreport.paper.document import Style
from statreport.render.markup.writer import WEB_ADDRESS, data_url

MAX_FILES = 200
_ALLOWED = (
    "a abbr address article aside b bdi blockquote body br caption cite code col colgroup dd del details "
    "div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 head header hgroup hr html i img ins kbd li "
    "main mark meta nav ol p pre q s samp section small span strong style sub summary sup table tbody td "
    "tfoot th thead time title tr u ul var wbr center svg defs g path use rect circle line polyline"
)
_ELEMENTS = frozenset(_ALLOWED.split())
_LOADING_ATTRIBUTES = re.compile(r"on.*|srcset|background|ping|http-equiv|manifest|xlink:.*|attributionsrc")
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|[/\\]{2}", re.IGNORECASE)


def embed_css(path: Path, style: Style) -> str:
    return _Files(style).sheet(path)


def embed_html(html: str, style: Style) -> str:
    rewriter = _Rewriter(_Files(style))
    try:
        rewriter.feed(html)
        rewriter.close()
    except InputError as error:
        raise error.at("paper.templates") from None
    return "".join(rewriter.written)


class _Files:
    def __init__(self, style: Style) -> None:
        self.folder = style.folder
        self._count = 0

    def read(self, path: Path) -> bytes:
        self._count += 1
        if self._count > MAX_FILES:
            raise InputError(f"more than {MAX_FILES} files are loaded. Does a style sheet import itself?")
        if self.folder is None:
            raise InputError(f'cannot read "{path}", as the paper has no study folder.')
        inside = path.relative_to(self.folder) if path.is_relative_to(self.folder) else path
        return read_inside(self.folder, str(inside))

    def path(self, url: str, base: Path | None) -> Path:
        if _ELSEWHERE.match(url.strip()):
            raise InputError(f'"{url}" is not in the study\'s folder. Copy the file there, and name it so.')
        return (base or self.folder or Path()) / unquote(re.split("[?#]", url.strip())[0])

    def url(self, url: str, base: Path | None = None) -> str:
        if url.startswith(("data:", "#", "statreport:")):
            return url
        path = self.path(url, base)
        return data_url(self.read(path), mimetypes.guess_type(path)[0] or "application/octet-stream")

    def sheet(self, path: Path) -> str:
        text = self.read(path).decode("utf-8-sig", errors="replace")
        try:
            return self.rules(text, path.parent)
        except RecursionError:
            raise InputError(f"{path.name}: its brackets or imports are nested too deeply.") from None
        except InputError as error:
            raise (error if str(error).startswith(f"{path.name}: ") else error.at(path.name)) from None

    def rules(self, css: str, base: Path | None = None) -> str:
        written = []
        for rule in tinycss2.parse_stylesheet(css, skip_comments=True):
            if rule.type == "error":
                raise InputError(f"line {rule.source_line}: {rule.message}")
            if rule.type != "at-rule" or rule.lower_at_keyword not in ("import", "namespace"):
                written.append(self.values(rule.serialize(), base))
            elif rule.lower_at_keyword == "import":
                target, *media = [token for token in rule.prelude if token.type != "whitespace"] or [rule]
                imported = self.sheet(self.path(_address(target) or "", base))
                query = self.values(" ".join(token.serialize() for token in media), base)
                written.append(f"@media {query}{{{imported}}}" if query else imported)
        return "".join(written)

    def values(self, css: str, base: Path | None = None) -> str:
        tokens = self._embedded(tinycss2.parse_component_value_list(css, skip_comments=True), base)
        # A "</style" in a string would end the element.
        return str(tinycss2.serialize(tokens)).replace("</", "<\\/")

    def _embedded(self, tokens: list[Any], base: Path | None) -> list[Any]:
        for index, token in enumerate(tokens):
            name = getattr(token, "lower_name", "")
            if token.type == "url" or name in ("url", "src"):
                quoted = tinycss2.serializer.serialize_string_value(self.url(_address(token) or "", base))
                tokens[index] = tinycss2.parse_one_component_value(f'url("{quoted}")')
            elif name.endswith("image-set") or name == "image":
                raise InputError(f"{name}() is not supported. Use url().")
            elif name == "local":
                # A font file outside the folder; an installed font is had by its family name.
                tokens[index] = tinycss2.parse_one_component_value('local("none")')
            elif token.type == "function":
                self._embedded(token.arguments, base)
            elif token.type.endswith("block"):
                self._embedded(token.content, base)
        return tokens


def _address(token: Any) -> str | None:
    if token.type == "function":
        return next((inner.value for inner in token.arguments if inner.type == "string"), None)
    return token.value if token.type in ("url", "string") else None


class _Rewriter(HTMLParser):
    """Writes the page afresh from what it understood, so that a browser cannot read it otherwise."""

    def __init__(self, files: _Files) -> None:
        super().__init__()
        self._files = files
        self._in_style = False
        self.written = ["<!DOCTYPE html>"]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "link" and given.get("rel") == "stylesheet":
            self.written.append(
                f"<style>{self._files.sheet(self._files.path(given.get('href', ''), None))}</style>"
            )
            return
        if tag not in _ELEMENTS:
            raise InputError(
                f"<{tag}> is not allowed, as a paper runs no script and loads nothing. Remove it."
            )
        attributes = "".join(f' {name}="{escape(self._value(tag, name, given[name]))}"' for name in given)
        self.written.append(f"<{tag}{attributes}>")
        self._in_style = tag == "style"

    def _value(self, tag: str, name: str, value: str) -> str:
        attachment = name == "rel" and "attachment" in value.lower()
        if attachment or _LOADING_ATTRIBUTES.fullmatch(name) or not re.fullmatch(r"[\w:-]+", name):
            raise InputError(f"<{tag} {name}> is not allowed, as it could run or load something. Remove it.")
        if name == "href" and not (value.startswith("#") or (tag == "a" and WEB_ADDRESS.match(value))):
            raise InputError(f'the link to "{value}" must start with #, https:// or mailto:.')
        if name == "src":
            return self._files.url(value)
        return self._files.values(value) if name == "style" else value

    def handle_endtag(self, tag: str) -> None:
        self._in_style = False
        if tag in _ELEMENTS and tag != "br":
            self.written.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        # Inside <svg>, a browser reads tags even in a <style>.
        self.written.append(self._files.rules(data).replace("<", "\\3c ") if self._in_style else escape(data))
