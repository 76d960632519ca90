"""The smallest and largest models that stepwise selection may reach."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from statreport.errors import InputError
from statreport.formula.design import Design, build_design
from statreport.formula.parser import parse_formula
from statreport.formula.terms import Term, Terms, columns_read, expand
from statreport.models.regression import Regression
from statreport.models.regression_text import right_side, without_dots


def read_scope(design: Design, scope: Any) -> tuple[list[Term], list[Term], Design]:
    """The terms that must stay, those that may enter, and a design that has the variables of both."""
    if scope is None:
        return [], list(design.term_variables), design
    limits = {"upper": scope} if isinstance(scope, str | Regression) else scope
    if not isinstance(limits, Mapping) or not limits.keys() <= {"lower", "upper"}:
        raise InputError('scope: give a formula such as "~ a + b", or {"lower": "~ a", "upper": "~ a * b"}.')
    try:
        lower, upper = (_terms(design, limits.get(key, "~ 1")) for key in ("lower", "upper"))
        present = set(map(frozenset, design.term_variables))
        if missing := [term for term in lower.terms if frozenset(term) not in present]:
            raise InputError(f"the lower model has {':'.join(missing[0])}, which the starting model lacks.")
        outside = present - set(map(frozenset, upper.terms))
        if outside and "upper" in limits:
            raise InputError(
                f"the upper model lacks {':'.join(min(map(sorted, outside)))}, which the starting model has."
            )
        return list(lower.terms), list(upper.terms), _widened(design, upper)
    except InputError as error:
        raise error.at("scope") from None


def _terms(design: Design, limit: str | Regression) -> Terms:
    """As in R's `update`, a dot is the starting model. A fit stands for its formula."""
    text = f"~ {right_side(limit.design)}" if isinstance(limit, Regression) else limit
    text = without_dots(text, right_side(design))
    terms = expand(replace(parse_formula(text), response=None), ())
    columns_read(terms.variables.values(), list(map(str, design.data.columns)))
    return terms


def _widened(design: Design, upper: Terms) -> Design:
    """One with the upper model's variables too. Their main effects do: any term can be built from those."""
    own = design.spec.terms
    used = {variable for term in design.term_variables for variable in term}
    new = dict.fromkeys(variable for term in upper.terms for variable in term if variable not in used)
    if not new:
        return design
    added = " + ".join(upper.source((variable,)) for variable in new)
    wider = build_design(
        f"{own.source((str(own.response),))} ~ {right_side(design)} + {added}",
        design.data,
        subset=design.rows,
    )
    if wider.dropped:
        row = np.setdiff1d(design.rows, wider.rows)[0] + 1
        raise InputError(
            f"a variable to add is missing in row {row:,}, which the starting model uses. "
            "Leave out such rows first, so that every model is fitted to the same ones."
        )
    offset = {key: getattr(design.spec, key) for key in ("offset_source", "offset_node", "array_offset")}
    spec = replace(wider.spec, data_columns=wider.spec.data_columns | design.spec.data_columns, **offset)
    return replace(design, spec=spec, x=wider.x, held=wider.held, formula=wider.formula)
