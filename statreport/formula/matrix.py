"""Has patsy build the design matrix, one tile at a time.

patsy fills a row-major array column by column. On tiles that fit the processor's cache that is quick,
and no more than one tile is held beside the finished column-major matrix.
"""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd
import patsy

from statreport.formula.coding import CodedTerm, Coding

_TILE_COLUMNS = 31
_TILE_CELLS = 150_000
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
    for tile in _tiles(coding):
        info = _design_info(tile, coding)
        width = len(info.column_name_indexes)
        height = max(_TILE_CELLS // width, 1000)
        for start in range(0, count, height):
            part = slice(start, start + height)
            data = arrays, part if rows is None else rows[part]
            (x[part, column : column + width],) = patsy.build_design_matrices([info], data, _KEEP_ALL)
        column += width
    return x


class _Strip(NamedTuple):
    """Some of a term's columns: those that come from `part` of one factor's contrast."""

    term: CodedTerm
    width: int
    factor: str | None = None
    part: slice = slice(None)


def _strips(term: CodedTerm, coding: Coding) -> Iterator[_Strip]:
    if term.width > _TILE_COLUMNS:
        # The variable that varies slowest, so that each strip's columns are next to each other.
        widths = {variable: len(coding.suffixes(variable, term.in_full)) for variable in term.variables}
        slowest, count = [(variable, width) for variable, width in widths.items() if width > 1][-1]
        if slowest in coding.factors:
            each = term.width // count
            step = max(1, _TILE_COLUMNS // each)
            for start in range(0, count, step):
                yield _Strip(term, each * min(step, count - start), slowest, slice(start, start + step))
            return
    yield _Strip(term, term.width)


def _tiles(coding: Coding) -> Iterator[list[_Strip]]:
    tile: list[_Strip] = []
    width = 0
    for strip in (strip for term in coding.terms for strip in _strips(term, coding)):
        if tile and width + strip.width > _TILE_COLUMNS:
            yield tile
            tile, width = [], 0
        tile.append(strip)
        width += strip.width
    if tile:
        yield tile


def _design_info(tile: list[_Strip], coding: Coding) -> patsy.DesignInfo:
    codings: OrderedDict[patsy.Term, list[patsy.SubtermInfo]] = OrderedDict()
    infos: dict[_Input, patsy.FactorInfo] = {}

    def numeric(variables: Sequence[str]) -> _Input:
        made = _Input(tuple(variables), sum(len(coding.numeric[variable]) for variable in variables))
        infos[made] = patsy.FactorInfo(made, "numerical", None, num_columns=made.width)
        return made

    def is_plain(strip: _Strip) -> bool:
        return len(strip.term.variables) == 1 and strip.term.variables[0] in coding.numeric

    for plain, run in groupby(tile, is_plain):
        if plain:
            block = numeric([strip.term.variables[0] for strip in run])
            codings[patsy.Term([block])] = [patsy.SubtermInfo([block], {}, block.width)]
            continue
        for strip in run:
            inputs, contrasts = [], {}
            for variable in strip.term.variables:
                if variable in coding.numeric:
                    inputs.append(numeric([variable]))
                    continue
                codes = range(len(coding.factors[variable].levels))
                made = _Input((variable,), levels=_code_type(len(codes)))
                infos[made] = patsy.FactorInfo(made, "categorical", None, categories=codes)
                contrasts[made] = _contrast(variable, strip, coding)
                inputs.append(made)
            codings[patsy.Term(inputs)] = [patsy.SubtermInfo(inputs, contrasts, strip.width)]
    # patsy wants distinct names, which R's need not be.
    return patsy.DesignInfo([str(i) for i in range(sum(strip.width for strip in tile))], infos, codings)


@lru_cache(maxsize=64)
def _code_type(levels: int) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.RangeIndex(levels))


def _contrast(variable: str, strip: _Strip, coding: Coding) -> patsy.ContrastMatrix:
    factor, in_full = coding.factors[variable], strip.term.in_full
    part = strip.part if variable == strip.factor else slice(None)
    suffixes = coding.suffixes(variable, in_full)[part]
    if variable in in_full:
        return patsy.ContrastMatrix(np.eye(len(factor.levels), len(suffixes), -(part.start or 0)), suffixes)
    return patsy.ContrastMatrix(np.asfortranarray(factor.contrast[:, part]), suffixes)
