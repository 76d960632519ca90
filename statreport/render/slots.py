"""Sending a document's charts off to be drawn, and leaving their places in it."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from statreport.paper.chart import Chart
from statreport.paper.document import Block, Document, Figure
from statreport.paper.traversal import with_inner_blocks
from statreport.render.studio import Studio


@dataclass(frozen=True, eq=False)
class Slot(Chart):
    """A chart's size and name, which is all that the layout needs of it."""

    name: str = ""


def request_charts(
    document: Document, studio: Studio, format: str
) -> tuple[Document, dict[str, Future[Any]]]:
    """The document with a Slot for each chart and with absolute paths, and the drawings by slot name."""
    drawings = {}

    def hollow(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
        return tuple(map(hollow_block, blocks))

    def hollow_block(block: Block) -> Block:
        if not (isinstance(block, Figure) and isinstance(chart := block.graphic, Chart)):
            return with_inner_blocks(block, hollow)
        drawings[chart.digest] = studio.request(chart, format, document.language)
        return replace(block, graphic=Slot((), chart.width_mm, chart.height_mm, name=chart.digest))

    own = document.style
    paths = {name: path.absolute() for name in ("folder", "templates", "css") if (path := getattr(own, name))}
    if own.templates and not (own.templates / "page").exists():
        paths["templates"] = None
    fronts = tuple(replace(front, abstract=hollow(front.abstract)) for front in document.fronts)
    return replace(document, fronts=fronts, body=hollow(document.body), style=replace(own, **paths)), drawings
