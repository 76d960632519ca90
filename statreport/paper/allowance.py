"""The time and memory that one template may spend."""

import time
from collections.abc import Iterator
from typing import Any

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from statreport.errors import InputError

SECONDS = 3.0
ITEM = 16
"""What an item of a list weighs, in characters."""
MOST_ITEMS = 250_000
LARGEST_BITS = 1024

METHODS = frozenset({"items", "keys", "values", "get", "startswith", "endswith"})


class Built(dict[Any, Any]):
    """A dict that a template wrote. Its contents are weighed, while those of the context's are not."""


class Allowance:
    def __init__(self, longest: int) -> None:
        self.longest = longest
        self._room = max(4 * longest, 100_000_000)
        self._steps = 0
        self._deadline = 0.0

    def step(self) -> None:
        self._steps += 1
        if self._steps % 64:
            return
        # CPU time, so that a busy machine fails no honest template.
        now = time.thread_time()
        self._deadline = self._deadline or now + SECONDS
        if now > self._deadline:
            raise InputError(f"this template still runs after {SECONDS:g} seconds. Shorten its loops")

    def spend(self, size: int) -> None:
        """Call this before making something of that size."""
        self.step()
        self._room -= size
        if size > self.longest or self._room < 0:
            raise InputError(f"this template makes too much text: the limit is {self.longest:,} characters")

    def weigh(self, value: Any) -> Any:
        """Charge for a value just made. A part that it holds twice counts twice, as it would in print."""
        if isinstance(value, Iterator):
            value = list(value)
        size, waiting = 0, [value]
        while waiting and size <= self.longest:
            part = waiting.pop()
            if isinstance(part, str):
                size += len(part)
            elif isinstance(part, list | tuple | Built):
                size += max(ITEM, self.longest // MOST_ITEMS) * len(part)
                waiting.extend(part.items() if isinstance(part, Built) else part)
            elif isinstance(part, int) and part.bit_length() > LARGEST_BITS:
                raise InputError("this number is too large")
        self.spend(size)
        return value


def through(name: str, node: nodes.Expr, *arguments: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, list(arguments), [], None, None, lineno=node.lineno)


class Metering(NodeTransformer):
    """Sends what Jinja would compile to bare Python through filters that charge the allowance."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        # A loop's test runs once an item, in recursive loops too.
        node.test = through("_step", node.test or nodes.Const(True, lineno=node.lineno))  # type: ignore[arg-type]
        return node

    def visit_List(self, node: nodes.Expr) -> nodes.Node:
        self.generic_visit(node)
        return node if getattr(node, "ctx", "load") != "load" else through("_weigh", node)

    visit_Tuple = visit_List

    def visit_Dict(self, node: nodes.Dict) -> nodes.Node:
        self.generic_visit(node)
        return through("_built", node)

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        self.generic_visit(node)
        return through("_weigh", node) if isinstance(node.arg, nodes.Slice) else node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return through("join", nodes.List(node.nodes, lineno=node.lineno))

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        self.generic_visit(node)
        # So `a.items()` is always the method, and `a.items` always the key.
        if isinstance(node.node, nodes.Getattr) and node.node.attr in METHODS:
            return through("_method", node.node.node, nodes.Const(node.node.attr), *node.args)
        return node

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        if node.name in ("varargs", "kwargs"):
            node.name = f"no_{node.name}"
        return node
