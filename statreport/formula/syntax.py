"""The tree of a parsed formula. Every node knows where it stands, so that errors can point at it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from statreport.errors import InputError
from statreport.rbase.width import text_width

_CONTEXT = 40


class Span(NamedTuple):
    text: str
    start: int
    end: int

    def to(self, last: "Span") -> "Span":
        return Span(self.text, self.start, last.end)

    def error(self, message: str, advice: str = "") -> InputError:
        """The message, the text with carets under this span, then what to do."""
        before, part, after = self.text[: self.start], self.text[self.start : self.end], self.text[self.end :]
        if len(before) > _CONTEXT + 3:
            before = "..." + before[-_CONTEXT:]
        if len(part) > 2 * _CONTEXT:
            part, after = part[: 2 * _CONTEXT], "..."
        if len(after) > _CONTEXT + 3:
            after = after[:_CONTEXT] + "..."
        before, part, after = (
            "".join(c if c.isprintable() else " " for c in s) for s in (before, part, after)
        )
        carets = " " * text_width(before) + "^" * max(1, text_width(part))
        lines = [message, f"    {before}{part}{after}".rstrip(), f"    {carets}", advice.strip("\n")]
        return InputError("\n".join(lines).rstrip("\n"))


@dataclass(frozen=True, slots=True, eq=False)
class Constant:
    span: Span
    value: float | str | None
    kind: str  # "double", "integer", "logical", "text" or "null"


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    span: Span
    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Brackets:
    span: Span
    inner: "Node"


@dataclass(frozen=True, slots=True, eq=False)
class Unary:
    span: Span
    operator: str
    operand: "Node"


@dataclass(frozen=True, slots=True, eq=False)
class Chain:
    """Operators of one precedence, applied from the left. It is flat, so a long sum is not a deep tree."""

    span: Span
    operands: tuple["Node", ...]
    operators: tuple[str, ...]


class Argument(NamedTuple):
    name: str | None  # as typed, so perhaps partial
    value: "Node | None"  # None where the place is left empty, as in C(a, , 1)
    span: Span


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    span: Span
    function: str
    prefix: str
    arguments: tuple[Argument, ...]
    matched: dict[str, "Node"]  # by the parameter's full name
    dots: tuple[Argument, ...]


Node = Constant | Name | Brackets | Unary | Chain | Call


@dataclass(frozen=True, slots=True, eq=False)
class Formula:
    span: Span
    response: Node | None
    right: Node


def nodes_in(node: Node | None) -> Iterator[Node]:
    """The node and all within it, from left to right. The name of a contrast is no node of its own."""
    if node is None:
        return
    yield node
    match node:
        case Brackets(inner=inner) | Unary(operand=inner):
            yield from nodes_in(inner)
        case Chain():
            for operand in node.operands:
                yield from nodes_in(operand)
        case Call():
            contrast = node.matched.get("contr")
            for argument in node.arguments:
                if not (argument.value is contrast and isinstance(contrast, Name)):
                    yield from nodes_in(argument.value)


def names_in(node: Node | None) -> Iterator[Name]:
    """The names that stand for data."""
    return (part for part in nodes_in(node) if isinstance(part, Name))
