"""What a paper's appendix on reproducibility reports."""

from importlib.metadata import version
from typing import Any

from statreport import __version__
from statreport.errors import InputError
from statreport.parity.compare import compare_fixture
from statreport.parity.fingerprint import fingerprint
from statreport.parity.fixture import read_fixture
from statreport.parity.published import compare_published
from statreport.parity.verdict import Comparison, Reproduction
from statreport.study.outcome import Study

_LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "patsy", "numba")


def reproduction(study: Study, results: dict[str, Any]) -> Reproduction | None:
    """None for a study that names no fixture and no published numbers. A bad fixture is reported, not raised."""
    config = study.project.config
    if not config.check.fixture and not config.published:
        return None
    ours = fingerprint(study)
    comparison = None
    if (file := study.project.fixture_file) and (source := config.check.fixture):
        try:
            comparison = compare_fixture(study, results, read_fixture(file, source), ours)
        except InputError as error:
            comparison = Comparison("unreadable", source, config.check.tolerance, {}, message=str(error))
    versions = {"statreport": __version__} | {name: version(name) for name in _LIBRARIES}
    return Reproduction(comparison, tuple(compare_published(config.published, results)), ours.data, versions)
