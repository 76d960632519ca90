"""Text and coded values to factors, with levels in R's order or the file's own."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from statreport.data.cells import CellError, distinct, quoted, tidy, type_advice
from statreport.data.numbers import FEW
from statreport.rbase.collation import sort_levels
from statreport.rbase.number_text import number_text

_MANY = 10_000
"""Beyond this many levels no model can use a factor, and collating them would be most of the reading."""


def text_factor(text: pa.ChunkedArray, *, verbatim: bool = False) -> pd.Series:
    cells, codes = distinct(text)
    if not verbatim:
        cells = [tidy(cell) for cell in cells]
    levels = list(dict.fromkeys(cells))
    if all(re.fullmatch("[0-9]{1,100}", level) for level in levels):
        levels.sort(key=int)
    else:
        levels = sorted(levels) if verbatim or len(levels) > _MANY else sort_levels(levels)
    return recoded(codes, cells, levels)


def recoded(
    codes: np.ndarray, cells: Sequence[str], levels: Sequence[str], ordered: bool = False
) -> pd.Series:
    """The factor whose rows are `cells[codes]`, and missing where that is not among the levels."""
    categories = pd.Index(levels, dtype="str")
    places = np.append(categories.get_indexer(pd.Index(cells, dtype="str")), -1)
    return pd.Series(pd.Categorical.from_codes(places[codes], categories, ordered))


def level_name(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else number_text(value)
    return tidy(str(value)).removesuffix(" 00:00:00")


def value_factor(values: pd.Series, labels: Mapping[float | str, str] | None = None) -> pd.Series:
    """Levels in the order of the values, as R's factor and haven's as_factor give them."""
    codes, found = pd.factorize(values, sort=True)
    cells = [tidy((labels or {}).get(value, "")) or level_name(value) for value in found]
    return recoded(codes, cells, list(dict.fromkeys(cells)))


def labelled(values: pd.Series, labels: Mapping[float | str, str], name: str) -> pd.Series:
    """A factor if every value has a label. With only some labelled, as a scale's ends are, still numbers."""
    has_label = values.isin(list(labels))
    rest = values[~has_label].dropna()
    if rest.empty or not pd.api.types.is_numeric_dtype(values):
        return value_factor(values, labels)
    step = max(1.0, (rest.max() - rest.min()) / 10)
    apart = has_label & (values != 0) & ((values < rest.min() - step) | (values > rest.max() + step))
    if (apart := apart | (has_label & (values < 0) & (rest.min() >= 0))).any():
        position = int(apart.to_numpy().argmax())
        code = level_name(values.iloc[position])
        raise CellError(
            position,
            f"the code {code}, labelled {quoted(labels[values.iloc[position]])}, stands among plain numbers. "
            f'If it means a missing value, set na = ["{code}"] under [data]; '
            f"if it is a true value, {type_advice(name, 'number')}",
        )
    return values


def folded(level: str) -> str:
    return unicodedata.normalize("NFKC", level).casefold().rstrip(".")


def check_spellings(factor: pd.Series, name: str) -> None:
    """Refuse levels such as "male" and "Male", which would split one group in two."""
    levels = factor.cat.categories
    if len(levels) > max(FEW, len(factor) / 2):
        return
    codes = factor.cat.codes.to_numpy()
    seen: dict[str, int] = {}
    for code, level in enumerate(levels):
        if (earlier := seen.setdefault(folded(level), code)) != code:
            rare, common = sorted((earlier, code), key=lambda index: int((codes == index).sum()))
            raise CellError(
                int((codes == rare).argmax()),
                f"{quoted(levels[rare])} differs from {quoted(levels[common])} only in letter case, width or a "
                f"full stop. Spell them alike, or if they are different levels, {type_advice(name, 'factor')}",
            )
