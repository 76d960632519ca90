"""Inlines as bare text, for chart labels, bookmarks and terminals."""

from collections.abc import Iterable

from statreport.paper.document import Inline, LineBreak, Link, Math, Number, Styled
from statreport.paper.numbers import spell

_RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def plain_text(content: Iterable[Inline]) -> str:
    """Without styles and footnotes. Maths stays LaTeX."""
    return "".join(map(_plain, content))


def _plain(inline: Inline) -> str:
    match inline:
        case str():
            return inline
        case Number():
            digits, power = spell(inline)
            return inline.prefix + digits + (power and " × 10" + power.translate(_RAISED)) + inline.suffix
        case Styled() | Link():
            return plain_text(inline.content)
        case Math():
            return inline.latex
        case LineBreak():
            return " "
    return ""
