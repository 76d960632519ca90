"""The text of a paper's sections, from the built-in templates and the author's files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from statreport.errors import InputError
from statreport.paper.document import Block, Heading, Inlines
from statreport.paper.draft import APPENDIX, Placement
from statreport.paper.spacing import spaced
from statreport.paper.traversal import all_blocks
from statreport.study.config import Section, in_language

if TYPE_CHECKING:
    from statreport.paper.exhibits import Exhibits
    from statreport.paper.outline import Part
    from statreport.paper.wording import Wording
    from statreport.study.load import Project

Texts = dict[str, list[Block]]


def own_text(
    name: str, section: Section, wording: Wording, context: Mapping[str, Any], project: Project
) -> tuple[Block, ...]:
    try:
        return wording.file(in_language(section.file, wording.language), context)
    except InputError as error:
        # An error within the file already names it, with the line.
        if ", line " in str(error).partition(": ")[0]:
            raise
        raise error.at(project.place(f"sections.{name}")) from None


def write_sections(
    parts: Sequence[Part], wording: Wording, context: Mapping[str, Any], exhibits: Exhibits, anchors: set[str]
) -> list[Block]:
    """`anchors` is the context's set of sections to refer to, and loses those that turn out to be missing."""

    def own_texts() -> Texts:
        return {
            part.name: exhibits.placed(own_text(part.name, part.own, wording, context, exhibits.project))
            for part in parts
            if part.own
        }

    def built_in_texts() -> Texts:
        return {
            part.name: exhibits.placed(spaced(wording.template(f"{part.name}.md", context), wording))
            for part in parts
            if part.built_in and wording.has_template(f"{part.name}.md")
        }

    known = len(anchors)
    own = own_texts()
    anchors -= _missing(own)
    built_in = built_in_texts()
    if gone := _missing(built_in) - {f"sec-{name}" for name in own}:
        anchors -= gone
        built_in = built_in_texts()
    if len(anchors) < known:
        own = own_texts()
    written = built_in | own
    moved = {
        block.key for blocks in own.values() for block in all_blocks(blocks) if isinstance(block, Placement)
    }
    body: list[Block] = []
    for part in parts:
        generated = [
            b for b in built_in.get(part.name, ()) if not (isinstance(b, Placement) and b.key in moved)
        ]
        # A section with an empty text is left out, while one with no text is a heading over others.
        if not part.muted and written.get(part.name, True):
            body += _section(part, own.get(part.name, generated), wording, context)
        if part.own or part.muted:
            # No choice of words takes away a section's tables and figures.
            body += (block for block in generated if isinstance(block, Placement))
    return body


def _own_heading(blocks: Sequence[Block]) -> Heading | None:
    return blocks[0] if blocks and isinstance(blocks[0], Heading) and blocks[0].level == 1 else None


def _missing(texts: Texts) -> set[str]:
    """The keys of the sections that are empty, or whose heading has a key of its own."""
    return {
        f"sec-{name}"
        for name, blocks in texts.items()
        if not blocks or ((heading := _own_heading(blocks)) and heading.key not in ("", f"sec-{name}"))
    }


def _section(
    part: Part, blocks: Sequence[Block], wording: Wording, context: Mapping[str, Any]
) -> Iterator[Block]:
    """In a file, # is the section's own heading and ## its subsections, at whatever level it stands."""
    heading = Heading(1, _title(part, wording, context), f"sec-{part.name}")
    if written := _own_heading(blocks):
        blocks = blocks[1:]
        content = heading.content if part.own and part.own.title else written.content
        heading = replace(written, key=written.key or heading.key, content=content)
    appendix = part.appendix and part.level == 1 and not heading.number
    yield replace(heading, level=part.level, number=APPENDIX if appendix else heading.number)
    for block in blocks:
        yield replace(block, level=block.level + part.level - 1) if isinstance(block, Heading) else block


def _title(part: Part, wording: Wording, context: Mapping[str, Any]) -> Inlines:
    if part.own and part.own.title:
        return (in_language(part.own.title, wording.language),)
    if wording.has(key := f"words.sections.{part.name}"):
        return wording.inlines(key, facts=context["facts"])
    return (part.name[:1].upper() + part.name[1:].replace("_", " "),)
