"""Puts tables and figures in their places, numbers a document, and resolves its references and citations."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from statreport.errors import InputError, did_you_mean
from statreport.paper.bibliography import Library
from statreport.paper.document import (
    Bibliography,
    Block,
    Document,
    Equation,
    Figure,
    Heading,
    Image,
    Paragraph,
    Source,
    Table,
)
from statreport.paper.draft import APPENDIX, UNNUMBERED, Citation, Placement, Reference
from statreport.paper.plain import plain_text
from statreport.paper.resolving import LONGEST_NAME, Blocks, Resolver
from statreport.paper.traversal import all_blocks, all_inlines, with_inner_blocks
from statreport.paper.wording import Wording

REFERENCES = "sec-references"
MOST_CHARACTERS = 20_000_000
MOST_PICTURE_BYTES = 100_000_000


def number_document(
    document: Document,
    wording: Wording,
    exhibits: Mapping[str, Table | Figure] | None = None,
    bibliography: str | None = None,
    hidden: Collection[str] = (),
) -> Document:
    """`exhibits` are what `place` can place; a placement of a `hidden` key leaves nothing."""
    abstracts = [block for front in document.fronts for block in front.abstract]
    _check_size((*abstracts, *document.body))
    body = _Placer(document.body, exhibits or {}, hidden).placed(document.body)
    cited: dict[str, str] = {}
    for inline in all_inlines([*abstracts, *body]):
        if isinstance(inline, Citation):
            for one in inline.cited:
                cited.setdefault(one.key.lower(), one.where or inline.where)
        elif isinstance(inline, Reference) and inline.key in hidden:
            raise InputError(f'{inline.where}: "{inline.key}" is referred to, but the config leaves it out')
    library = Library(wording, bibliography, cited)
    if cited:
        body = _with_sources(body, list(cited), library, wording)
    counter = _Counter(wording)
    body = counter.numbered(body)
    resolver = Resolver(wording, counter.targets, list(cited), library, exhibits or {})
    fronts = tuple(replace(f, abstract=resolver.blocks(f.abstract, f.language)) for f in document.fronts)
    return replace(document, fronts=fronts, body=resolver.blocks(body, wording.language))


def _check_size(blocks: Blocks) -> None:
    """A short text can call for one long footnote, address or picture thousands of times."""
    pictures = (block.graphic for block in all_blocks(blocks) if isinstance(block, Figure))
    if sum(len(picture.content) for picture in pictures if isinstance(picture, Image)) > MOST_PICTURE_BYTES:
        raise InputError(
            f"the paper's pictures come to more than {MOST_PICTURE_BYTES // 10**6} MB. Save them smaller"
        )
    size = 0
    for inline in all_inlines(blocks):
        size += 10 + len(
            inline if isinstance(inline, str) else getattr(inline, "target", getattr(inline, "latex", ""))
        )
        if size > MOST_CHARACTERS:
            raise InputError(f"the paper's text comes to more than {MOST_CHARACTERS:,} characters")


class _Placer:
    def __init__(self, body: Blocks, exhibits: Mapping[str, Table | Figure], hidden: Collection[str]) -> None:
        self.exhibits, self.hidden = exhibits, hidden
        own = [block for block in all_blocks(body) if isinstance(block, Table | Figure)]
        for block in own:
            # It would push the generated one out, while the prose went on describing that.
            if block.where and block.key in exhibits and block.key not in hidden:
                raise InputError(
                    f'{block.where}: "{block.key}" is the key of a generated table or figure. Give yours another'
                )
        self.shown = {block.key for block in own}
        self.reserved = {block.key for block in all_blocks(body) if isinstance(block, Placement)}

    def placed(self, blocks: Blocks, nested: bool = False) -> Blocks:
        result: list[Block] = []
        waiting: list[Block] = []
        for block in blocks:
            if not (isinstance(block, Equation) or (isinstance(block, Paragraph) and block.continues)):
                result += waiting
                waiting = []
            if isinstance(block, Placement):
                if block.key not in self.exhibits and block.key not in self.hidden:
                    near = did_you_mean(block.key, self.exhibits)
                    raise InputError(f'{block.where}: this study has no table or figure "{block.key}"{near}')
                result += self._first_showing(block.key)
            else:
                result.append(with_inner_blocks(block, lambda inner: self.placed(inner, nested=True)))
                waiting += () if nested else self._mentioned(block)
        return (*result, *waiting)

    def _first_showing(self, key: str) -> Iterator[Block]:
        if key in self.exhibits and key not in self.shown and key not in self.hidden:
            self.shown.add(key)
            yield self.exhibits[key]
            yield from self._mentioned(self.exhibits[key])

    def _mentioned(self, block: Block) -> Iterator[Block]:
        for inline in all_inlines([block]):
            if isinstance(inline, Reference) and inline.key not in self.reserved:
                yield from self._first_showing(inline.key)


def _with_sources(body: Blocks, keys: list[str], library: Library, wording: Wording) -> Blocks:
    sources = (Source(f"ref-{key}", str(n), library.described(key)) for n, key in enumerate(keys, 1))
    listed: list[Block] = [Bibliography(tuple(sources))]
    headings = [(n, block) for n, block in enumerate(body) if isinstance(block, Heading)]
    end = next((n + 1 for n, heading in headings if heading.key == REFERENCES), None)
    if end is None:
        end = next((n for n, heading in headings if heading.number == APPENDIX), len(body))
        listed.insert(0, Heading(1, wording.inlines("language.sources.heading"), REFERENCES, UNNUMBERED))
    return (*body[:end], *listed, *body[end:])


class _Counter:
    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        self.targets: dict[str, tuple[str, str]] = {}
        """By key, the kind and number; for a heading with no number, its words."""
        self._places: dict[str, str] = {}
        self._sections: list[int] = []
        self._appendices = 0
        self._counts: Counter[str] = Counter()

    def numbered(self, blocks: Blocks) -> Blocks:
        return tuple(map(self._block, blocks))

    def _block(self, block: Block) -> Block:
        if isinstance(block, Heading):
            return self._heading(block)
        captioned = isinstance(block, Table | Figure) and block.captions
        if isinstance(block, Table | Figure | Equation) and (block.key or captioned):
            kind = type(block).__name__.lower()
            self._counts[kind] += 1
            number = f"{_letters(self._appendices)}{self._counts[kind]}"
            key = block.key or f"{'tbl' if kind == 'table' else 'fig'}-unnamed-{number}"
            block = replace(block, key=key, number=number)
            self._register(block, kind, number)
            return block
        return with_inner_blocks(block, self.numbered)

    def _heading(self, heading: Heading) -> Heading:
        if heading.number == UNNUMBERED:
            self._register(heading, "", plain_text(heading.content)[:LONGEST_NAME])
            return replace(heading, number="")
        if heading.level == 1 and (heading.number == APPENDIX or self._appendices):
            self._appendices += 1
            self._counts.clear()
            self._sections = [self._appendices]
            letter = _letters(self._appendices)
            self._register(heading, "appendix", letter)
            return replace(heading, number=self.wording.text("language.labels.appendix", number=letter))
        # A heading that skips a level is taken one down, so that no number holds a zero.
        level = min(heading.level, len(self._sections) + 1)
        self._sections = [*self._sections, 0][:level]
        self._sections[-1] += 1
        first = _letters(self._appendices) or str(self._sections[0])
        number = ".".join([first, *map(str, self._sections[1:])])
        self._register(heading, "appendix" if self._appendices else "section", number)
        return replace(heading, level=level, number=number)

    def _register(self, block: Heading | Table | Figure | Equation, kind: str, number: str) -> None:
        if block.key in self.targets:
            places = " and ".join(dict.fromkeys(filter(None, [self._places[block.key], block.where])))
            error = InputError(
                f'two parts of the paper have the key "{block.key}". Give one of them another {{#key}}'
            )
            raise error.at(places) if places else error
        if block.key:
            self.targets[block.key], self._places[block.key] = (kind, number), block.where


def _letters(number: int) -> str:
    """A to Z, then AA; nothing for 0."""
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""
