"""The fixture.json that an exported script writes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from statreport.errors import InputError
from statreport.parity.fingerprint import Fingerprint

FORMAT = 1


@dataclass(frozen=True)
class Fixture:
    source: str
    versions: dict[str, str]
    fingerprint: Fingerprint
    values: dict[str, Any]


def read_fixture(file: Path, source: str) -> Fixture:
    file = file / "fixture.json" if file.is_dir() else file
    if not file.is_file():
        raise InputError(f"{source}: no such fixture")
    try:
        values = json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        raise InputError(
            f"{source}: not the fixture.json that analysis.R writes. "
            "For one model's coefficients or pasted summary, add --model NAME"
        ) from None
    version = values.get("format") if isinstance(values, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{source}: this fixture has format {version}, from a later statreport. Upgrade to read it"
        )
    try:
        versions = {str(name): str(number) for name, number in values["versions"].items()}
        fingerprint = Fingerprint(str(values["fingerprint"]["data"]), dict(values["fingerprint"]["models"]))
        whole = version == FORMAT and "R" in versions and values["models"].keys()
    except (KeyError, TypeError, ValueError, AttributeError):
        whole = False
    if not whole:
        raise InputError(f"{source}: this fixture is empty or incomplete. Run analysis.R again to write it")
    return Fixture(source, versions, fingerprint, values)
