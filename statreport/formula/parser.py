"""Tokens to a tree, with R's precedence."""

import math

from statreport.errors import InputError
from statreport.formula import limits
from statreport.formula.signatures import check_function, match_call
from statreport.formula.syntax import Argument, Brackets, Chain, Constant, Formula, Name, Node, Unary
from statreport.formula.tokens import Token, tokenize

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_BINARY = {
    operator: precedence
    for precedence, operators in (
        (1, ("|",)),
        (2, ("&",)),
        (4, COMPARISONS),
        (5, ("+", "-")),
        (6, ("*", "/")),
        (7, ("%in%", "%%", "%/%")),
        (8, (":",)),
        (10, ("^",)),
    )
    for operator in operators
}
_UNARY = {"!": 3, "+": 9, "-": 9}
LITERALS = {
    "TRUE": (1.0, "logical"),
    "FALSE": (0.0, "logical"),
    "NA": (math.nan, "logical"),
    "Inf": (math.inf, "double"),
    "NaN": (math.nan, "double"),
    "NULL": (None, "null"),
}
_ADVICE = {
    "=": "Compare with ==. A formula has ~ between the response and the terms.",
    "<-": "To compare with a negative number, put a space after <.",
    "&&": "Use &, which compares row by row.",
    "||": "Use |, which compares row by row.",
    "~": "A formula has one ~, after the response.",
    "name": "Join terms with +, and put a name with spaces in `backticks`.",
}


def parse_formula(text: str) -> Formula:
    parser = _Parser(text)
    first = parser.next.span
    response = None if parser.next.kind == "~" else parser.expression()
    if parser.next.kind == "end":
        raise first.to(parser.next.span).error("this formula has no ~", "Write it as: response ~ terms")
    parser.expect("~")
    right = parser.expression()
    parser.expect("end")
    return Formula(first.to(right.span), response, right)


def parse_expression(text: str) -> Node:
    parser = _Parser(text)
    node = parser.expression()
    parser.expect("end")
    return node


class _Parser:
    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f'a formula is text such as "y ~ x", not {type(text).__name__}')
        self.ahead = tokenize(text)[::-1]
        self.depth = self.deepest = 0

    @property
    def next(self) -> Token:
        return self.ahead[-1]

    def expect(self, kind: str) -> Token:
        if self.next.kind != kind:
            raise self.unexpected(self.next)
        return self.ahead.pop()

    def unexpected(self, token: Token) -> InputError:
        if token.kind == "end":
            return token.span.error("the text ends too early", "A name or a number should follow.")
        advice = "The %...% operators are %in%, %% and %/%." if token.kind[0] == "%" else ""
        return token.span.error(f'unexpected "{token.value}"', _ADVICE.get(token.kind, advice))

    def expression(self, lowest: int = 0) -> Node:
        outer, self.deepest = self.deepest, 0
        self.depth += 1
        self.reach(self.depth)
        node = self.operand()
        left_depth = self.deepest
        while (precedence := _BINARY.get(self.next.kind, -1)) >= lowest:
            left_depth += 1
            self.reach(left_depth)
            operands, operators = [node], list[str]()
            while _BINARY.get(self.next.kind) == precedence:
                if operators and self.next.kind in COMPARISONS:
                    raise self.next.span.error("R cannot chain comparisons", "Write a < x & x < b.")
                operators.append(self.ahead.pop().kind)
                # Only ^ groups from the right.
                operands.append(self.expression(precedence + (operators[-1] != "^")))
            node = Chain(node.span.to(operands[-1].span), tuple(operands), tuple(operators))
        self.depth -= 1
        self.reach(outer)
        return node

    def reach(self, depth: int) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > limits.NESTING:
            raise self.next.span.error(f"the formula is nested more than {limits.NESTING} deep, the limit")

    def operand(self) -> Node:
        kind, value, span = token = self.ahead.pop()
        if kind in _UNARY:
            operand = self.expression(_UNARY[kind])
            return Unary(span.to(operand.span), kind, operand)
        if kind == "(":
            inner = self.expression()
            return Brackets(span.to(self.close(token).span), inner)
        if kind == "number":
            digits = value.removesuffix("L")
            number = float(int(digits, 16) if digits[:2] in ("0x", "0X") else digits)
            whole = digits != value and number.is_integer() and number < 2**31
            return Constant(span, number, "integer" if whole else "double")
        if kind == "text":
            return Constant(span, value, "text")
        if kind == "name" and value in LITERALS:
            return Constant(span, *LITERALS[value])
        if kind not in ("name", "backticks"):
            raise self.unexpected(token)
        if not value:
            raise span.error("a name cannot be empty")
        return self.call(token) if self.next.kind in ("(", "::") else Name(span, value)

    def close(self, opening: Token) -> Token:
        if self.next.kind == "end":
            raise opening.span.error("this bracket is never closed")
        return self.expect(")")

    def call(self, first: Token) -> Node:
        prefix, function = "", first
        if self.next.kind == "::":
            self.ahead.pop()
            prefix, function = first.value, self.expect("name")
        check_function(function.value, prefix, first.span.to(function.span))
        opening = self.expect("(")
        arguments = [] if self.next.kind in (")", "end") else [self.argument()]
        while self.next.kind == ",":
            self.ahead.pop()
            arguments.append(self.argument())
        return match_call(first.span.to(self.close(opening).span), function.value, prefix, arguments)

    def argument(self) -> Argument:
        first, name = self.next, None
        if first.kind in ("name", "backticks", "text") and first.value and self.ahead[-2].kind == "=":
            name = first.value
            del self.ahead[-2:]
        if self.next.kind in (",", ")"):
            return Argument(name, None, first.span)
        value = self.expression()
        return Argument(name, value, first.span.to(value.span))
