"""The format-neutral paper. Every str in it is plain text, and every number is still a number."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from statreport.paper.chart import Chart


@dataclass(frozen=True)
class Number:
    """A value and how to show it; `paper.numbers.spell` gives the digits for every format."""

    value: float
    decimals: int = 4
    notation: Literal["fixed", "scientific"] = "fixed"
    grouped: bool = False
    prefix: str = ""
    suffix: str = ""


@dataclass(frozen=True)
class Styled:
    style: Literal["emphasis", "strong", "code", "superscript", "subscript"]
    content: Inlines


@dataclass(frozen=True)
class Math:
    latex: str
    where: str = field(default="", compare=False, repr=False)
    """The file and line that an error should name. Headings, equations, tables and figures have one too."""


@dataclass(frozen=True)
class Link:
    """To a web address, or with a target of "#key" to a table, figure, equation, heading or source."""

    target: str
    content: Inlines


@dataclass(frozen=True)
class Footnote:
    content: Inlines


@dataclass(frozen=True)
class LineBreak:
    pass


Inline = str | Number | Styled | Math | Link | Footnote | LineBreak
Inlines = tuple[Inline, ...]


@dataclass(frozen=True)
class Heading:
    level: int
    content: Inlines
    key: str = ""
    number: str = ""
    where: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Paragraph:
    content: Inlines
    continues: bool = False
    """Goes on with the sentence around an equation, and so is not indented."""


@dataclass(frozen=True)
class Equation:
    latex: str
    key: str = ""
    number: str = ""
    where: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Items:
    items: tuple[tuple[Block, ...], ...]
    ordered: bool = False
    start: int = 1


@dataclass(frozen=True)
class Quote:
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class Caption:
    """A bilingual paper has two captions for each table and figure."""

    content: Inlines
    label: str = ""
    """Such as "Table 3"; set when the document is numbered."""
    language: str = "en"


@dataclass(frozen=True)
class Cell:
    content: Inlines = ()
    stars: str = ""
    strong: bool = False


@dataclass(frozen=True)
class Column:
    header: Inlines
    align: Literal["left", "center", "decimal"] = "decimal"
    group: Inlines = ()
    """A heading that spans the neighbouring columns of the same group."""


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    rule_above: bool = False
    attached: bool = False
    """Belongs to the row above, as a standard error does, and never starts a page."""
    indented: bool = False


@dataclass(frozen=True)
class Table:
    key: str
    captions: tuple[Caption, ...]
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    notes: tuple[Inlines, ...] = ()
    stub: int = 1
    """How many leading columns name the rows, and repeat when a wide table is split."""
    number: str = ""
    where: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Image:
    """An author's own picture, already read from the study's folder."""

    content: bytes
    media_type: str
    width: float | None = None
    """As a share of the text's width."""


@dataclass(frozen=True)
class Figure:
    key: str
    captions: tuple[Caption, ...]
    graphic: Chart | Image
    notes: tuple[Inlines, ...] = ()
    number: str = ""
    where: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Source:
    key: str
    number: str
    content: Inlines


@dataclass(frozen=True)
class Bibliography:
    sources: tuple[Source, ...]


Block = Heading | Paragraph | Equation | Items | Quote | Listing | Table | Figure | Bibliography


@dataclass(frozen=True)
class Author:
    name: str
    affiliations: tuple[str, ...] = ()
    email: str = ""


@dataclass(frozen=True)
class Front:
    """Title, abstract and keywords in one language, with the words that introduce them."""

    language: str
    title: str
    abstract_label: str
    abstract: tuple[Block, ...]
    keywords_label: str
    keywords: tuple[str, ...]


@dataclass(frozen=True)
class Style:
    size: Literal["A4", "Letter"] = "A4"
    folder: Path | None = None
    """The study's folder: the only place outside the package that its styles may read."""
    templates: Path | None = None
    css: Path | None = None


@dataclass(frozen=True)
class Document:
    fronts: tuple[Front, ...]
    """The paper's own language first."""
    body: tuple[Block, ...]
    authors: tuple[Author, ...] = ()
    date: str = ""
    running_title: str = ""
    style: Style = Style()
    words: Mapping[str, str] = field(default_factory=dict)
    """What renderers say themselves, such as "continued", from the language's page.toml."""

    @property
    def language(self) -> str:
        return self.fronts[0].language

    @property
    def affiliations(self) -> list[str]:
        return list(dict.fromkeys(place for author in self.authors for place in author.affiliations))

    def marks(self, affiliations: Iterable[str]) -> str:
        """Their raised numbers, as in "1,2"; none when all authors share the same ones."""
        if len({author.affiliations for author in self.authors}) <= 1:
            return ""
        return ",".join(str(self.affiliations.index(place) + 1) for place in affiliations)
