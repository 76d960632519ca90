"""Going through everything that a document's blocks hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from statreport.paper.document import (
    Bibliography,
    Block,
    Figure,
    Footnote,
    Heading,
    Inline,
    Inlines,
    Items,
    Link,
    Paragraph,
    Quote,
    Styled,
    Table,
)


def all_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """In reading order, with those inside lists and quotations."""
    for block in blocks:
        yield block
        if isinstance(block, Items):
            for item in block.items:
                yield from all_blocks(item)
        elif isinstance(block, Quote):
            yield from all_blocks(block.blocks)


def all_inlines(blocks: Iterable[Block]) -> Iterator[Inline]:
    """In reading order, with those inside styles, links and footnotes."""
    for block in all_blocks(blocks):
        for content in _texts(block):
            yield from _within(content)


def _texts(block: Block) -> Iterator[Inlines]:
    if isinstance(block, Heading | Paragraph):
        yield block.content
    elif isinstance(block, Bibliography):
        yield from (source.content for source in block.sources)
    elif isinstance(block, Table | Figure):
        yield from (caption.content for caption in block.captions)
        if isinstance(block, Table):
            yield from (text for column in block.columns for text in (column.group, column.header))
            yield from (cell.content for row in block.rows for cell in row.cells)
        yield from block.notes


def _within(content: Inlines) -> Iterator[Inline]:
    for inline in content:
        yield inline
        if isinstance(inline, Styled | Link | Footnote):
            yield from _within(inline.content)


def with_inner_blocks(block: Block, change: Callable[[tuple[Block, ...]], tuple[Block, ...]]) -> Block:
    if isinstance(block, Items):
        return replace(block, items=tuple(map(change, block.items)))
    return Quote(change(block.blocks)) if isinstance(block, Quote) else block


def with_texts(block: Block, change: Callable[[Inlines], Inlines]) -> Block:
    """The block with each of its own texts changed, but for captions, which each have a language."""
    if isinstance(block, Heading | Paragraph):
        return replace(block, content=change(block.content))
    if isinstance(block, Table):
        columns = tuple(replace(c, header=change(c.header), group=change(c.group)) for c in block.columns)
        rows = tuple(
            replace(row, cells=tuple(replace(cell, content=change(cell.content)) for cell in row.cells))
            if any(change(cell.content) is not cell.content for cell in row.cells)
            else row
            for row in block.rows
        )
        block = replace(block, columns=columns, rows=rows)
    if isinstance(block, Table | Figure):
        return replace(block, notes=tuple(map(change, block.notes)))
    return block
