"""Names, strings and trees written as R source. The result is safe to paste into a script."""

import math
import re
import unicodedata

from statreport.formula.parser import LITERALS
from statreport.formula.syntax import Brackets, Call, Chain, Constant, Formula, Name, Node, Unary
from statreport.formula.tokens import CONTROL_ESCAPES, NAME
from statreport.rbase.number_text import exact_number_text, number_text

_RESERVED = {
    *LITERALS,
    *("if", "else", "repeat", "while", "function", "for", "in", "next", "break"),
    *("NA_integer_", "NA_real_", "NA_character_", "NA_complex_"),
}
_SYNTACTIC = re.compile(rf"(?!\.[0-9]){NAME}")
_ESCAPES = {character: f"\\{letter}" for letter, character in CONTROL_ESCAPES.items()} | {"\\": "\\\\"}
# R's parser refuses the marks that change the direction of text, unless they are escaped.
_DIRECTIONS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_TIGHT = ("/", "^", ":", "%%", "%/%")


def deparse_name(name: str) -> str:
    """A column's name, in backticks where R needs them."""
    plain = _SYNTACTIC.fullmatch(name) and name not in _RESERVED
    # Python takes ² and ½ for parts of a word, and R does not.
    if plain and (name.isascii() or all(unicodedata.category(character) != "No" for character in name)):
        return name
    return _quote(name, "`")


def deparse_text(text: str) -> str:
    """A string constant."""
    return _quote(text, '"')


def _quote(text: str, mark: str) -> str:
    def escaped(character: str) -> str:
        if character == mark:
            return "\\" + mark
        if character in _ESCAPES:
            return _ESCAPES[character]
        if unicodedata.category(character) not in ("Cc", "Cs", "Zl", "Zp") and character not in _DIRECTIONS:
            return character
        # R takes octal escapes or \u in one string, but not both.
        if text.isascii():
            return f"\\{ord(character):03o}"
        # R reads no \u inside backticks, but it does read the bytes.
        if mark == "`":
            return "".join(f"\\x{byte:02x}" for byte in character.encode(errors="replace"))
        return f"\\u{ord(character):04x}"

    return mark + "".join(map(escaped, text)) + mark


def deparse(node: Node | Formula) -> str:
    """Source that R reads back as the same tree."""
    if isinstance(node, Formula):
        response = "" if node.response is None else f"{deparse(node.response)} "
        return f"{response}~ {deparse(node.right)}"
    return _write(node, exact=True)


def label(node: Node) -> str:
    """What R calls this variable: its source, with numbers to 15 digits and no L after an integer."""
    return _write(node, exact=False)


def _write(node: Node, exact: bool) -> str:
    match node:
        case Name():
            return deparse_name(node.name)
        case Constant():
            return _constant(node, exact)
        case Brackets():
            return f"({_write(node.inner, exact)})"
        case Unary():
            return node.operator + _write(node.operand, exact)
        case Chain():
            parts = [_write(node.operands[0], exact)]
            for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                parts += [operator if operator in _TIGHT else f" {operator} ", _write(operand, exact)]
            return "".join(parts)
        case Call():
            arguments = ", ".join(
                (f"{deparse_name(name)} = " if name else "") + (_write(value, exact) if value else "")
                for name, value, _ in node.arguments
            )
            return f"{node.prefix}{'::' if node.prefix else ''}{node.function}({arguments})"


def _constant(node: Constant, exact: bool) -> str:
    value = node.value
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return deparse_text(value)
    if node.kind == "logical":
        return "NA" if math.isnan(value) else "TRUE" if value else "FALSE"
    if node.kind == "integer":
        return f"{value:.0f}{'L' if exact else ''}"
    return exact_number_text(value) if exact else number_text(value)
