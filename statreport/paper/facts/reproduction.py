"""Facts for the appendix on reproducibility."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING

from statreport.paper.document import Number
from statreport.paper.facts.named import Named, named
from statreport.paper.tables.cells import tiny

if TYPE_CHECKING:
    from statreport.parity.verdict import Comparison, Reproduction


@dataclass(frozen=True)
class ReproductionFacts:
    comparison: Comparison | None
    source: str
    r_versions: tuple[Named, ...]
    compared: int
    differences: int
    failed: tuple[str, ...]
    largest: Number
    tolerance: Number
    published: int
    reproduced: int
    absent: int
    matches: dict[str, bool]
    """For each published number, by its path: whether ours agrees."""
    versions: tuple[Named, ...]
    data_hash: str

    @property
    def contradicted(self) -> int:
        return self.published - self.reproduced - self.absent


def reproduction_facts(reproduction: Reproduction) -> ReproductionFacts:
    comparison, published = reproduction.comparison, reproduction.published
    agreements = comparison.agreements if comparison else ()
    return ReproductionFacts(
        comparison=comparison,
        # The folder would make the paper differ from one machine to the next.
        source=PurePath(comparison.source).name if comparison else "",
        r_versions=named(comparison.versions) if comparison else (),
        compared=sum(part.compared for part in agreements),
        differences=sum(len(part.differences) for part in agreements),
        failed=tuple(part.name for part in agreements if not part.agrees),
        largest=tiny(max((part.largest for part in agreements), default=0.0)),
        tolerance=tiny(comparison.tolerance if comparison else 0.0),
        published=len(published),
        reproduced=sum(number.agrees for number in published),
        absent=sum(number.ours is None for number in published),
        matches={number.path: number.agrees for number in published},
        versions=named(reproduction.versions),
        data_hash=reproduction.data_hash,
    )
