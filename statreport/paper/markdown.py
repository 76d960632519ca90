"""Markdown, in the syntax that Quarto users know, to the blocks of a document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal

from markdown_it.tree import SyntaxTreeNode

from statreport.errors import InputError
from statreport.paper.document import (
    Block,
    Caption,
    Cell,
    Column,
    Equation,
    Figure,
    Heading,
    Inline,
    Inlines,
    Items,
    Listing,
    Number,
    Paragraph,
    Quote,
    Row,
    Table,
)
from statreport.paper.draft import APPENDIX, UNNUMBERED
from statreport.paper.markdown_inlines import InlineReader, tidy, trimmed
from statreport.paper.markdown_syntax import parse
from statreport.paper.maths import hold_maths
from statreport.paper.numbers import MINUS
from statreport.paper.pictures import read_picture
from statreport.paper.prose_engine import Written

_ATTRIBUTES = re.compile(r"\{([#.-][^{}]{0,300})\}\s*$")
_FRONT_MATTER = re.compile(r"---[ \t]*\n[\w-]+:")
_CAPTION = re.compile(r"(?:Table)?: +")
_TYPED_NUMBER = re.compile(rf"[-{MINUS}]?(?:0|[1-9][0-9]{{0,8}})(?:\.([0-9]{{1,6}}))?")


def read_blocks(
    written: Written, folder: Path | None, within: PurePosixPath | None = None
) -> tuple[Block, ...]:
    """Pictures come from `folder`, by their path from its subfolder `within`."""
    if _FRONT_MATTER.match(written.text):
        raise InputError(
            f"{written.file}, line 1: the YAML header would be printed as text. "
            "Remove it, and give the title and authors in the config"
        )
    tree = parse(hold_maths(written.text, written.slots), written.file)
    return _BlockReader(written, tree, folder, within or PurePosixPath()).blocks(tree.children)


def read_line(written: Written) -> Inlines:
    tree = parse(hold_maths(written.text, written.slots), written.file, one_line=True)
    return InlineReader(written).inlines(tree.children[0].children)


class _BlockReader:
    def __init__(
        self, written: Written, tree: SyntaxTreeNode, folder: Path | None, within: PurePosixPath
    ) -> None:
        self.slots = written.slots
        notes = {node.meta["label"]: node for node in tree.children if node.type == "footnote_reference"}
        self.text = InlineReader(written, self._figure, notes)
        self._keys: Counter[str] = Counter()
        self._picture = cache(lambda name, width: read_picture(folder, within, name, width))

    def blocks(self, nodes: Iterable[SyntaxTreeNode]) -> tuple[Block, ...]:
        nodes = list(nodes)
        captions = _captions_of_tables(nodes)
        used = set(captions.values())
        blocks: list[Block] = []
        for node in nodes:
            match node.type:
                case "heading":
                    blocks.append(self._heading(node))
                case "paragraph" if node not in used:
                    blocks.extend(self._paragraph(node, bool(blocks) and isinstance(blocks[-1], Equation)))
                case "bullet_list" | "ordered_list":
                    items = tuple(self.blocks(item.children) for item in node.children)
                    blocks.append(Items(items, node.type == "ordered_list", int(node.attrs.get("start", 1))))
                case "blockquote":
                    blocks.append(Quote(self.blocks(node.children)))
                case "fence" | "code_block":
                    blocks.append(Listing(self.slots.plain(node.content).rstrip("\n")))
                case "table":
                    blocks.append(self._table(node, captions.get(node)))
        return tuple(blocks)

    def _titled(self, node: SyntaxTreeNode) -> tuple[Inlines, str, list[str]]:
        """A heading's or caption's words, and the key and classes in the braces that end it."""
        nodes, attributes = node.children[0].children, []
        if nodes and (last := nodes[-1].token) and last.type == "text":
            found = _ATTRIBUTES.search(last.content)
            if found:
                last.content, attributes = last.content[: found.start()], self.slots.plain(found[1]).split()
        key = next((word[1:] for word in attributes if word.startswith("#")), "")
        return trimmed(self.text.inlines(nodes)), key, attributes

    def _place_of(self, key: str) -> str:
        """For a key that the text gives twice, the second call names the second place."""
        self._keys[key] += 1
        return key and self.text.written.place_of(f"#{key}", self._keys[key])

    def _heading(self, node: SyntaxTreeNode) -> Heading:
        content, key, classes = self._titled(node)
        unnumbered = "-" in classes or ".unnumbered" in classes
        number = APPENDIX if ".appendix" in classes else UNNUMBERED if unnumbered else ""
        return Heading(int(node.tag[1]), content, key, number, self._place_of(key))

    def _paragraph(self, node: SyntaxTreeNode, after_equation: bool) -> Iterator[Block]:
        continues = after_equation and node.children[0].content.startswith(("其中", "式中"))
        continues |= after_equation and node.children[0].content[:1].islower()
        waiting: list[Inline] = []
        for part in (*self.text.parts(node.children[0].children), None):
            if isinstance(part, Inline):
                waiting.append(part)
                continue
            if content := trimmed(tidy(waiting)):
                yield Paragraph(content, continues)
            if part:
                yield part
            waiting, continues = [], isinstance(part, Equation)

    def _figure(self, node: SyntaxTreeNode) -> Figure:
        name, attributes = str(node.attrs["src"]), self.slots.plain(node.meta.get("attributes", ""))
        key = re.search(r"(?:^|\s)#(\S+)", attributes)
        width = re.search(r"""\bwidth\s*=\s*["'“”‘’]?([^\s"'”’]+)""", attributes)
        try:
            image = self._picture(self.slots.plain(name), width and width[1])
        except InputError as error:
            raise error.at(self.text.written.place_of(name)) from None
        caption = self.text.inlines(node.children)
        captions = (Caption(caption, language=""),) if caption else ()
        label = key[1] if key else ""
        return Figure(label, captions, image, where=self._place_of(label))

    def _table(self, node: SyntaxTreeNode, caption: SyntaxTreeNode | None) -> Table:
        if line := node.meta.get("overfull"):
            raise self.text.fault(
                line, "this row has more cells than the table has columns. Write a bar as \\|"
            )
        head, *body = (row for part in node.children for row in part.children)
        cells = [[self.text.inlines(cell.children[0].children) for cell in row.children] for row in body]
        columns = []
        for position, cell in enumerate(head.children):
            asked = str(cell.attrs.get("style", "")).removeprefix("text-align:")
            read = [_as_number(row[position]) for row in cells]
            numeric = any(read) and all(isinstance(content[0], Number) for content in read if content)
            align: Literal["left", "center", "decimal"] = "center" if asked == "center" else "left"
            if asked == "right" or (not asked and numeric and position):
                align = "decimal"
                for row, content in zip(cells, read, strict=True):
                    row[position] = content
            columns.append(Column(self.text.inlines(cell.children[0].children), align))
        captions: tuple[Caption, ...] = ()
        key = ""
        if caption:
            first = caption.children[0].children[0].token
            assert first
            first.content = _CAPTION.sub("", first.content, count=1)
            words, key, _ = self._titled(caption)
            captions = (Caption(words, language=""),)
        rows = tuple(Row(tuple(map(Cell, row))) for row in cells)
        return Table(key, captions, tuple(columns), rows, where=self._place_of(key))


def _captions_of_tables(nodes: list[SyntaxTreeNode]) -> dict[SyntaxTreeNode, SyntaxTreeNode]:
    """A caption stands below its table, or else above it."""
    captions: dict[SyntaxTreeNode, SyntaxTreeNode] = {}
    for position, node in enumerate(nodes):
        if node.type == "paragraph" and _CAPTION.match(node.children[0].content):
            for table in (*nodes[max(position - 1, 0) : position], *nodes[position + 1 : position + 2]):
                if table.type == "table" and table not in captions:
                    captions[table] = node
                    break
    return captions


def _as_number(content: Inlines) -> Inlines:
    """A typed number becomes a real one with the same digits, and so gets a true minus sign."""
    if len(content) == 1 and isinstance(content[0], str) and (typed := _TYPED_NUMBER.fullmatch(content[0])):
        return (Number(float(typed[0].replace(MINUS, "-")), len(typed[1] or "")),)
    return content
