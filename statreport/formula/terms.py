"""The algebra of terms: a parsed formula to its variables and its terms, in R's order."""

import math
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass

from statreport.errors import InputError, did_you_mean
from statreport.formula import limits
from statreport.formula.deparse import deparse, deparse_name, label
from statreport.formula.parser import parse_formula
from statreport.formula.syntax import (
    Brackets,
    Call,
    Chain,
    Constant,
    Formula,
    Name,
    Node,
    Unary,
    names_in,
    nodes_in,
)

# Unlike TRUE, these are ordinary names in R, and a column hides them.
BUILT_IN = {"pi": (math.pi, "double"), "T": (1.0, "logical"), "F": (0.0, "logical")}

Term = tuple[str, ...]
_TermSet = dict[frozenset[int], None]


@dataclass(frozen=True)
class Terms:
    formula: Formula
    variables: dict[str, Node]  # by label, in order of first appearance; those of removed terms too
    response: str | None
    offsets: tuple[str, ...]
    terms: tuple[Term, ...]
    intercept: bool

    def source(self, term: Term) -> str:
        """R source for one term. Its label will not do: `k > 6` needs brackets there."""
        nodes = [self.variables[variable] for variable in term]
        return ":".join(f"({deparse(n)})" if isinstance(n, Chain | Unary) else deparse(n) for n in nodes)


def columns_used(formula: str, columns: Iterable[Hashable]) -> list[str]:
    """The columns that a formula reads, the response's first. As in R, `. - x` still reads x."""
    known = dict.fromkeys(map(str, columns))
    return columns_read(expand(parse_formula(formula), known).variables.values(), known)


def columns_read(nodes: Iterable[Node | None], columns: Collection[str]) -> list[str]:
    read: dict[str, None] = {}
    for node in nodes:
        for name in (node,) if isinstance(node, Name) else names_in(node):
            if name.name in columns:
                read[name.name] = None
            elif name.name not in BUILT_IN:
                raise unknown_column(name, columns)
    return list(read)


def unknown_column(name: Name, columns: Collection[str]) -> InputError:
    if name.name == ".":
        return name.span.error('"." stands for the other columns only as a term, to the right of ~')
    # A name such as x-1 or mass(kg), typed bare, is read as several tokens.
    rest = name.span.text[name.span.start :]
    bare = [column for column in columns if len(column) > len(name.name) and rest.startswith(column)]
    advice = f"Did you mean {deparse_name(bare[0])}?" if bare else did_you_mean(name.name, columns)
    if not advice and len(columns) <= 30:
        advice = f"The columns are: {', '.join(columns)}."
    return name.span.error(f'no column "{name.name}" in the data', advice)


def expand(formula: Formula, columns: Iterable[str]) -> Terms:
    in_response = {name.name for name in names_in(formula.response)}
    # R's "." leaves out a column called log from log(y) ~ . too.
    in_response |= {node.function for node in nodes_in(formula.response) if isinstance(node, Call)}
    algebra = _Algebra([column for column in columns if column not in in_response])
    if formula.response is not None:
        algebra.variable(formula.response)
    found = algebra.expand(formula.right, keeping=True)
    labels = list(algebra.positions)
    offsets = [
        i for i, node in enumerate(algebra.nodes) if isinstance(node, Call) and node.function == "offset"
    ]
    unwanted = frozenset(offsets)
    terms = [
        tuple([labels[i] for i in sorted(term)])
        for term in sorted(found, key=len)
        if term.isdisjoint(unwanted)
    ]
    return Terms(
        formula=formula,
        variables=dict(zip(labels, algebra.nodes, strict=True)),
        response=None if formula.response is None else labels[0],
        offsets=tuple(labels[i] for i in offsets),
        terms=tuple(terms),
        intercept=algebra.intercept,
    )


class _Algebra:
    """Terms are sets of variables, and lists of terms are ordered sets."""

    def __init__(self, others: list[str]) -> None:
        self.others = others
        self.dot: _TermSet | None = None
        self.positions: dict[str, int] = {}
        self.nodes: list[Node] = []
        self.intercept = True
        self.pairs = 0

    def variable(self, node: Node) -> frozenset[int]:
        position = self.positions.setdefault(label(node), len(self.nodes))
        if position == len(self.nodes):
            self.nodes.append(node)
        return frozenset((position,))

    def expand(self, node: Node, keeping: bool) -> _TermSet:
        match node:
            case Name(name="."):
                if self.dot is None:
                    self.dot = {self.variable(Name(node.span, column)): None for column in self.others}
                self.count(node, len(self.dot))
                return dict(self.dot)
            case Constant(kind="null"):
                return {}
            case Constant(value=0 | 1):
                self.intercept = bool(node.value) == keeping
                return {}
            case Constant(kind="text"):
                raise node.span.error("a string is not a term", f"Write {deparse_name(str(node.value))}.")
            case Constant():
                raise node.span.error(
                    "only 0 and 1 can stand as terms", "Put arithmetic inside I(), and a name in `backticks`."
                )
            case Brackets(inner=inner) | Unary(operator="+", operand=inner):
                return self.expand(inner, keeping)
            case Unary(operator="-"):
                self.expand(node.operand, not keeping)
                return {}
            case Chain(operators=("^",)):
                return self.power(node, keeping)
            case Chain() if node.operators[-1] in ("+", "-", "*", "/", ":", "%in%"):
                return self.chain(node, keeping)
        return {self.variable(node): None}

    def chain(self, node: Chain, keeping: bool) -> _TermSet:
        # In x %% 2 %in% a, everything up to the last arithmetic is one variable.
        start = max(
            (i + 1 for i, operator in enumerate(node.operators) if operator in ("%%", "%/%")), default=0
        )
        first = node.operands[0]
        if start:
            first = Chain(
                first.span.to(node.operands[start].span), node.operands[: start + 1], node.operators[:start]
            )
        left = self.expand(first, keeping)
        for operator, operand in zip(node.operators[start:], node.operands[start + 1 :], strict=True):
            right = self.expand(operand, keeping != (operator == "-"))
            self.count(node, len(right) if operator in "+-" else len(left))
            if operator == "+":
                left |= right
            elif operator == "-":
                for term in right:
                    left.pop(term, None)
            elif operator == ":":
                left = self.cross(node, left, right)
            elif operator == "%in%":
                left = self.cross(node, left, [frozenset().union(*right)])
            elif not left:
                continue  # R makes nothing of 1*x and 1/x.
            elif operator == "*":
                left = left | right | self.cross(node, left, right)
            else:
                left |= self.cross(node, [frozenset().union(*left)], right)
            self.check(node, left)
        return left

    def power(self, node: Chain, keeping: bool) -> _TermSet:
        base, power = node.operands
        if not (isinstance(power, Constant) and isinstance(power.value, float) and 2 <= power.value < 2**31):
            raise power.span.error(
                "here ^ crosses terms, and needs a whole number from 2 up", "For a power, write I(x^0.5)."
            )
        terms = crossed = self.expand(base, keeping)
        for _ in range(int(power.value) - 1):
            before, crossed = crossed, self.cross(node, terms, crossed)
            if list(before) == list(crossed):
                break
        return crossed

    def cross(
        self, node: Node, left: Collection[frozenset[int]], right: Collection[frozenset[int]]
    ) -> _TermSet:
        crossed: _TermSet = {}
        for one in left:
            self.count(node, len(right) + 1)
            row = [one | other for other in right]
            if max(map(len, row), default=0) > limits.TERM_DEGREE:
                raise node.span.error(f"a term joins more than {limits.TERM_DEGREE} variables, the limit")
            crossed |= dict.fromkeys(row)
            self.check(node, crossed)
        return crossed

    def count(self, node: Node, pairs: int) -> None:
        self.pairs += pairs
        if self.pairs > limits.TERM_PAIRS:
            raise node.span.error(
                f"expanding this crosses more than {limits.TERM_PAIRS:,} pairs of terms, the limit",
                "Cross fewer variables, or to a lower order.",
            )

    def check(self, node: Node, terms: _TermSet) -> None:
        if len(terms) > limits.TERMS:
            raise node.span.error(
                f"this expands to more than {limits.TERMS:,} terms, the limit",
                "Cross fewer variables, or to a lower order.",
            )
