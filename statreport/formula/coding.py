"""R's rule for turning terms into columns: which factors get contrasts, and what each column is called."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from statreport.formula import limits
from statreport.formula.syntax import Span
from statreport.formula.terms import Term, Terms

ColumnParts = tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class FactorCoding:
    levels: tuple[str, ...]
    contrast: np.ndarray  # a row for each level, a column for each suffix
    suffixes: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class CodedTerm:
    variables: Term
    in_full: frozenset[str]  # the factors that get one column a level, not contrasts
    width: int


@dataclass(frozen=True, eq=False)
class Coding:
    intercept: bool
    terms: tuple[CodedTerm, ...]
    factors: dict[str, FactorCoding]
    numeric: dict[str, tuple[str, ...]]  # the suffixes of each numeric variable's columns

    @property
    def width(self) -> int:
        return self.intercept + sum(term.width for term in self.terms)

    def places(self) -> Iterator[tuple[CodedTerm, slice]]:
        """Each term, with its columns in the matrix."""
        start = int(self.intercept)
        for term in self.terms:
            yield term, slice(start, start + term.width)
            start += term.width

    def suffixes(self, variable: str, in_full: frozenset[str]) -> tuple[str, ...]:
        if variable in self.numeric:
            return self.numeric[variable]
        factor = self.factors[variable]
        return factor.levels if variable in in_full else factor.suffixes

    def column_parts(self) -> tuple[ColumnParts, ...]:
        """Each column's variables, with their levels or suffixes. The first variable varies fastest."""
        columns: list[ColumnParts] = [()] if self.intercept else []
        for term in self.terms:
            choices = [
                [(v, suffix) for suffix in self.suffixes(v, term.in_full)] for v in term.variables[::-1]
            ]
            columns += [parts[::-1] for parts in product(*choices)]
        return tuple(columns)


def code_terms(terms: Terms, factors: dict[str, FactorCoding], numeric: dict[str, tuple[str, ...]]) -> Coding:
    coded = []
    earlier: set[Term] = {()}
    holding: dict[str, list[Term]] = defaultdict(list)
    needs_constant = not terms.intercept
    coding = Coding(terms.intercept, (), factors, numeric)
    for term in terms.terms:
        if term == (terms.response,):
            earlier.add(term)  # It gets no column, but counts in the coding of later terms.
            continue
        own = [variable for variable in term if variable in factors]
        # A factor gets contrasts if the rest of its term lies within an earlier term.
        in_full = [v for v in own if not _within(tuple(o for o in term if o != v), earlier, holding)]
        if needs_constant and own:
            in_full.append(own[0])
            needs_constant = False
        full = frozenset(in_full)
        coded.append(CodedTerm(term, full, math.prod([len(coding.suffixes(v, full)) for v in term])))
        if factors:
            earlier.add(term)
            for variable in term:
                holding[variable].append(term)
    return replace(coding, terms=tuple(coded))


def _within(rest: Term, earlier: set[Term], holding: dict[str, list[Term]]) -> bool:
    if rest in earlier:
        return True
    wanted = set(rest)
    return any(wanted.issubset(term) for term in min((holding[variable] for variable in rest), key=len))


def check_size(rows: int, columns: int, span: Span) -> None:
    if columns > limits.COLUMNS or rows * columns > limits.CELLS:
        raise span.error(
            f"the design would have {rows:,} rows and {columns:,} columns; the limits are "
            f"{limits.COLUMNS:,} columns and {limits.CELLS:,} cells",
            "Use fewer terms, or factors with fewer levels.",
        )
