"""Has patsy build the design matrix, one tile at a time.

patsy fills a row-major array column by column. On tiles that fit the processor's cache that is quick,
and no more than one tile is held beside the finished column-major matrix.
"""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import patsy

from statreport.formula.coding import CodedTerm, Coding

_TILE_COLUMNS = 31
_TILE_CELLS = 100_000
# Incomplete rows are already dealt with.
_KEEP_ALL = patsy.NAAction(on_NA="raise", NA_types=[])

Arrays = Mapping[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class _Input:
    """What patsy calls a factor: a factor's codes, or numeric columns side by side, ready evaluated."""

    variables: tuple[str, ...]
    width: int = 0
    levels: pd.CategoricalDtype | None = None
    origin = None

    def name(self) -> str:
        return f"input {id(self)}"

    def eval(self, state: None, data: tuple[Arrays, slice | np.ndarray]) -> np.ndarray | pd.Categorical:
        arrays, rows = data
        if self.levels is not None:
            return pd.Categorical.from_codes(
                arrays[self.variables[0]][rows], dtype=self.levels, validate=False
            )
        return np.vstack([arrays[variable][rows].T for variable in self.variables], dtype=float).T


def build_matrix(coding: Coding, arrays: Arrays, count: int, rows: np.ndarray | None = None) -> np.ndarray:
    """The matrix of `count` rows: those at the given positions in the arrays, or else all of them."""
    x = np.empty((count, coding.width), order="F")
    column = int(coding.intercept)
    x[:, :column] = 1
    for terms in _tiles(coding.terms):
        info = _design_info(terms, coding)
        width = len(info.column_name_indexes)
        height = max(_TILE_CELLS // width, 1000)
        for start in range(0, count, height):
            part = slice(start, start + height)
            data = arrays, part if rows is None else rows[part]
            (x[part, column : column + width],) = patsy.build_design_matrices([info], data, _KEEP_ALL)
        column += width
    return x


def _tiles(terms: Sequence[CodedTerm]) -> Iterator[Sequence[CodedTerm]]:
    start = width = 0
    for i, term in enumerate(terms):
        if width and width + term.width > _TILE_COLUMNS:
            yield terms[start:i]
            start, width = i, 0
        width += term.width
    if width:
        yield terms[start:]


def _design_info(terms: Sequence[CodedTerm], coding: Coding) -> patsy.DesignInfo:
    codings: OrderedDict[patsy.Term, list[patsy.SubtermInfo]] = OrderedDict()
    infos: dict[_Input, patsy.FactorInfo] = {}

    def numeric(variables: Sequence[str]) -> _Input:
        made = _Input(tuple(variables), sum(len(coding.numeric[variable]) for variable in variables))
        infos[made] = patsy.FactorInfo(made, "numerical", None, num_columns=made.width)
        return made

    run: list[str] = []

    def end_run() -> None:
        if run:
            block = numeric(run)
            codings[patsy.Term([block])] = [patsy.SubtermInfo([block], {}, block.width)]
            run.clear()

    for term in terms:
        if len(term.variables) == 1 and term.variables[0] in coding.numeric:
            run.append(term.variables[0])
            continue
        end_run()
        inputs, contrasts = [], {}
        for variable in term.variables:
            if variable in coding.numeric:
                inputs.append(numeric([variable]))
                continue
            factor = coding.factors[variable]
            codes = range(len(factor.levels))
            made = _Input((variable,), levels=pd.CategoricalDtype(pd.RangeIndex(codes)))
            infos[made] = patsy.FactorInfo(made, "categorical", None, categories=codes)
            matrix = np.eye(len(codes)) if variable in term.in_full else factor.contrast
            contrasts[made] = patsy.ContrastMatrix(matrix, coding.suffixes(variable, term.in_full))
            inputs.append(made)
        codings[patsy.Term(inputs)] = [patsy.SubtermInfo(inputs, contrasts, term.width)]
    end_run()
    # patsy wants distinct names, which R's need not be.
    return patsy.DesignInfo([str(i) for i in range(sum(term.width for term in terms))], infos, codings)
