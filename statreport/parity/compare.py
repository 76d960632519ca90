"""A study's numbers beside a fixture's."""

import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from statreport.parity.fingerprint import Fingerprint
from statreport.parity.fixture import Fixture
from statreport.parity.quantities import Part, Quantity, study_parts
from statreport.parity.verdict import Agreement, Comparison, Difference
from statreport.study.config import Check
from statreport.study.outcome import Study

Path = tuple[str, ...]
ABSENT = object()
_SMALLEST_P = 1e-290
"""Below this, R's p-values and scipy's underflow in different ways."""


def compare_fixture(study: Study, results: dict[str, Any], fixture: Fixture, ours: Fingerprint) -> Comparison:
    limits = study.project.config.check
    refresh = _refresh_command(study, fixture.source)
    theirs = fixture.fingerprint
    changed = [name for name, digest in ours.models.items() if theirs.models.get(name, digest) != digest]
    if changed or ours.data != theirs.data:
        cause = (
            f"another formula, split, seed or setting of {', '.join(changed)}"
            if changed
            else "other data, or other columns of it"
        )
        message = f"{fixture.source} is stale: it was made from {cause}. Refresh it with\n{refresh}"
        stale: tuple[Literal["data", "models"]] = ("models",) if changed else ("data",)
        return Comparison("stale", fixture.source, limits.tolerance, fixture.versions, (), stale, message)
    agreements = [
        compare_part(part, _at(fixture.values, part.path), limits) for part in study_parts(study, results)
    ]
    agreements += [
        Agreement(name, (), 0, 0.0, (Difference("model", None, "fitted"),))
        for name in fixture.values["models"]
        if name not in study.models
    ]
    agrees = all(agreement.agrees for agreement in agreements)
    lacking = any(None in (d.ours, d.theirs) for agreement in agreements for d in agreement.differences)
    message = (
        f"If the study has changed since {fixture.source} was made, refresh it with\n{refresh}"
        if lacking
        else ""
    )
    status: Literal["agrees", "differs"] = "agrees" if agrees else "differs"
    return Comparison(
        status, fixture.source, limits.tolerance, fixture.versions, tuple(agreements), (), message
    )


def _refresh_command(study: Study, source: str) -> str:
    project = study.project
    settings = "".join(f" --set {shlex.quote(override)}" for override in project.overrides)
    return (
        f"    statreport export-r {shlex.quote(project.file.name)}{settings} -o r && (cd r && Rscript analysis.R)\n"
        f"in the study's folder, and then put r/fixture.json in the place of {source}."
    )


def compare_part(part: Part, theirs: Any, limits: Check) -> Agreement:
    if not isinstance(theirs, dict):
        return Agreement(part.name, (), 0, 0.0, (Difference("model", "fitted", None),))
    differences: list[Difference] = []
    sizes = []
    for quantity in part.quantities:
        recorded = theirs.get(quantity.name, ABSENT)
        if quantity.unsigned:
            recorded = _signed_as(quantity.values, recorded)
        if quantity.named and isinstance(recorded, dict):
            differences += name_differences(quantity.name, quantity.values, recorded)
        for path, ours, other in _pairs((quantity.name,), quantity.values, recorded, quantity.by_position):
            size = _size(ours, other, _floor(quantity, path))
            if size is not None:
                sizes.append(size)
            if size is None or size > (limits.p_tolerance if _is_p_value(path) else limits.tolerance):
                differences.append(Difference(".".join(path), _shown(ours), _shown(other)))
    names = tuple(quantity.name for quantity in part.quantities)
    return Agreement(part.name, names, len(sizes), max(sizes, default=0.0), tuple(differences))


def name_differences(what: str, ours: Iterable[str], theirs: Mapping[str, Any]) -> Iterator[Difference]:
    """The names that only R has, or else a difference in order. Those that only we have show up by value."""
    names = list(ours)
    known = set(names)
    yield from (
        Difference(f"{what}.{name}", None, _shown(theirs[name])) for name in theirs if name not in known
    )
    if known == set(theirs) and names != list(theirs):
        yield Difference(f"order of {what}", ", ".join(names), ", ".join(theirs))


def _at(values: Any, path: Path) -> Any:
    for key in path:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def _pairs(path: Path, ours: Any, theirs: Any, by_position: bool) -> Iterator[tuple[Path, Any, Any]]:
    """Each of our numbers with R's. Where R's has another shape, the two wholes are the pair."""
    if isinstance(ours, list) and isinstance(theirs, list):
        if len(ours) != len(theirs):
            yield (*path, "length"), len(ours), len(theirs)
        for i, (mine, other) in enumerate(zip(ours, theirs, strict=False), 1):
            yield from _pairs((*path, str(i)), mine, other, by_position)
    elif isinstance(ours, dict) and isinstance(theirs, dict):
        if by_position and not any(isinstance(value, dict) for value in ours.values()):
            theirs = dict(zip(ours, theirs.values(), strict=False))
        for key, mine in ours.items():
            yield from _pairs((*path, key), mine, theirs.get(key, ABSENT), by_position)
    elif ours != {}:
        yield path, ours, theirs


def _signed_as(ours: dict[str, dict[str, float]], theirs: Any) -> Any:
    """R's table with each column turned to point the way that ours does."""
    products: dict[str, float] = {}
    for path, mine, other in _pairs((), ours, theirs, False):
        if len(path) != 2 or not (_is_number(mine) and _is_number(other)):
            return theirs
        products[path[1]] = products.get(path[1], 0.0) + mine * other
    return {
        row: {key: theirs[row][key] * (-1 if products[key] < 0 else 1) for key in ours[row]} for row in ours
    }


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= sys.float_info.max


def _is_p_value(path: Path) -> bool:
    return path[0] == "p_values" or path[-1] == "p_value"


def _floor(quantity: Quantity, path: Path) -> float:
    if _is_p_value(path):
        return _SMALLEST_P
    if isinstance(quantity.floor, Mapping):
        return next((quantity.floor[key] for key in path[1:] if key in quantity.floor), 0.0)
    return quantity.floor


def _size(ours: Any, theirs: Any, floor: float) -> float | None:
    """The relative difference, or None where the two are not both numbers or both NA."""
    if ours is None and theirs is None:
        return 0.0
    if not (_is_number(ours) and _is_number(theirs)):
        return None
    return 0.0 if ours == theirs else abs(ours - theirs) / max(abs(ours), abs(theirs), floor)


def _shown(value: Any) -> float | str | None:
    if value is ABSENT:
        return None
    if isinstance(value, dict | list):
        return f"{len(value)} values"
    return "NA" if value is None else value if _is_number(value) else str(value)[:80]
