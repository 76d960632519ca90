"""R's way of telling equal names apart."""

from collections import Counter
from collections.abc import Iterable


def make_unique(names: Iterable[str]) -> list[str]:
    """R's make.unique: a repeated "x" becomes "x.1", then "x.2", passing over names that are in use."""
    given = list(names)
    taken, seen, repeats, unique = set(given), set[str](), Counter[str](), []
    for name in given:
        spelt = name
        while name in seen and spelt in taken:
            repeats[name] += 1
            spelt = f"{name}.{repeats[name]}"
        seen.add(name)
        taken.add(spelt)
        unique.append(spelt)
    return unique
