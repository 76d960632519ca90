"""What statreport raises and warns, and how it suggests a correction."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user can put right. The message says where, what was found, and what to do."""

    def at(self, place: str) -> "InputError":
        """The same error, with the file or key that it came from put in front."""
        return InputError(f"{place}: {self}")


class RWarning(UserWarning):
    """A warning that R gives for the same call, in R's words."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A line offering the nearest known name, starting with a newline; empty when none is near."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    return f'\nDid you mean "{by_folded[nearest[0]]}"?' if nearest else ""
