"""LaTeX to MathML, refusing whatever the converter would drop or print as it stands."""

from __future__ import annotations

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert

from statreport.errors import InputError

MAX_LENGTH = 5000
MAX_NESTING = 12

_MATRICES = {f"{kind}matrix{star}" for kind in ("", "p", "b", "B", "v", "V") for star in ("", "*")}
_ENVIRONMENTS = {*_MATRICES, "smallmatrix", "array", "cases", "split", "align*"}
# The paper numbers its own equations, and `align` would add a second number.
_SAME_AS = {"aligned": "align*", "align": "align*", "dcases": "cases"}
_SAME_AS |= dict.fromkeys(("gathered", "gather", "gather*"), "matrix")

_TEXT = re.compile(r"(\\(?:text(?:rm|it|bf|tt|sf|normal)?|mbox))\s*\{((?:[^{}\\]|\\.|\{[^{}]*\})*)\}", re.S)
_IN_TEXT = re.compile(r"\\(text(?:backslash|asciitilde|asciicircum)\b ?|[A-Za-z]+|.)|[{}~$]", re.S)
_TEXT_SYMBOLS = {"textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^", ",": "\u2009"}
_TEXT_SYMBOLS |= {character: character for character in "%&_$#{} "}
_OPERATOR_NAME = re.compile(r"\\operatorname(\*?)\s*\{((?:[^{}\\]|\\[,;: ])*)\}")
_NAMES_IT_LACKS = re.compile(r"\\(arg|sech|csch)(?![A-Za-z])")
_TOKEN = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}|\\[A-Za-z]+|\\.|[{}%&]", re.S)
_DEFINITIONS = {r"\def", r"\newcommand", r"\renewcommand", r"\newenvironment", r"\DeclareMathOperator"}
_ARGUMENTS = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2)
_ARGUMENTS |= {"msubsup": 3, "munderover": 3}
# The converter's stand-ins for \sim, \cdot and \ast.
_SIGNS = {("mi", "~"): "∼", ("mo", "·"): "⋅", ("mo", "*"): "∗"}
_HELD = "\ue000"


def bad_formula(latex: str, fault: str) -> InputError:
    shown = " ".join(latex.split())
    return InputError(f"the formula ${shown[:200]}{'...' * (len(shown) > 200)}$ {fault}")


def to_mathml(latex: str, display: bool) -> Element:
    """A `math` element with no namespace."""
    if len(latex) > MAX_LENGTH:
        raise bad_formula(latex, f"is longer than {MAX_LENGTH:,} characters. Split it.")
    # The converter neither unescapes text for LaTeX nor escapes it for XML, so text is held back from it.
    held: list[str] = []

    def hold(command: str, text: str) -> str:
        held.append(text)
        return f"{command}{{{_HELD}{len(held) - 1}}}"

    def hold_name(match: re.Match[str]) -> str:
        name = hold(r"\text", re.sub(r"\\.", "\u2009", match[2]))
        return rf"\mathop{{{name}}}\limits" if match[1] and display else rf"\mathop{{{name}}}"

    source = _TEXT.sub(lambda match: hold(match[1], _plain(match[2], latex)), latex)
    source = re.sub(r"\\arg\s*(?:\\[,!]\s*)?\\(min|max)(?![A-Za-z])", r"\\operatorname*{arg\\,\1}", source)
    source = _NAMES_IT_LACKS.sub(r"\\operatorname{\1}", source)
    source = _OPERATOR_NAME.sub(hold_name, source)
    source = re.sub(r"\\(?:label\s*\{[^{}]*\}|(?:nonumber|notag)\b|(?:begin|end)\{equation\*?\})", "", source)
    source = _checked(source, latex).replace("||", r"\Vert ")
    # Without the space, the converter leaves a single letter in italics.
    source = re.sub(r"\\mathrm\s*(?:\{([A-Za-z])\}|([A-Za-z]))", r"\\mathrm {\1\2}", source)
    try:
        math = ElementTree.fromstring(
            convert(source.strip() or "{}", display="block" if display else "inline")
        )
    except Exception as error:
        raise bad_formula(latex, "is not valid LaTeX. Check its arguments, scripts and brackets.") from error
    for element in math.iter():
        element.tag = element.tag.rpartition("}")[2]
        text = element.text or ""
        if (element.tag, text) in _SIGNS:
            element.tag, element.text = "mo", _SIGNS[element.tag, text]
        if len(element) < _ARGUMENTS.get(element.tag, 0):
            raise bad_formula(latex, "has a command that lacks an argument.")
        if command := re.search(r"\\[A-Za-z]+", " ".join((text, *element.attrib.values()))):
            raise bad_formula(latex, f"has the unknown command {command[0]}. Use standard LaTeX or amsmath.")
        if number := re.fullmatch(rf"{_HELD}(\d+)", text):
            element.text = held[int(number[1])].replace(" ", "\u00a0") if held else text
    for operator in [element for element in math.iter("mo") if len(element)]:
        # \mathop wraps a whole formula in an element that may hold only text.
        if all(inner.tag in ("mo", "mrow", "mi", "mtext", "mspace") for inner in operator.iter()):
            operator.text = "".join(operator.itertext())
            del operator[:]
        else:
            operator.tag = "mrow"
    return math


def _plain(text: str, latex: str) -> str:
    def replace(match: re.Match[str]) -> str:
        if match[0] in "{}~":
            return " " * (match[0] == "~")
        symbol = _TEXT_SYMBOLS.get((match[1] or "").rstrip(" ") or match[1])
        if symbol is None:
            raise bad_formula(latex, rf"has {match[0]} inside \text. Close the \text before it.")
        return symbol

    return _IN_TEXT.sub(replace, text)


def _checked(source: str, latex: str) -> str:
    """The source with its environments renamed for the converter, once its groups are known to match."""
    opened: list[str] = []

    def check(match: re.Match[str]) -> str:
        token, edge, name = match[0], match[1], _SAME_AS.get(match[2], match[2] or "")
        if token == "%":
            raise bad_formula(latex, r"has a %, which would hide the rest of it. Write \%.")
        if token == "&" and not any(opened):
            raise bad_formula(latex, r"has an & outside a matrix or `aligned`. Write \&.")
        if token in _DEFINITIONS or token == r"\tag":
            raise bad_formula(latex, f"uses {token}, which is not supported.")
        if edge and name not in _ENVIRONMENTS:
            raise bad_formula(latex, f"has the unknown environment {name}. Use aligned, cases or a matrix.")
        if edge == "begin" or token == "{":
            opened.append(name)
        elif (edge or token == "}") and (not opened or opened.pop() != name):
            raise bad_formula(latex, f"has a {token} that closes nothing.")
        if len(opened) > MAX_NESTING:
            raise bad_formula(latex, f"nests more than {MAX_NESTING} groups.")
        return rf"\{edge}{{{name}}}" if edge else token

    source = _TOKEN.sub(check, source)
    if opened:
        raise bad_formula(latex, "has a brace or an environment that is never closed.")
    return source
