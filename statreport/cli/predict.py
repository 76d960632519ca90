"""statreport predict"""

import sys
from argparse import Namespace
from pathlib import Path

from statreport.cli.progress import progress
from statreport.errors import InputError
from statreport.files import write_files
from statreport.study.load import load_project
from statreport.study.predict import predict_file, predictions_csv

_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".rds", ".rdata", ".dta", ".sav", ".json", ".tsv")


def run(options: Namespace) -> None:
    project = load_project(options.config, options.overrides)
    target = Path(options.output) if options.output else None
    if target and target.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"-o {target}: predictions are written as CSV. Name the file {target.stem}.csv")
    for source in (project.file, project.data_file, Path(options.newdata)):
        if target and target.exists() and source.exists() and target.samefile(source):
            raise InputError(f"-o {target} would overwrite an input. Choose another name")
    with progress():
        scored = predict_file(project, options.newdata, options.model)
    print(*scored.attrs["notes"], sep="\n", file=sys.stderr)
    if target:
        _write(target, predictions_csv(scored))
        print(f"Wrote {target}", file=sys.stderr)
    else:
        sys.stdout.buffer.write(predictions_csv(scored))


def _write(target: Path, content: bytes) -> None:
    # Putting a finished file in the place of a link, a pipe or a device would destroy it.
    if target.is_symlink() or (target.exists() and not target.is_file()):
        target.write_bytes(content)
    else:
        write_files(target.parent, {target.name: content})
