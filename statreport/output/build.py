"""A config to the finished files."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from statreport.errors import InputError, did_you_mean
from statreport.files import write_build
from statreport.render.studio import Studio
from statreport.study.memory import Memory

if TYPE_CHECKING:
    from statreport.study.outcome import Study

FORMATS = ("pdf", "html", "docx", "tex")

log = logging.getLogger("statreport")


@dataclass(frozen=True)
class Build:
    files: tuple[Path, ...]
    results: dict[str, Any]
    """What results.json holds."""
    study: Study

    def __repr__(self) -> str:
        return f"Build({', '.join(map(str, self.files))})"


def build(
    config: str | os.PathLike[str] = ".",
    output: str | os.PathLike[str] | None = None,
    formats: str | Iterable[str] = "pdf",
    overrides: str | Iterable[str] = (),
) -> Build:
    """Build a study's paper, as `statreport build` does. Each override is "KEY=VALUE", as for `--set`."""
    with Builder(config, output, formats, overrides, remember=False) as builder:
        return builder.build()


class Builder:
    """Builds one study, again and again if need be, redoing only what has changed."""

    def __init__(
        self,
        config: str | os.PathLike[str],
        output: str | os.PathLike[str] | None,
        formats: str | Iterable[str],
        overrides: str | Iterable[str],
        remember: bool = True,
    ) -> None:
        self.config = config
        self.overrides = (overrides,) if isinstance(overrides, str) else tuple(overrides)
        self._output = output
        self._formats = _known_formats(formats)
        self._memory = Memory() if remember else None
        self._studio = Studio(self._formats)

    def __enter__(self) -> Builder:
        return self

    def __exit__(self, *_: object) -> None:
        self._studio.close()

    def build(self) -> Build:
        # These imports take a second, which the studio's processes spend on theirs.
        from statreport.study.load import load_project

        project = load_project(self.config, self.overrides)

        from statreport.paper.compose import compose
        from statreport.parity.reproduce import reproduction
        from statreport.study.results import study_results
        from statreport.study.run import run_study
        from statreport.study.summaries import summaries_text

        study = run_study(project, self._memory)
        results = study_results(study)
        log.info("Writing the paper")
        document = compose(study, results, reproduction(study, results))
        contents: dict[str, bytes] = {}
        for name in self._formats:
            log.info("Rendering %s", name)
            contents |= import_module(f"statreport.render.{name}").render(document, self._studio)
        contents["results.json"] = json.dumps(results, indent=1, ensure_ascii=False).encode() + b"\n"
        contents["summaries.txt"] = summaries_text(study).encode()
        folder = Path("output", project.name) if self._output is None else Path(self._output)
        return Build(write_build(folder, contents), results, study)


def _known_formats(formats: str | Iterable[str]) -> tuple[str, ...]:
    typed = formats.split(",") if isinstance(formats, str) else formats
    names = tuple(dict.fromkeys(name.strip().lower() for name in typed))
    for name in names:
        if name not in FORMATS:
            raise InputError(
                f'no format "{name}"; there are {", ".join(FORMATS)}{did_you_mean(name, FORMATS)}'
            )
    return names
