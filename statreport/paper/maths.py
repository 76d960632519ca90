"""Finding the maths in a text, before Jinja or Markdown can misread it, and filling in its live numbers."""

import re
from dataclasses import dataclass

from statreport.paper.document import Math, Number
from statreport.paper.numbers import MINUS, spell
from statreport.paper.plain import plain_text
from statreport.paper.slots import BRACE, Slots

_CODE = r"""
    ^[ >]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+) .*? (?:^[ >]*+(?P=fence)|\Z)
  | (?<!`)(?P<ticks>`++) (?:[^`\n]|\n(?![ \t]*\n)|(?!(?P=ticks)(?!`))`++){1,2000}+ (?P=ticks)
  | \\.
"""
# Pandoc's rule, by which "$5 and $10" is money: no space inside either dollar, and no digit after the last.
_MATHS = r"""
  | \$\$ (?P<display>(?:[^$\\]|\\.|\$(?!\$))++) \$\$ (?:\s{0,8}\{\s*\#(?P<key>[^\s{}]+)\s*\})?
  | \$(?!\s) (?P<inline>(?:[^$\\\n]|\\.|\n(?![ \t]*\n))++) (?<!\s)\$(?![0-9])
"""
_SPANS = re.compile(_CODE + _MATHS, re.VERBOSE | re.DOTALL | re.MULTILINE)
# In maths, two braces open a live number if a space or a dotted name follows, and are LaTeX otherwise.
_LATEX_BRACE = re.compile(r"\{(?=\{(?!-?\s+[^\\\s]|[A-Za-z_]\w+(?:\.\w|\[|\s*\|\s*[a-z]{2})))")
_IN_TEXT = {"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim "} | {sign: "\\" + sign for sign in "{}$%&#_"}


@dataclass(frozen=True)
class Formula:
    source: str
    latex: str
    display: bool
    key: str


def shield_braces(source: str) -> str:
    """A template in which the double braces of LaTeX no longer look like Jinja's."""

    def shielded(span: re.Match[str]) -> str:
        return _LATEX_BRACE.sub(BRACE, span[0]) if span["display"] or span["inline"] else span[0]

    return _SPANS.sub(shielded, source) if "$" in source else source


def hold_maths(text: str, slots: Slots) -> str:
    """The text with each formula put in a slot."""

    def held(span: re.Match[str]) -> str:
        latex = span["display"] or span["inline"]
        if not latex:
            return span[0]
        latex = re.sub(r"\n[ \t]*(?:> )+", "\n", latex) if _in_quote(text, span.start()) else latex
        key = slots.plain(span["key"] or "")
        return str(slots.hold(Formula(span[0], _filled(latex, slots).strip(), bool(span["display"]), key)))

    return _SPANS.sub(held, text) if "$" in text else text


def _in_quote(text: str, position: int) -> bool:
    return text.startswith(">", text.rfind("\n", max(0, position - 1000), position) + 1)


def _filled(latex: str, slots: Slots) -> str:
    filled = ""
    for value, held in slots.split(latex):
        if not held:
            filled += value
        elif isinstance(value, Math):
            filled += f"{{{value.latex}}}"
        elif isinstance(value, Number):
            digits = number_latex(value)
            # Braces would hide a leading minus or relation from its neighbours, and so spoil the spacing.
            alone = filled.rstrip().endswith(("^", "_")) or value.notation == "scientific"
            filled += f"{{{digits}}}" if alone and not value.prefix else digits
        else:
            filled += _as_text(plain_text([value]))
    return filled


def number_latex(number: Number) -> str:
    digits, power = spell(number)
    digits = {"NA": r"\text{NA}"}.get(digits, digits).replace(",", "{,}").replace("∞", r"\infty ")
    body = digits + (power and rf" \times 10^{{{power}}}")
    relation = number.prefix.strip() in ("<", ">", "=")
    prefix = number.prefix if relation else _as_text(number.prefix)
    return prefix + body.replace(MINUS, "-") + _as_text(number.suffix)


def _as_text(text: str) -> str:
    """Signs that LaTeX reserves go between the \\text groups, where every typesetter knows their escapes."""
    parts = re.split(r"([\\^~{}$%&#_])", re.sub(r"\s+", " ", text))
    return "".join(_IN_TEXT.get(part) or rf"\text{{{part}}}" for part in parts if part)
