"""References and citations to links, once everything has its number."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from statreport.errors import InputError, did_you_mean
from statreport.paper.bibliography import Library
from statreport.paper.document import (
    Block,
    Caption,
    Figure,
    Footnote,
    Inline,
    Inlines,
    Link,
    Styled,
    Table,
)
from statreport.paper.draft import Citation, Reference
from statreport.paper.markdown_inlines import tidy
from statreport.paper.traversal import with_inner_blocks, with_texts
from statreport.paper.wording import Wording

Blocks = tuple[Block, ...]
LONGEST_NAME = 200


class Resolver:
    def __init__(
        self,
        wording: Wording,
        targets: Mapping[str, tuple[str, str]],
        cited: list[str],
        library: Library,
        exhibits: Collection[str],
    ) -> None:
        self.wording, self.targets, self.library, self.exhibits = wording, targets, library, exhibits
        self.numbers = {key: number for number, key in enumerate(cited, 1)}

    def _speaking(self, language: str) -> Wording:
        return next((other for other in self.wording.languages if other.language == language), self.wording)

    def blocks(self, blocks: Blocks, language: str) -> Blocks:
        return tuple(self._block(block, language) for block in blocks)

    def _block(self, block: Block, language: str) -> Block:
        block = with_inner_blocks(block, lambda inner: self.blocks(inner, language))
        if isinstance(block, Table | Figure):
            captions = block.captions or ((Caption((), language=""),) if block.number else ())
            block = replace(block, captions=tuple(self._caption(caption, block) for caption in captions))
        return with_texts(block, lambda content: self._text(content, language))

    def _caption(self, caption: Caption, owner: Table | Figure) -> Caption:
        wording = self._speaking(caption.language)
        label = wording.text(f"language.labels.{type(owner).__name__.lower()}", number=owner.number)
        content = self._text(caption.content, wording.language)
        return Caption(content, label if owner.number else "", wording.language)

    def _text(self, content: Inlines, language: str) -> Inlines:
        if not any(isinstance(inline, Link | Styled | Footnote) for inline in content):
            return content
        parts: list[Inline] = []
        for inline in content:
            if isinstance(inline, Reference):
                parts.append(self._reference(inline, self._speaking(language)))
            elif isinstance(inline, Citation):
                parts += self._citation(inline)
            elif isinstance(inline, Link | Styled | Footnote):
                parts.append(replace(inline, content=self._text(inline.content, language)))
            else:
                parts.append(inline)
        return tidy(parts)

    def _reference(self, reference: Reference, wording: Wording) -> Link:
        if reference.key not in self.targets:
            near = did_you_mean(reference.key, [*self.targets, *self.exhibits])
            if reference.key in self.exhibits:
                near = f'\nPut {{{{ place("{reference.key}") }}}} where it should stand'
            raise InputError(f'{reference.where}: nothing in this paper has the key "{reference.key}"{near}')
        kind, number = self.targets[reference.key]
        bare = reference.bare or not kind
        words = number if bare else wording.text(f"language.labels.{kind}", number=number)
        return Link(reference.target, (words.replace(" ", "\xa0") if kind else words,))

    def _citation(self, citation: Citation) -> Iterator[Inline]:
        if citation.narrative and (authors := self.library.authors(citation.cited[0].key)):
            yield authors[:LONGEST_NAME] + "\xa0"
        annotated = any(one.before or one.after for one in citation.cited)
        cited = (
            citation.cited if annotated else sorted(citation.cited, key=lambda c: self.numbers[c.key.lower()])
        )
        for position, one in enumerate(cited):
            yield ("; " if annotated else ", ") if position else "["
            yield one.before and one.before + " "
            yield Link(f"#ref-{one.key.lower()}", (str(self.numbers[one.key.lower()]),))
            yield one.after and ", " + one.after
        yield "]"
