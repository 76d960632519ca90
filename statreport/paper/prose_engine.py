"""The sandbox as prose uses it: it writes Markdown, in which whatever `{{ }}` gives stays as it is."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import nodes
from jinja2.visitor import NodeTransformer
from markupsafe import Markup

from statreport.errors import InputError
from statreport.paper.allowance import through
from statreport.paper.digits import p_value, sensible, significant, with_decimals
from statreport.paper.document import Inline, Number, Styled
from statreport.paper.draft import Placement, Reference
from statreport.paper.lookup import Unknown, is_left_out
from statreport.paper.maths import shield_braces
from statreport.paper.sandbox import Sandbox
from statreport.paper.slots import BRACE, LONGEST_TEXT, MARKS, SLOT, Slots, check_length

_MAY_FAIL = re.compile(r"[@\[$|]|\{#")


@dataclass(frozen=True)
class Passage:
    """A stretch of a template that was written out, and where it starts."""

    text: str
    file: str
    line: int


@dataclass(frozen=True)
class Written:
    """A filled template, and the way back from its words to their file and line."""

    text: str
    slots: Slots
    file: str
    passages: Iterable[Passage]
    lines: bool = True

    def place_of(self, words: str, occurrence: int = 1) -> str:
        words = SLOT.split(words)[0]
        # "@tbl-a" is not the start of "@tbl-ab".
        whole = re.compile(re.escape(words) + r"(?![\w-])" * words[-1:].isalnum(), re.ASCII)
        places = ((passage, found) for passage in self.passages for found in whole.finditer(passage.text))
        for passage, found in islice(places, occurrence - 1, None):
            line = passage.line + passage.text.count("\n", 0, found.start())
            return f"{passage.file}, line {line}" if self.lines or line > 1 else passage.file
        return self.file


class _Tracing(NodeTransformer):
    """Jinja drops and repeats lines, so what Markdown may find fault with must say where it stood."""

    def __init__(self, file: str) -> None:
        self.file = file

    def visit_TemplateData(self, node: nodes.TemplateData) -> nodes.Node:
        node.data = node.data.replace(BRACE, "{")
        if not _MAY_FAIL.search(node.data):
            return node
        text = nodes.Const(node.data, lineno=node.lineno)
        return through("_passage", text, nodes.Const(self.file), nodes.Const(node.lineno))

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        self.generic_visit(node)
        if isinstance(node.node, nodes.Name) and node.node.name in ("place", "ref"):
            node.kwargs.append(nodes.Keyword("where", nodes.Const(f"{self.file}, line {node.lineno}")))
        return node


class ProseEngine(Sandbox):
    longest = 4_000_000

    def __init__(self, roots: Sequence[Path], folder: Path | None, digits: int) -> None:
        # Without the space, "{#eq-a}" would open a comment.
        super().__init__(roots, folder, comment_start_string="{# ", keep_trailing_newline=True)
        self.digits = digits
        self.slots = Slots()
        self._passages: dict[Passage, None] = {}
        self.globals |= {
            "place": lambda key, where="": Placement(self.slots.plain(key), where),
            "ref": lambda key, bare=False, where="": Reference(self.slots.plain(key), where, bare),
        }
        self.add_filters(
            {
                "_passage": self._passage,
                "decimals": lambda value, n=digits: with_decimals(_value(value), _digits(n, 0)),
                "signif": lambda value, n=3: significant(_value(value), _digits(n, 1)),
                "percent": _percent,
                "p": lambda value: p_value(_value(value)),
                "p_is": _p_is,
                "count": _count,
                "code": lambda value: Styled("code", (self.slots.plain(self.shown(value)),)),
                "string": lambda value: self.slots.plain(self.shown(value)),
                "capital": self._capital,
                "safe": lambda text: text if isinstance(text, Markup) else Markup(text.translate(MARKS)),
            }
        )

    def write(self, source: str, file: str, context: Mapping[str, Any], *, lines: bool = True) -> Written:
        if "{" not in source and len(source) <= LONGEST_TEXT:
            return Written(source.translate(MARKS), self.slots, file, [Passage(source, file, 1)], lines)
        outer, self._passages = self._passages, {}
        try:
            with self.running(file, context, lines=lines):
                check_length(len(source))
                template = self.template_class.from_code(self, self.compile(source, file, file), self.globals)
                text = template.render(context)
                # A short text may stand for a huge one.
                check_length(max(len(text), len(self.slots.plain(text))))
            return Written(text, self.slots, file, self._passages, lines)
        finally:
            self._passages = outer

    def preprocess(self, source: str, name: str | None = None, filename: str | None = None) -> str:
        return shield_braces(source.translate(MARKS).replace("{#- ", "{# "))

    def rewrite(self, template: nodes.Template, filename: str) -> None:
        super().rewrite(template, filename)
        _Tracing(filename).visit(template)

    def _passage(self, text: str, file: str, line: int) -> Markup:
        self._passages[Passage(text, file, line)] = None
        return Markup(text)

    def shown(self, value: Any) -> Markup:
        self.allowance.step()
        if isinstance(value, Markup):
            return value
        if is_left_out(value) or (isinstance(value, str) and not value):
            return Markup()
        if isinstance(value, str):
            return self.slots.hold(value.translate(MARKS))
        if isinstance(value, Inline | Placement):
            return self.slots.hold(value)
        if isinstance(value, tuple) and all(isinstance(part, Inline) for part in value):
            return Markup("".join(map(self.shown, value)))
        if type(value).__name__ == "bool":
            return self.slots.hold(str(value).upper())
        if isinstance(value, numbers.Integral):
            return self.slots.hold(Number(int(value), 0))
        return self.slots.hold(sensible(_value(value), self.digits))

    def joined(self, pieces: Iterable[Any]) -> str:
        pieces = [str(piece) if type(piece) is int and piece >= 0 else piece for piece in pieces]
        if all(isinstance(piece, str) and not isinstance(piece, Markup) for piece in pieces):
            return self.concat(pieces)
        return Markup(self.concat(map(self.shown, pieces)))

    def _capital(self, value: Any) -> Markup:
        text = self.shown(value)
        if first := SLOT.match(text):
            [(held, _)] = self.slots.split(first[0])
            if isinstance(held, str):
                return self.slots.hold(held[:1].upper() + held[1:]) + text[first.end() :]
        return text[:1].upper() + text[1:]


def _value(value: Any) -> float:
    if value is None:
        return math.nan
    if isinstance(value, Number):
        return value.value
    if isinstance(value, numbers.Real | Unknown):
        return float(value)
    if isinstance(value, Mapping):
        raise InputError(f"this names a group of values. Add one of: {', '.join(map(str, list(value)[:20]))}")
    if isinstance(value, list | tuple):
        raise InputError("this is a list. Write it out with a filter, as in {{ names | series }}")
    raise InputError(f"expected a number, and found a {type(value).__name__}")


def _digits(asked: Any, least: int) -> int:
    if not isinstance(asked, int) or not least <= asked <= 20:
        raise InputError(f"the number of digits must be a whole number from {least} to 20")
    return asked


def _percent(share: Any, decimals: int = 1) -> Number:
    number = with_decimals(100 * _value(share), _digits(decimals, 0))
    return number if math.isnan(number.value) else replace(number, suffix="%")


def _p_is(value: Any) -> Number:
    number = p_value(_value(value))
    return replace(number, prefix=number.prefix or "= ")


def _count(value: Any) -> Number:
    return Number(len(value) if isinstance(value, list | tuple | Mapping) else _value(value), 0, grouped=True)
