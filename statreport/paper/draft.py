"""What a document holds before it is numbered. `number_document` leaves none of these behind."""

from dataclasses import dataclass

from statreport.paper.document import Link, Paragraph

UNNUMBERED = "unnumbered"
"""The `number` of a heading that is to have none."""
APPENDIX = "appendix"
"""The `number` of a heading that opens an appendix."""


@dataclass(frozen=True, init=False)
class Reference(Link):
    """To a table, figure, equation or section. `bare` leaves out the word before the number."""

    key: str
    where: str
    bare: bool

    def __init__(self, key: str, where: str = "", bare: bool = False) -> None:
        vars(self).update(target=f"#{key}", content=(), key=key, where=where, bare=bare)


@dataclass(frozen=True)
class Cited:
    key: str
    before: str = ""
    after: str = ""
    """Such as "p. 3"."""
    where: str = ""


@dataclass(frozen=True, init=False)
class Citation(Link):
    """One or more sources in one pair of brackets. `narrative` puts the authors' names in front."""

    cited: tuple[Cited, ...]
    where: str
    narrative: bool

    def __init__(self, cited: tuple[Cited, ...], where: str = "", narrative: bool = False) -> None:
        vars(self).update(target="#", content=(), cited=cited, where=where, narrative=narrative)


@dataclass(frozen=True, init=False)
class Placement(Paragraph):
    """The spot where a generated table or figure goes."""

    key: str = ""
    where: str = ""

    def __init__(self, key: str, where: str = "") -> None:
        vars(self).update(content=(), continues=False, key=key, where=where)
