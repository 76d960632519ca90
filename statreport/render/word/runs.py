"""Inlines as Word's runs, with real footnotes, and cross references that Word can renumber."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from statreport.paper.document import (
    Bibliography,
    Block,
    Equation,
    Figure,
    Footnote,
    Heading,
    Inline,
    LineBreak,
    Link,
    Math,
    Number,
    Styled,
    Table,
)
from statreport.paper.numbers import spell
from statreport.paper.plain import plain_text
from statreport.paper.traversal import all_blocks
from statreport.render.symbols import as_text
from statreport.render.word.omml import equation
from statreport.render.word.package import Package
from statreport.render.word.xml_text import paragraph, xml

_CHINESE = re.compile("[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]")


@dataclass(frozen=True)
class Look:
    style: str = ""
    bold: bool = False
    italic: bool = False
    shift: str = ""
    small: bool = False
    """In a table or note, where LibreOffice would set an equation in the size of the body text."""


PLAIN = Look()
SMALL = Look(small=True)


def run(text: str, look: Look = PLAIN) -> str:
    # Word sets quotation marks and dashes in the Latin font unless it is told that the text is Chinese.
    chinese = not text.isascii() and _CHINESE.search(text) and re.search("[“”‘’—…]", text)
    return _run(f'<w:t xml:space="preserve">{xml(text)}</w:t>', look, bool(chinese)) if text else ""


def _run(content: str, look: Look, chinese: bool = False) -> str:
    settings = (
        (look.style and f'<w:rStyle w:val="{look.style}"/>')
        + '<w:rFonts w:hint="eastAsia"/>' * chinese
        + "<w:b/>" * look.bold
        + "<w:i/>" * look.italic
        + (look.shift and f'<w:vertAlign w:val="{look.shift}"/>')
    )
    return f"<w:r><w:rPr>{settings}</w:rPr>{content}</w:r>" if settings else f"<w:r>{content}</w:r>"


def field(instruction: str, shown: str, look: Look = PLAIN) -> str:
    begin, separate, end = (
        _run(f'<w:fldChar w:fldCharType="{kind}"/>', look) for kind in ("begin", "separate", "end")
    )
    code = _run(f'<w:instrText xml:space="preserve"> {xml(instruction)} </w:instrText>', look)
    return begin + code + separate + run(shown, look) + end


class Runs:
    def __init__(self, package: Package, blocks: Iterable[Block]) -> None:
        self.package = package
        self.footnotes: list[str] = []
        self._part = "document"
        self._targets: dict[str, int] = {}
        self._counted: dict[str, str] = {}
        for block in all_blocks(blocks):
            for target in block.sources if isinstance(block, Bibliography) else [block]:
                if key := getattr(target, "key", ""):
                    self._targets.setdefault(key, len(self._targets) + 1)
            if isinstance(block, Table | Figure | Equation | Heading) and block.number[-1:].isdecimal():
                self._counted[block.key] = block.number
        self._headings = {block.key for block in all_blocks(blocks) if isinstance(block, Heading)}
        self._marked: set[str] = set()

    def of(self, content: Iterable[Inline], look: Look = PLAIN) -> str:
        return "".join(self._inline(inline, look) for inline in content)

    def bookmarked(self, key: str, runs: str) -> str:
        if key not in self._targets or key in self._marked:
            return runs
        self._marked.add(key)
        start = f'<w:bookmarkStart w:id="{self._targets[key]}" w:name="{self._bookmark(key)}"/>'
        return f'{start}{runs}<w:bookmarkEnd w:id="{self._targets[key]}"/>'

    def counter(self, kind: str, block: Table | Figure | Equation, look: Look = PLAIN) -> str:
        """A block's number as a field that counts, or where it is shown again, as one that repeats it."""
        if block.key in self._marked:
            return field(f"REF {self._bookmark(block.key)} \\h", block.number, look)
        digits = block.number.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
        appendix = block.number.removesuffix(digits)
        return self.bookmarked(
            block.key, run(appendix, look) + field(f"SEQ {kind}{appendix} \\* ARABIC", digits, look)
        )

    def _bookmark(self, key: str) -> str:
        # Word allows no hyphen in the name, and hides those that start so.
        return f"_Ref{9000000 + self._targets[key]}"

    def _inline(self, inline: Inline, look: Look) -> str:
        match inline:
            case str():
                return run(inline, look)
            case Number():
                digits, power = spell(inline)
                start = inline.prefix.replace(" ", "\xa0") + digits
                if not power:
                    return run(start + inline.suffix, look)
                raised = run(power, replace(look, shift="superscript"))
                return run(start + "\xa0×\xa010", look) + raised + run(inline.suffix, look)
            case Styled(style="emphasis"):
                return self.of(inline.content, replace(look, italic=not look.italic))
            case Styled(style="strong"):
                return self.of(inline.content, replace(look, bold=True))
            case Styled(style="code"):
                return self.of(inline.content, replace(look, style="Code"))
            case Styled():
                return self.of(inline.content, replace(look, shift=inline.style))
            case Math():
                if look.small and (symbols := as_text(inline.latex)):
                    return self.of(symbols, replace(look, italic=False))
                return equation(inline.latex, display=False)
            case Link():
                return self._link(inline, look)
            case Footnote():
                return self._footnote(inline)
            case LineBreak():
                return "<w:r><w:br/></w:r>"

    def _link(self, link: Link, look: Look) -> str:
        if not link.target.startswith("#"):
            words = self.of(link.content, replace(look, style="Hyperlink"))
            return f'<w:hyperlink r:id="{self.package.link(self._part, link.target)}">{words}</w:hyperlink>'
        key = link.target[1:]
        if key not in self._targets:
            return self.of(link.content, look)
        before, number, after = plain_text(link.content).partition(self._counted.get(key, "\0"))
        if number:
            switch = " \\r" * (key in self._headings)
            words = run(before, look) + field(f"REF {self._bookmark(key)}{switch} \\h", number, look)
            words += run(after, look)
        else:
            words = self.of(link.content, look)
        return f'<w:hyperlink w:anchor="{self._bookmark(key)}">{words}</w:hyperlink>'

    def _footnote(self, note: Footnote) -> str:
        mark = Look(style="FootnoteReference")
        self._part = "footnotes"
        text = paragraph("FootnoteText", _run("<w:footnoteRef/>", mark) + self.of((" ", *note.content)))
        self._part = "document"
        number = len(self.footnotes) + 1
        self.footnotes.append(f'<w:footnote w:id="{number}">{text}</w:footnote>')
        return _run(f'<w:footnoteReference w:id="{number}"/>', mark)
