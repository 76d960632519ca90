"""R text to tokens."""

import re
import unicodedata
from typing import NamedTuple

from statreport.formula import limits
from statreport.formula.syntax import Span

# Python's \w leaves out the vowel signs of Indic scripts and Thai, which R counts as letters.
NAME = r"(?:[^\W\d_]|\.)[\w.\u0900-\u0903\u093e-\u094c\u09be-\u09cc\u0bbe-\u0bcc\u0e31\u0e34-\u0e3a]*"
_TOKEN = re.compile(
    r"""\s*(?:\#[^\n]*\s*)*+(?:
      (?P<number>0[xX][0-9a-fA-F]{1,200}L?|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?L?)
    | (?P<name>NAME)
    | (?P<backticks>`(?:[^`\\]|\\.)*+`)
    | (?P<text>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
    | (?P<symbol>%[^%\s]*%|\*\*|::|<-|[<>=!]=|&&|\|\||[-+*/^:~()<>=!&|,])
    | (?P<end>\Z)
    | (?P<stray>.))""".replace("NAME", NAME),
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|[uU]\{[0-9a-fA-F]{1,8}\}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|.)",
    re.DOTALL,
)
# What a word processor makes of quotes and minus signs.
_TYPOGRAPHIC = str.maketrans("“”‘’−–∼", "\"\"''--~")
CONTROL_ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


class Token(NamedTuple):
    kind: str  # "number", "name", "backticks", "text", "end", or the symbol itself
    value: str
    span: Span


def tokenize(text: str) -> list[Token]:
    if len(text) > limits.FORMULA_LENGTH:
        raise Span(text, limits.FORMULA_LENGTH, len(text)).error(
            f"the formula has {len(text):,} characters, and the limit is {limits.FORMULA_LENGTH:,}",
            'Write "." for all the other columns.',
        )
    tokens = []
    for found in _TOKEN.finditer(text):
        kind = str(found.lastgroup)
        value, span = found[kind], Span(text, *found.span(kind))
        if kind == "symbol":
            kind = value = "^" if value == "**" else value
        elif kind in ("backticks", "text"):
            value = _unescape(value[1:-1], span)
        elif kind == "stray":
            if value in "`'\"":
                raise span.error(f"this {value} is never closed")
            advice = "Name columns by themselves, and put a name with unusual characters in `backticks`."
            plain = unicodedata.normalize("NFKC", value).translate(_TYPOGRAPHIC)
            if plain != value and plain.isascii():
                advice = f"Type the plain {plain} instead."
            raise span.error(f"{value!r} has no meaning in a formula", advice)
        tokens.append(Token(kind, value, span))
    return tokens


def _unescape(quoted: str, span: Span) -> str:
    def character(found: re.Match[str]) -> str:
        escape = found[1]
        if escape in CONTROL_ESCAPES or escape in "\\'\"` \n":
            return CONTROL_ESCAPES.get(escape, escape)
        code = 0
        if escape[0] in "01234567":
            code = int(escape, 8)
        elif len(escape) > 1:
            code = int(escape[1:].strip("{}"), 16)
        if not 0 < code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
            raise span.error(f"\\{escape} is not an escape that R knows", "Write a backslash as \\\\.")
        # Octal and \x escapes are bytes, and several may make one character.
        return chr(code + 0xDC00 if escape[0] not in "uU" and code > 0x7F else code)

    try:
        return _ESCAPE.sub(character, quoted).encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise span.error("this is not valid UTF-8 text", "Type the characters themselves.") from None
