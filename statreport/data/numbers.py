"""Numbers as people type them, to the nearest double."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from statreport.data.cells import CellError, first, matches, present, quoted, type_advice

FEW = 20
"""A column with no more different values than this could well be a factor."""
CODE = r"^0\d|^\d{16,}$"
"""Digits that would not survive as a number."""

_OTHER = {".": ",", ",": "."}
_SIGN = r"[-+]?"
_UNIT = r"[$€£¥₹%]"
_EITHER_WAY = rf"^{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}$"
_DIGITS = r"[.,]?\d[\d.,]*"
_SIGNED = rf"^[-+('$€£¥₹ ]*{_DIGITS}[-)$€£¥₹% ]*$"
_WITH_WORD = (
    rf"^(?:[A-Z]{{1,2}}\$|[A-Z]{{3}} |Rs\.?|kr\.?|ca?\.)?[-+('$€£¥₹<>=~≈≤≥ ]*{_DIGITS}"
    rf"(?: ?(?:±|\+/-) ?{_DIGITS})?(?: ?\D{{0,8}}| [^\d ]{{1,16}}[23]?)$"
)
_IN_ACCOUNTS = rf"^({_UNIT}?) ?(?:\((.*\d.*)\)|(.*\d.*)-)$"
"""A negative as accountants write it: (1.2) or 1.2-."""


def _pattern(mark: str) -> str:
    groups = (
        rf"[1-9]\d{{0,2}}(?:[{_OTHER[mark]}]\d{{2,3}})*[{_OTHER[mark]}]\d{{3}}|\d{{1,3}}(?:[ '’]\d{{3}})+"
    )
    digits = rf"(?:(?:\d+|{groups})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    return rf"^{_SIGN}(?:{digits}|(?i:inf|infinity))$"


_NUMBER = {mark: _pattern(mark) for mark in _OTHER}
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()))
_DECORATION = re.compile(_UNIT)


def is_number(cell: str) -> bool:
    return bool(_ANY_NUMBER.match(_DECORATION.sub("", cell).strip().replace("−", "-").replace("\xa0", " ")))


def shown_marks(columns: Iterable[pa.ChunkedArray]) -> frozenset[str]:
    """The decimal marks that some number can only be read with, as 0.5 or 1.234,5 can."""
    heads = [chunk for column in columns for chunk in column[:1000].chunks]
    text = pc.utf8_trim_whitespace(pa.chunked_array(heads, pa.string()))
    return frozenset(mark for mark in _OTHER if _shows(text, mark))


def _shows(text: pa.ChunkedArray, mark: str) -> bool:
    # The full patterns are slow, so they meet only the cells that could tell, and a few of those first.
    other = _OTHER[mark]
    telling = text.filter(matches(text, rf"[{mark}]|[{other}].*[{other}]"))
    return any(
        (matches(part, _NUMBER[mark]) & ~matches(part, _NUMBER[other])).any()
        for part in (telling[:100], telling)
    )


def plain_numbers(text: pa.ChunkedArray, mark: str = ".") -> np.ndarray | None:
    """The column's values if every cell is digits with at most this decimal mark and an exponent."""
    if mark == ",":
        if pc.any(pc.match_substring(text, ".")).as_py():
            return None
        text = pc.replace_substring(text, ",", ".")
    try:
        # A failing cast does not stop at the first failure, so a column of words is tried on its top only.
        text[:50].cast(pa.float64())
        return text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def read_numbers(
    typed: pa.ChunkedArray, name: str, *, mark: str | None, usual: str | None, required: bool
) -> tuple[np.ndarray, str | None] | None:
    """The values and a remark on their spelling, or None for a column that is not one of numbers.

    `mark` is the decimal mark that the user gave, and `usual` the one that the rest of the file suggests.
    """
    expected = mark or usual
    if expected and (values := plain_numbers(typed, expected)) is not None:
        comma = expected == "," and pc.any(pc.match_substring(typed, ",")).as_py()
        return values, "decimal comma" if comma else None
    if not required and not matches(pa.chunked_array([pc.unique(typed)]), r"\pN").any():
        return None
    text, unit = _undecorated(typed, required)
    filled = present(text)
    fits = {option: matches(text, _NUMBER[option]) for option in _OTHER}
    numeric = fits["."] | fits[","]
    if (strays := filled & ~numeric).any():
        if required or _are_amounts(text, numeric, filled):
            raise _stray(typed, name, strays, matches(text, _WITH_WORD))
        return None
    mark = mark or _column_mark(typed, text, fits, usual)
    if (misfits := filled & ~fits[mark]).any():
        position, cell = first(typed, misfits)
        raise CellError(
            position, f'found {cell}, but the decimal mark in this column is "{mark}". Correct the cell'
        )
    bare = pc.replace_substring_regex(text, f"[{_OTHER[mark]} '’]", "")
    values = pc.replace_substring(bare, ",", ".").cast(pa.float64()).to_numpy()
    if unit:
        return values, f"{unit} dropped from {quoted(name)}"
    if mark == "," and matches(text, ",").any():
        return values, "decimal comma"
    return values, None if bare.equals(text) else "thousands separators"


def _undecorated(text: pa.ChunkedArray, required: bool) -> tuple[pa.ChunkedArray, str | None]:
    """Plain digits and minus signs, without a currency or per cent sign that the whole column shares."""
    if not pc.all(pc.string_is_ascii(text)).as_py():
        # NFKC would also turn 10² into 102.
        plain = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), "−|^–", "-")
        text = pc.if_else(pc.match_substring_regex(text, r"\p{No}"), text, plain)
    top = text.drop_null()[:1].to_pylist()
    found = _DECORATION.search(top[0]) if top else None
    unit = found[0] if found and pc.all(pc.match_substring(text, found[0])).as_py() else None
    # Outside accounts, brackets may as well mark an estimate or a standard error.
    if required or unit not in (None, "%"):
        text = pc.replace_substring_regex(text, _IN_ACCOUNTS, r"-\1\2\3")
    if unit:
        sign = re.escape(unit)
        text = pc.replace_substring_regex(text, rf"^([-+]?){sign} ?| ?{sign}$", r"\1")
    return text, unit


def _are_amounts(text: pa.ChunkedArray, numeric: np.ndarray, filled: np.ndarray) -> bool:
    """Whether a column that is not all numbers was meant as numbers, and not as categories."""
    if numeric.sum() * 2 > filled.sum():
        return True
    # Values under a detection limit can fill most rows, and still be one word among many numbers.
    different = pc.count_distinct(text).as_py()
    numbers = pc.count_distinct(text.filter(numeric | matches(text, _SIGNED))).as_py()
    if numbers >= 3 and numbers * 2 >= different:
        return True
    # Categories such as "5 mg" and "10 mg" are few and recur. Measurements are many, or seldom do.
    worded = text.filter(numeric | matches(text, _WITH_WORD))
    amounts = pc.count_distinct(pc.replace_substring_regex(worded, r"\D", "")).as_py()
    return bool(amounts * 2 >= different and (amounts > FEW or amounts > max(3, len(worded) / 2)))


def _stray(text: pa.ChunkedArray, name: str, strays: np.ndarray, worded: np.ndarray) -> CellError:
    # Where every amount has a sign or a unit, a plain word is the likelier slip.
    words = strays & ~worded
    position, cell = first(text, words if words.any() else strays)
    categories = f"or if the column holds categories, {type_advice(name, 'factor')}"
    if words.any():
        others = f", and text in {words.sum() - 1:,} more of its rows" if words.sum() > 1 else ""
        problem = f"found {cell} in a column of numbers{others}. Correct the cell; "
        return CellError(
            position, f"{problem}or if it means a missing value, set na = [{cell}] under [data]; {categories}"
        )
    negatives = matches(text, _IN_ACCOUNTS)[strays].all()
    return CellError(
        position,
        f"found {cell}, a number with text attached. Keep only the numbers in this column; "
        + (f"or if it means a negative number, {type_advice(name, 'number')}; " if negatives else "")
        + categories,
    )


def _column_mark(
    typed: pa.ChunkedArray, text: pa.ChunkedArray, fits: dict[str, np.ndarray], usual: str | None
) -> str:
    points, commas = int(fits["."].sum()), int(fits[","].sum())
    doubtful = matches(text, _EITHER_WAY)
    if points != commas:
        return "." if points > commas else ","
    if usual or not doubtful.any():
        return usual or "."
    position, cell = first(typed, doubtful)
    number = text[position].as_py()
    raise CellError(
        position,
        f"{cell} could be {number.replace(',', '.')} with three decimals, or {re.sub('[.,]', '', number)}. "
        'Set decimal = "." or decimal = "," under [data]',
    )
