"""Inlines as LaTeX that needs no package, in which a user's text stays text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from latex2mathml import commands
from latex2mathml.symbols_parser import convert_symbol

from statreport.paper.document import Footnote, Inline, LineBreak, Link, Math, Number, Styled
from statreport.paper.numbers import spell
from statreport.render.mathml import bad_formula, to_mathml

_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma"
_GREEK += " tau upsilon varphi chi psi omega"
_CAPITALS = "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P - Sigma T Upsilon Phi X Psi Omega"
_OPERATORS = "leq geq neq approx pm times cdot infty to leftarrow sim ell partial surd sum in mu Omega Delta"

_SIGNS = {sign: "\\" + sign for sign in "&%$#_{}"}
_SIGNS |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "−": "$-$"}
# In LaTeX's default encoding these print as other signs, or fuse with their neighbours.
_SIGNS |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
_SIGNS |= {"`": r"\textasciigrave{}", "'": r"\textquotesingle{}", "′": "$'$"}
# After a line's end, a bracket or a star would be taken for its argument.
_SIGNS |= {"[": "{[}", "]": "{]}", "*": "{*}", "\xa0": "~", "\u2009": r"\,", "\u202f": r"\,"}
_SIGNS |= {"–": r"\textendash{}", "—": r"\textemdash{}", "\u200b": r"\hspace{0pt}", "\u2060": ""}
_SIGNS |= {
    sign: rf"\textsuperscript{{{n}}}" for sign, n in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", [*"0123456789+", "$-$"], strict=True)
}
_SIGNS |= {sign: rf"\textsubscript{{{n}}}" for n, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_SIGNS |= {sign: rf"{{\fontencoding{{T1}}\selectfont {sign}}}" for sign in "ĄąĘęĮįŲųÐðÞþĐđŊŋ«»‹›„‚"}
_SIGNS |= {
    sign: rf"$\{name}$" for sign, name in zip("≤≥≠≈±×·∞→←∼ℓ∂√∑∈\xb5\u2126∆", _OPERATORS.split(), strict=True)
}
for _first, _names in (("α", _GREEK), ("Α", _CAPITALS)):
    for _place, _name in enumerate(_names.split()):
        _SIGNS[chr(ord(_first) + _place)] = rf"$\{_name}$" if len(_name) > 1 else _name
_ESCAPES = str.maketrans(_SIGNS)

_COMMANDS = {
    "emphasis": "emph",
    "strong": "textbf",
    "code": "texttt",
    "superscript": "textsuperscript",
    "subscript": "textsubscript",
}
_BEYOND_PDFLATEX = re.compile(
    "[^\x00-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017eȘșȚț‘’“”†‡•…‰€™]"
)


def escaped(text: str) -> str:
    text = re.sub(r"[\x00-\x20\x7f-\x9f]+", " ", unicodedata.normalize("NFC", text))
    return re.sub(r"-(?=-)", "-{}", text.translate(_ESCAPES))


def needs_unicode_engine(source: str) -> bool:
    return bool(_BEYOND_PDFLATEX.search(re.sub("[‹›„‚]", "", source)))


def latex(content: Iterable[Inline]) -> str:
    return "".join(map(_inline, content))


def _inline(inline: Inline) -> str:
    match inline:
        case str():
            return escaped(inline)
        case Number():
            digits, power = spell(inline)
            raised = power and rf"${{\times}}10^{{{power.replace('−', '-')}}}$"
            return escaped(inline.prefix.replace(" ", "\xa0") + digits) + raised + escaped(inline.suffix)
        case Styled():
            return rf"\{_COMMANDS[inline.style]}{{{latex(inline.content)}}}"
        case Math():
            return f"${_checked(inline.latex)}$"
        case Link():
            return latex(inline.content)
        case Footnote():
            # LaTeX loses a footnote inside a table.
            return f" ({latex(inline.content)})"
        case LineBreak():
            return " "


@cache
def _checked(maths: str) -> str:
    """Maths goes to LaTeX as it is, so it may hold no command that reads or writes a file."""
    to_mathml(maths, False)
    known = {value for value in vars(commands).values() if isinstance(value, str)} | {
        r"\arg",
        r"\textbackslash",
    }
    known |= {name for group in vars(commands).values() if isinstance(group, tuple | dict) for name in group}
    for command in re.findall(r"\^\^|\\[A-Za-z]+|\\.|\$", maths):
        harmless = command in known or convert_symbol(command) or command[1:] in (*",;:! \\{}%&#_$|",)
        if not harmless or command in (r"\verb", r"\href", r"\def"):
            raise bad_formula(maths, f"uses {command}, which cannot go into a LaTeX table.")
    for name in re.findall(r"\\(?:begin|end)\s*\{([^{}]*)\}", maths):
        if not re.fullmatch(r"[a-zBV]*matrix|array|cases|aligned", name):
            raise bad_formula(maths, f"uses {name}, which cannot go into a LaTeX table.")
    # \mbox needs no amsmath.
    return re.sub(r"\\text\b", r"\\mbox", " ".join(maths.split()))
