"""What a comparison with R, or with published numbers, found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Difference:
    what: str
    ours: float | str | None
    """None where the term or value is missing."""
    theirs: float | str | None


@dataclass(frozen=True)
class Agreement:
    """One model, or one part of the study such as the split, beside R."""

    name: str
    quantities: tuple[str, ...]
    """The kinds of value compared, such as "coefficients" and "test"."""
    compared: int
    largest: float
    """The largest relative difference."""
    differences: tuple[Difference, ...] = ()

    @property
    def agrees(self) -> bool:
        return self.compared > 0 and not self.differences


@dataclass(frozen=True)
class Comparison:
    status: Literal["agrees", "differs", "stale", "unreadable"]
    """Nothing was compared when the fixture is stale or unreadable."""
    source: str
    tolerance: float
    versions: dict[str, str]
    """Of R and its packages, as the fixture records them."""
    agreements: tuple[Agreement, ...] = ()
    stale: tuple[Literal["data", "models"], ...] = ()
    """What has changed since R wrote the fixture."""
    message: str = ""
    """Why it is stale or unreadable, and the command that puts it right."""


@dataclass(frozen=True)
class PublishedNumber:
    path: str
    printed: str
    ours: float | None
    """In the printed number's unit, so times 100 for a percentage; None where the study has no such number."""
    decimals: int
    agrees: bool


@dataclass(frozen=True)
class Reproduction:
    comparison: Comparison | None
    published: tuple[PublishedNumber, ...]
    data_hash: str
    versions: dict[str, str]
    """Of statreport and the libraries that its numbers rest on."""
