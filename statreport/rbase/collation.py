"""The order in which R sorts text under en_US: ICU's root collation."""

import unicodedata
from collections.abc import Iterable

_PUNCTUATION = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def collation_key(text: str) -> tuple:
    """Letters decide first, then accents, then case, with lower case in front."""
    letters, accents, cases = [], [], []
    for character in unicodedata.normalize("NFKD", text):
        if unicodedata.combining(character):
            accents.append(ord(character))
            continue
        place = _PUNCTUATION.find(character)
        letters.append(place - 100 if place >= 0 else ord(character.lower()[0]))
        accents.append(0)
        cases.append(character.isupper())
    return letters, accents, cases


def sort_levels(strings: Iterable[str]) -> list[str]:
    """The strings in the order of R's `sort`, which is the order of a factor's levels."""
    return sorted(strings, key=collation_key)
