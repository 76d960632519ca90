"""Writing a study out for R, and running it there."""

import hashlib
import logging
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from statreport.errors import InputError
from statreport.files import write_files
from statreport.parity.fixture import Fixture, read_fixture
from statreport.parity.r_table import r_table
from statreport.parity.script import r_script
from statreport.study.load import load_project
from statreport.study.outcome import Study
from statreport.study.run import run_study

log = logging.getLogger("statreport")

_SUMS = b"\n# Checksums of this script and data.csv as exported: "


def export_r(
    config: str | os.PathLike[str], output: str | os.PathLike[str], overrides: Iterable[str] = ()
) -> tuple[Path, ...]:
    """Write analysis.R and data.csv, as `statreport export-r` does."""
    return write_export(run_study(load_project(config, overrides)), Path(output))


def write_export(study: Study, folder: Path) -> tuple[Path, ...]:
    table = r_table(study.data.frame)
    code = r_script(study, table).encode()
    # The names are common ones: a user's own data.csv or analysis.R, or their edits to ours, must not be lost.
    script, data = folder / "analysis.R", folder / "data.csv"
    earlier, _, rest = (script.read_bytes() if script.is_file() else b"").partition(_SUMS)
    sums, _, added = rest.partition(b"\n")
    for file in (file for file in (script, data) if file.exists()):
        content = data.read_bytes() if file == data else earlier + added
        if _checksum(content) not in sums.split() or file.samefile(study.project.data_file):
            raise InputError(
                f"{file} is not as an earlier export left it, and would be lost. Move it, or give -o another folder"
            )
    signed = code + _SUMS + _checksum(code) + b" " + _checksum(table.csv) + b"\n"
    return write_files(folder, {script.name: signed, data.name: table.csv})


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:12].encode()


def live_fixture(study: Study) -> Fixture:
    """What the Rscript on PATH makes of the study."""
    rscript = shutil.which("Rscript")
    if rscript is None:
        raise InputError(
            "--live needs R, and there is no Rscript on PATH. Install R from https://www.r-project.org, and in R run\n"
            '    install.packages(c("jsonlite", "glmnet", "pls", "MASS", "sandwich", "car"))'
        )
    with tempfile.TemporaryDirectory() as folder:
        write_export(study, Path(folder))
        log.info("Running R")
        done = subprocess.run(
            [rscript, "analysis.R"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            raise InputError(f"R could not redo the study. It said:\n{done.stderr.strip()}")
        return read_fixture(Path(folder, "fixture.json"), "R")
