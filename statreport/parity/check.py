"""A study checked against R and against published numbers, in one call."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from statreport.errors import InputError, did_you_mean
from statreport.parity.compare import compare_fixture
from statreport.parity.export import live_fixture
from statreport.parity.fingerprint import fingerprint
from statreport.parity.fixture import read_fixture
from statreport.parity.one_model import compare_model
from statreport.parity.published import compare_published, look_up
from statreport.parity.report import comparison_lines, published_lines
from statreport.parity.verdict import Comparison, PublishedNumber
from statreport.study.config import Extras
from statreport.study.load import Project, load_project
from statreport.study.results import study_results
from statreport.study.run import run_study


@dataclass(frozen=True, repr=False)
class Checked:
    """True only if everything agrees. It prints as `statreport check` does."""

    comparison: Comparison | None
    published: tuple[PublishedNumber, ...]
    text: str

    def __bool__(self) -> bool:
        with_r = self.comparison is None or self.comparison.status == "agrees"
        return with_r and all(number.agrees for number in self.published)

    def __repr__(self) -> str:
        return self.text


def check(
    config: str | os.PathLike[str] = ".",
    fixture: str | os.PathLike[str] | None = None,
    *,
    model: str | None = None,
    live: bool = False,
    overrides: Iterable[str] = (),
) -> Checked:
    """Compare a study with a fixture (by default the config's), or with the Rscript on PATH if `live`.

    With `model`, the fixture is that one model's coefficients as a CSV file, or its summary as pasted text.
    """
    project = load_project(config, overrides)
    if live and fixture:
        raise InputError("give either a fixture or --live, not both")
    if model is not None:
        return _check_model(project, model, fixture)
    file = Path(fixture) if fixture else None if live else project.fixture_file
    if not (file or live or project.config.published):
        raise InputError(
            f"{project.file.name}: nothing to compare with. Give --live or --fixture FILE, "
            "or put a fixture under [check] or numbers under [published]"
        )
    recorded = file and read_fixture(file, str(fixture or project.config.check.fixture))
    study = run_study(project)
    results = study_results(study)
    recorded = live_fixture(study) if live else recorded
    comparison = compare_fixture(study, results, recorded, fingerprint(study)) if recorded else None
    published = tuple(compare_published(project.config.published, results))
    hints = {number.path: look_up(results, number.path)[1] for number in published if number.ours is None}
    lines = [*comparison_lines(comparison), *published_lines(published, hints)]
    lines += [f"{name} was left out of the study, and so not compared." for name in study.skipped]
    return Checked(comparison, published, "\n".join(lines))


def _check_model(project: Project, name: str, fixture: str | os.PathLike[str] | None) -> Checked:
    config = project.config
    if name not in config.models:
        hint = did_you_mean(name, config.models) or f"\nIts models are: {', '.join(config.models)}."
        raise InputError(f'{project.file.name} has no model "{name}"{hint}')
    if not fixture:
        raise InputError("--model needs --fixture FILE: that model's coefficients, or its pasted summary")
    alone = config.model_copy(update={"models": {name: config.models[name]}, "extras": Extras()})
    study = run_study(replace(project, config=alone))
    comparison = compare_model(study.models[name], Path(fixture), config.check)
    return Checked(comparison, (), "\n".join(comparison_lines(comparison)))
