"""Writing a study out for R, and running it there."""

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


def export_r(
    config: str | os.PathLike[str], output: str | os.PathLike[str], overrides: Iterable[str] = ()
) -> tuple[Path, ...]:
    """Write analysis.R and data.csv, as `statreport export-r` does."""
    return write_export(run_study(load_project(config, overrides)), Path(output))


def write_export(study: Study, folder: Path) -> tuple[Path, ...]:
    table = r_table(study.data.frame)
    contents = {"analysis.R": r_script(study, table).encode(), "data.csv": table.csv}
    # The names are common ones: a user's own data.csv or analysis.R must not be lost.
    script, data = folder / "analysis.R", folder / "data.csv"
    first_line = contents["analysis.R"].partition(b"\n")[0]
    exported_before = script.is_file() and script.read_bytes().startswith(first_line)
    for file in (script, data):
        if file.exists() and (not exported_before or file.samefile(study.project.data_file)):
            raise InputError(
                f"{file} is not from an earlier export, and would be lost. Give -o another folder"
            )
    return write_files(folder, contents)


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
