"""Floats, as in LaTeX: a table or figure that does not fit waits for the next page, and text fills in.

CSS cannot say this, and laying the paper out twice would double the time. So the choice is made while
WeasyPrint fills a page, by standing in for the function with which it places each child of <main>.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from weasyprint.layout import block

from statreport.render.pages.blocks import (
    CAPTION_ROOM,
    has_class,
    heads_a_float,
    is_fixed,
    is_heading,
    is_turned,
    kind_of,
    least_height,
    shrink,
    tables_in,
)

# Shares of the page's height.
_LONG_TABLE = 0.62
_LARGE_GAP = 0.25

_place_next = block._in_flow_layout


class _Call(NamedTuple):
    context: Any
    box: Any
    position: int
    child: Any
    placed: list[Any]
    page_is_empty: bool
    absolute_boxes: list[Any]
    fixed_boxes: list[Any]
    margins: list[float]
    bottom_space: float
    y: float
    skip: Any
    first_letter_style: Any
    first_line_style: Any
    discard: bool
    next_page: dict[str, Any]
    max_lines: int | None


class _Result(NamedTuple):
    abort: bool
    stop: bool
    resume_at: Any
    y: float
    margins: list[float]
    next_page: dict[str, Any]
    placed: list[Any]
    max_lines: int | None


class _Entry(NamedTuple):
    origin: int
    """The block's place among its siblings in the document."""
    skip: Any = None
    """Where to resume a block that an earlier page began."""


@dataclass(frozen=True)
class _Backlog:
    """What is left for later pages. It travels as WeasyPrint's own note of where to resume."""

    entries: tuple[_Entry, ...]


@dataclass
class _Page:
    blocks: list[Any]
    order: list[_Entry]
    """By position: the blocks placed so far, then those to come."""
    turned: bool
    refused: set[str] = field(default_factory=set)
    """The kinds of which one is waiting, so that later ones must wait too."""

    def block(self, position: int) -> Any:
        return self.blocks[self.order[position].origin]

    def bring(self, source: int, position: int) -> None:
        self.order.insert(position, self.order.pop(source))


def install() -> None:
    block._in_flow_layout = lambda *arguments: _place(_Call(*arguments))


def _place(call: _Call) -> _Result:
    if call.box.element_tag != "main" or call.context.in_column:
        return _set(call)
    if not any(child.is_in_normal_flow() for child in call.placed):
        call.box.page_plan = _start_page(call)
    page: _Page = call.box.page_plan
    result = _fill(page, call)
    return _end_page(page, result) if result.stop and not result.abort else result


def _start_page(call: _Call) -> _Page:
    blocks = list(call.box.children)
    order = [_Entry(origin) for origin in range(len(blocks))]
    if isinstance(call.skip, _Backlog):
        order[call.position :] = call.skip.entries
    else:
        order[call.position] = _Entry(call.position, call.skip)
    turned = isinstance(call.skip, _Backlog) and is_turned(blocks[order[call.position].origin])
    return _Page(blocks, order, turned)


def _fill(page: _Page, call: _Call) -> _Result:
    """Place the first waiting table or figure that fits, or else the next piece of text."""
    position, height = call.position, call.context.page_bottom
    if not call.placed and call.page_is_empty:
        return _try(page, call, position)
    if page.turned:
        return _stop(call)
    room = height - call.bottom_space - call.y
    # Page numbers in the text make WeasyPrint lay out some pages again and keep the others.
    floating = not call.context.target_collector.counter_lookup_items
    after_heading = bool(call.placed) and is_heading(call.placed[-1])
    for source in range(position, len(page.order)) if floating else ():
        candidate, origin = page.block(source), page.order[source].origin
        if after_heading and origin < page.order[position - 1].origin:
            continue
        if is_fixed(candidate) or (source > position and heads_a_float(page.blocks, origin)):
            break
        if (
            source > position
            and candidate.element_tag == "h2"
            and not _may_overtake(page, position, source, room, height)
        ):
            break
        if not (kind := kind_of(candidate)):
            return _try(page, call, source)
        if after_heading:
            break
        long = kind == "table" and least_height(candidate) > _LONG_TABLE * height
        fits = room > (_LARGE_GAP * height if long else least_height(candidate))
        if fits and kind not in page.refused and not is_turned(candidate):
            order, count = list(page.order), len(call.placed)
            result = _try(page, call, source, split=long)
            if len(result.placed) > count:
                return result
            page.order = order
        page.refused.add(kind)
    if is_turned(page.block(position)) and call.placed:
        return _stop(call)
    squeeze = room > _LARGE_GAP * height
    return _try(page, call, position, split=squeeze, room=room if squeeze else None)


def _may_overtake(page: _Page, position: int, source: int, room: float, height: float) -> bool:
    """A section starts ahead of the last one's floats only to fill a large gap, and the references never do."""
    waiting = sum(
        (least_height(page.block(n)) or height / 2) + 2 * CAPTION_ROOM for n in range(position, source)
    )
    references = source + 1 < len(page.order) and has_class(page.block(source + 1), "references")
    return room > _LARGE_GAP * height and waiting < height and not references


def _try(page: _Page, call: _Call, source: int, split: bool = False, room: float | None = None) -> _Result:
    page.bring(source, call.position)
    child = page.block(call.position)
    child.position_x, child.position_y = call.box.content_box_x(), call.y
    if kind_of(child) == "table":
        child.style["break_inside"] = "auto" if split else "avoid"
    elif kind_of(child) == "figure":
        shrink(child, room)
    margins = list(call.margins) if call.placed else call.margins
    return _set(call._replace(child=child, skip=page.order[call.position].skip, margins=margins))


def _stop(call: _Call) -> _Result:
    resume_at = {call.position: None}
    return _Result(False, True, resume_at, call.y, call.margins, call.next_page, call.placed, call.max_lines)


def _end_page(page: _Page, result: _Result) -> _Result:
    """The next page starts with a table that this one began, then what has been waiting, then the text."""
    ((position, skip),) = result.resume_at.items()
    first, *rest = page.order[position:]
    first = first._replace(skip=skip) if skip else first
    begun = first.skip and kind_of(page.blocks[first.origin])
    entries = [first, *rest]
    entries.sort(key=lambda entry: -1 if begun and entry is first else entry.origin)
    turned = is_turned(page.blocks[entries[0].origin])
    in_order = [_Entry(position, entries[0].skip), *map(_Entry, range(position + 1, len(page.order)))]
    if entries == in_order and not (turned or page.turned):
        return result._replace(resume_at={position: entries[0].skip})
    next_page = {"break": "any", "page": "turned" if turned else page.blocks[entries[0].origin].style["page"]}
    return result._replace(resume_at={position: _Backlog(tuple(entries))}, next_page=next_page)


def _set(call: _Call) -> _Result:
    """WeasyPrint's own placing, with a table's "continued" line kept for its later pages."""
    if call.child.element_tag != "figure" or kind_of(call.child) != "table":
        return _Result(*_place_next(*call))
    for table in tables_in(call.child):
        for head in (group for group in table.children[:1] if group.is_header):
            head.all_rows = getattr(head, "all_rows", head.children)
            rows = head.all_rows
            head.children = rows if call.skip else [row for row in rows if not has_class(row, "continued")]
    result = _Result(*_place_next(*call))
    for table in tables_in(result.placed[-1]) if result.stop and result.placed else ():
        # Rows that were taken back, to stay with what follows, leave the table as high as it was.
        last = table.children[-1].children[-1:]
        table.height = last[0].position_y + last[0].height - table.content_box_y() if last else table.height
    return result
