"""The parts that R's printed lm and glm share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from statreport.formula.deparse import deparse, deparse_name
from statreport.formula.parser import parse_formula
from statreport.formula.syntax import names_in
from statreport.models.sandwich import HC_TYPES, is_classical
from statreport.rbase.coefmat import Column, Role, coefmat_lines
from statreport.rbase.formats import format_numbers
from statreport.rbase.matrix_text import vector_lines

if TYPE_CHECKING:
    from statreport.formula.design import Design
    from statreport.models.regression import Regression

DIGITS = 4

_PIECE = re.compile(r"""(?:`(?:\\.|[^`])*`|"(?:\\.|[^"])*"|.)*?(?: (?:[-+*<>&|]|[<>=!]=|%in%) |, |$)""")


def formula_text(design: Design) -> str:
    """As R prints a fit's formula, with a dot written out."""
    terms = design.spec.terms
    in_response = {name.name for name in names_in(terms.formula.response)}
    others = [deparse_name(name) for name in map(str, design.data.columns) if name not in in_response]
    return without_dots(deparse(terms.formula), " + ".join(others))


def without_dots(formula: str, terms: str) -> str:
    """The formula with `terms` for each dot, in brackets unless they open a sum."""
    dots = [name.span.start for name in names_in(parse_formula(formula).right) if name.name == "."]
    for dot in sorted(dots, reverse=True):
        before, after = formula[:dot], formula[dot + 1 :]
        opens_sum = before.rstrip().endswith(("~", "(")) and after.lstrip()[:1] in ("", "+", ")")
        formula = before + (terms if opens_sum or terms.isidentifier() else f"({terms})") + after
    return formula


def right_side(design: Design) -> str:
    terms = design.spec.terms
    parts = [*map(terms.source, design.term_variables), *terms.offsets]
    return (" + ".join(parts) or "1") + ("" if design.intercept else " - 1")


def wrapped(source: str) -> list[str]:
    """R's deparser starts a new line at the first operator or comma past 60 bytes."""
    lines = [""]
    for piece in filter(None, _PIECE.findall(source)):
        if len(lines[-1].encode()) > 60:
            lines.append("")
        lines[-1] += piece
    return [lines[0], *(f"    {line}" for line in lines[1:])]


def call_text(function: str, design: Design, *arguments: str) -> str:
    formula = f"formula = {deparse(design.spec.terms.formula)}"
    return "\n".join(wrapped(f"{function}({', '.join([formula, *arguments])})"))


def coefficient_lines(fit: Regression, vcov: Any) -> list[str]:
    if not fit.design.columns:
        return ["No Coefficients"]
    letter = "z" if fit.test_df(vcov) == float("inf") else "t"
    heads: list[tuple[str, Role]] = [
        ("Estimate", "estimate"),
        ("Std. Error", "estimate"),
        (f"{letter} value", "statistic"),
        (f"Pr(>|{letter}|)", "p_value"),
    ]
    columns = [
        Column(name, role, _or_na(fit, values.tolist()))
        for (name, role), values in zip(heads, fit.tests(vcov), strict=True)
    ]
    lost = len(fit.beta) - fit.rank
    title = f"Coefficients: ({lost} not defined because of singularities)" if lost else "Coefficients:"
    return [title, *coefmat_lines(fit.design.columns, columns, digits=DIGITS), *_errors_note(vcov)]


def _errors_note(vcov: Any) -> list[str]:
    if is_classical(vcov):
        return []
    if not isinstance(vcov, str):
        return ["Standard errors: clustered"]
    return [f"Standard errors: {vcov if vcov in HC_TYPES else 'clustered by ' + vcov.strip()[1:].strip()}"]


def estimate_lines(fit: Regression) -> list[str]:
    cells = format_numbers(_or_na(fit, fit.beta.tolist()), DIGITS)
    return ["Coefficients:", *vector_lines(fit.design.columns, cells, gap=2)]


def _or_na(fit: Regression, values: list[float]) -> list[float | None]:
    return [value if known else None for value, known in zip(values, fit.estimable.tolist(), strict=True)]


def dropped_lines(design: Design) -> list[str]:
    plural = "" if design.dropped == 1 else "s"
    return [f"  ({design.dropped} observation{plural} deleted due to missingness)"] if design.dropped else []
