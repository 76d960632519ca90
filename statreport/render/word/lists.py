"""Word's own numbering, for headings, lists and the reference list."""

from statreport.render.word.xml_text import xml

SECTIONS = 1
_LEVELS = 6
_INDENT = 420


class Lists:
    def __init__(self) -> None:
        self._kinds: list[str] = []
        self._appendices = 0
        self._added([_level(n, "decimal", _dotted(n), style=f"Heading{n + 1}") for n in range(_LEVELS)])

    def _added(self, levels: list[str]) -> int:
        self._kinds.append("".join(levels))
        return len(self._kinds)

    def appendices(self, first: str) -> int:
        """`first` is the number of the first appendix, such as "Appendix A"."""
        if not self._appendices:
            top = _level(0, "upperLetter", "%1".join(first.rsplit("A", 1)) + "\u2002")
            self._appendices = self._added(
                [top, *(_level(n, "decimal", _dotted(n)) for n in range(1, _LEVELS))]
            )
        return self._appendices

    def items(self, ordered: bool, start: int, depth: int) -> int:
        kind, mark = ("decimal", "%1.") if ordered else ("bullet", "•–"[depth % 2])
        return self._added([_level(0, kind, mark, start=start, indent=indent(depth))])

    def sources(self) -> int:
        return self._added([_level(0, "decimal", "[%1]", indent=460, hanging=460)])

    def xml(self) -> str:
        kinds = list(enumerate(self._kinds, 1))
        abstract = (f'<w:abstractNum w:abstractNumId="{n}">{levels}</w:abstractNum>' for n, levels in kinds)
        used = (f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n, _ in kinds)
        return "".join([*abstract, *used])


def indent(depth: int) -> int:
    return _INDENT * (min(depth, 8) + 1)


def numbered(kind: int, level: int = 0) -> str:
    """A paragraph's settings. Kind 0 takes away the number that its style would give it."""
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{kind}"/></w:numPr>'


def _dotted(level: int) -> str:
    return ".".join(f"%{n + 1}" for n in range(level + 1))


def _level(
    level: int, kind: str, mark: str, *, start: int = 1, style: str = "", indent: int = 0, hanging: int = 300
) -> str:
    return (
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
        + (style and f'<w:pStyle w:val="{style}"/>')
        + '<w:suff w:val="space"/>' * (not indent)
        + f'<w:lvlText w:val="{xml(mark)}"/><w:lvlJc w:val="left"/>'
        + f'<w:pPr><w:ind w:left="{indent}" w:hanging="{hanging if indent else 0}"/></w:pPr></w:lvl>'
    )
