"""The order in which R sorts text under en_US: ICU's root collation.

collation.json lists the characters in that order, each with its step from the one before: 1 for a new
letter, 2 for a new accent, 3 for a new case or form. fixtures/collation/record.R writes it.
"""

import json
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

Weights = tuple[int, int, int]


def sort_levels(strings: Iterable[str]) -> list[str]:
    """The strings in the order of R's `sort`, which is the order of a factor's levels."""
    return sorted(strings, key=_key)


def _key(text: str) -> tuple[list[int], list[int], list[int]]:
    """Letters decide first, then accents, then case, with lower case in front."""
    weights = [each for character in unicodedata.normalize("NFC", text) for each in _weights(character)]
    return (
        [letter for letter, _, _ in weights if letter],
        [accent for _, accent, _ in weights],
        [form for _, _, form in weights],
    )


@cache
def _table() -> dict[str, Any]:
    return json.loads(files("statreport.rbase").joinpath("collation.json").read_text("utf-8"))


@cache
def _weights(character: str) -> tuple[Weights, ...]:
    table = _table()
    if "가" <= character <= "힣":
        return tuple(each for jamo in unicodedata.normalize("NFD", character) for each in _weights(jamo))
    place = table["characters"].find(character)
    if place < 0:
        return ((len(table["characters"]) + ord(character), 0, 0),)
    # The likes of ½ and … sort as their parts, and the likes of æ as two letters with an accent.
    parts = unicodedata.normalize("NFKC", character)
    if len(parts) > 1 and unicodedata.category(character) != "Sk":
        return tuple((letter, accent, form + 1) for part in parts for letter, accent, form in _weights(part))
    if character in table["ligatures"]:
        first, second = (_weights(letter)[0][0] for letter in table["ligatures"][character])
        return (first, len(table["characters"]), place), (second, 0, 0)
    letter = max(table["steps"].rfind("1", 0, place + 1), 0)
    accent = max(table["steps"].rfind("2", 0, place + 1), letter)
    # Control characters and zero-width marks count for nothing.
    return ((letter, accent - letter, place - accent),) if accent else ()
