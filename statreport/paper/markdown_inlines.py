"""The running text of Markdown to Inlines: styles, links, maths, footnotes, references and citations."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal
from urllib.parse import quote

from markdown_it.tree import SyntaxTreeNode

from statreport.errors import InputError, did_you_mean
from statreport.paper.document import (
    Block,
    Equation,
    Footnote,
    Inline,
    Inlines,
    LineBreak,
    Link,
    Math,
    Styled,
)
from statreport.paper.draft import Citation, Cited, Reference
from statreport.paper.maths import Formula
from statreport.paper.plain import plain_text
from statreport.paper.prose_engine import Written
from statreport.paper.slots import CLOSE, OPEN

KINDS = ("tbl-", "fig-", "eq-", "sec-")

_LETTER = f"A-Za-z0-9_À-ɏ{OPEN}{CLOSE}"
# Punctuation belongs to a key only inside it, so "@fig-a." ends a sentence. Braces take any other key.
_KEY = rf"(?:[{_LETTER}]++(?:[-:./+][{_LETTER}]++)*+|\{{[^{{}}\s]{{1,200}}\}})"
_AT = re.compile(rf"(?<![A-Za-z0-9])(?P<bare>-)?@(?P<key>{_KEY})")
_MARKED = re.compile(
    rf"\[\^(?P<note>[^\]\s]{{1,100}})\]|\[(?P<group>[^\[\]@]{{0,200}}(?<![A-Za-z0-9])@[^\[\]]{{1,2000}})\]|{_AT.pattern}"
)
_WEB = re.compile(r"(?:https?://|mailto:)\S", re.IGNORECASE)
_STYLES: dict[str, Literal["emphasis", "strong", "superscript", "subscript"]] = {
    "em": "emphasis",
    "strong": "strong",
    "sup": "superscript",
    "sub": "subscript",
}


class _SoftBreak(LineBreak):
    pass


def web_address(target: str) -> str | None:
    """The address as it may stand in a link; None unless it is http, https or mailto."""
    return quote(target, safe="%/:=&?~#+!$,;'@()*[]") if _WEB.match(target) else None


class InlineReader:
    def __init__(
        self,
        written: Written,
        picture: Callable[[SyntaxTreeNode], Block] | None = None,
        notes: dict[str, SyntaxTreeNode] | None = None,
    ) -> None:
        self.written, self._picture, self._notes = written, picture, notes or {}
        self._read_notes: dict[str, Footnote] = {}
        self._in_note = False

    def fault(self, words: str, message: str) -> InputError:
        return InputError(f"{self.written.place_of(words)}: {message}")

    def inlines(self, nodes: Sequence[SyntaxTreeNode]) -> Inlines:
        """For places that hold text alone."""
        content: list[Inline] = []
        for part in self.parts(nodes):
            if isinstance(part, Equation) and not part.key:
                content.append(Math(part.latex, part.where))
            elif isinstance(part, Inline):
                content.append(part)
            else:
                where = getattr(part, "where", "") or self.written.file
                raise InputError(
                    f"{where}: a table, figure or numbered equation needs a paragraph of its own"
                )
        return tidy(content)

    def parts(self, nodes: Sequence[SyntaxTreeNode]) -> Iterator[Inline | Block]:
        slots = self.written.slots
        for node in nodes:
            match node.type:
                case "text":
                    yield from self._text(node.content)
                case "text_special":
                    yield node.content
                case "softbreak":
                    yield _SoftBreak()
                case "hardbreak":
                    yield LineBreak()
                case "code_inline":
                    yield Styled("code", (slots.plain(node.content),))
                case "link":
                    yield self._link(node)
                case "image" if self._picture:
                    yield self._picture(node)
                case "image":
                    raise self.fault("![", "a picture cannot stand here")
                case "note":
                    yield self._footnote("^[", node.children)
                case style if style in _STYLES:
                    yield Styled(_STYLES[style], self.inlines(node.children))

    def _link(self, node: SyntaxTreeNode) -> Link:
        written = str(node.attrs["href"])
        target = self.written.slots.plain(written)
        autolink = node.markup == "autolink"
        content = (target.removeprefix("mailto:"),) if autolink else self.inlines(node.children)
        if address := web_address(target):
            return Link(address, content)
        raise self.fault(
            written, f'cannot link to "{target}". A link starts with https://, http:// or mailto:'
        )

    def _footnote(self, mark: str, nodes: Iterable[SyntaxTreeNode]) -> Footnote:
        if self._in_note:
            raise self.fault(mark, "a footnote cannot hold another footnote")
        self._in_note = True
        lines = [self.inlines(node.children) for top in nodes for node in top.walk() if node.type == "inline"]
        self._in_note = False
        return Footnote(tidy([part for line in lines for part in (LineBreak(), *line)][1:]))

    def _text(self, text: str) -> Iterator[Inline | Block]:
        start = 0
        for found in _MARKED.finditer(text) if "@" in text or "[^" in text else ():
            yield from self._held(text[start : found.start()])
            start = found.end()
            if label := found["note"]:
                if label not in self._notes:
                    advice = did_you_mean(label, self._notes) or f'. Add a line that starts "[^{label}]: "'
                    raise self.fault(found[0], f'no footnote "{label}"{advice}')
                if label not in self._read_notes:
                    self._read_notes[label] = self._footnote(found[0], self._notes[label].children)
                yield self._read_notes[label]
            elif found["group"]:
                yield from self._group(found["group"])
            else:
                yield self._mention(found)
        yield from self._held(text[start:])

    def _key(self, found: re.Match[str]) -> tuple[str, str]:
        key = self.written.slots.plain(found["key"]).strip("{}")
        return key, self.written.place_of("@" + found["key"])

    def _mention(self, found: re.Match[str]) -> Link:
        key, where = self._key(found)
        if key.lower().startswith(KINDS):
            return Reference(key[0].lower() + key[1:], where, bool(found["bare"]))
        return Citation((Cited(key),), where, narrative=not found["bare"])

    def _group(self, text: str) -> Iterator[Inline | Block]:
        """What stands in square brackets: citations with their pages, or references."""
        mentions = [_AT.search(part) for part in text.split(";")]
        if not all(mentions):
            yield from ("[", *self._text(text), "]")
        elif any(isinstance(self._mention(found), Reference) for found in mentions if found):
            yield from self._text(text)
        else:
            plain, cited, places = self.written.slots.plain, [], []
            for found in filter(None, mentions):
                key, where = self._key(found)
                before, after = found.string[: found.start()], found.string[found.end() :]
                if _AT.search(after):
                    raise InputError(f"{where}: put a semicolon between citations, as in [@a; @b]")
                cited.append(Cited(key, plain(before).strip(), plain(after).strip(", "), where))
                places.append(where)
            yield Citation(tuple(cited), places[0])

    def _held(self, text: str) -> Iterator[Any]:
        for value, held in self.written.slots.split(text):
            if isinstance(value, Formula):
                where = self.written.place_of(value.source)
                yield (
                    Equation(value.latex, value.key, where=where)
                    if value.display
                    else Math(value.latex, where)
                )
            elif isinstance(value, str):
                yield re.sub(r"\s*[\n\r]\s*", " ", value) if held else _dashes(re.sub(r"[ \t]+", " ", value))
            else:
                yield value


def _dashes(text: str) -> str:
    return re.sub(r"(?<![\s-])--(?![\s-])| -- ", lambda m: m[0].replace("--", "–"), text.replace("---", "—"))


def tidy(parts: Sequence[Inline]) -> Inlines:
    """With neighbouring text joined and line ends settled."""
    content: list[Inline] = []
    for position, part in enumerate(parts):
        if isinstance(part, _SoftBreak):
            after = parts[position + 1] if position + 1 < len(parts) else ""
            part = " " if content and _spaced(content[-1], after) else ""
        if isinstance(part, str) and content and isinstance(content[-1], str):
            content[-1] += part.lstrip(" ") if content[-1].endswith(" ") else part
        elif part != "":
            content.append(part)
    return tuple(content)


def trimmed(content: Inlines) -> Inlines:
    parts = list(content)
    if parts and isinstance(parts[0], str):
        parts[0] = parts[0].lstrip(" ")
    if parts and isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip(" ")
    return tuple(part for part in parts if part != "")


def _spaced(before: Inline, after: Inline) -> bool:
    """Chinese has no spaces between its words, nor beside its punctuation."""
    ends = plain_text([before])[-1:] + plain_text([after])[:1]
    wide = [sign for sign in ends if unicodedata.east_asian_width(sign) in "WF" and not "가" <= sign <= "힣"]
    return not wide or (len(wide) < len(ends) and all(sign.isalpha() for sign in wide))
