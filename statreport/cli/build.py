"""statreport build"""

import gc
import sys
import time
from argparse import Namespace
from pathlib import Path

from statreport.cli.main import report
from statreport.cli.progress import progress
from statreport.output.build import Build, Builder


def run(options: Namespace) -> None:
    with Builder(options.config, options.output, options.format, options.overrides, options.watch) as builder:
        if options.watch:
            _keep_building(builder)
        else:
            _build(builder)


def _build(builder: Builder) -> Build:
    started = time.perf_counter()
    with progress():
        built = builder.build()

    from statreport.cli.scoreboard import scoreboard

    print(scoreboard(built.study))
    print(f"Wrote in {time.perf_counter() - started:.1f} s:", *_listed(built.files), sep="\n  ", flush=True)
    return built


def _listed(files: tuple[Path, ...]) -> list[str]:
    """The files, with those of a subfolder counted rather than named."""
    folder = files[-1].parent
    subfolders = [file.parent for file in files if file.parent != folder]
    counted = [f"{place} ({subfolders.count(place)} files)" for place in dict.fromkeys(subfolders)]
    return [str(file) for file in files if file.parent == folder] + counted


def _keep_building(builder: Builder) -> None:
    from statreport.output.watch import occasions

    written: set[Path] = set()
    for _ in occasions(builder, written):
        try:
            written.update(file.resolve() for file in _build(builder).files)
        except (
            Exception
        ) as error:  # A file caught half saved may fail in any way, and the next save mends it.
            report(error)
        gc.collect()
        print("Watching for changes. Press Ctrl-C to stop.", file=sys.stderr, flush=True)
