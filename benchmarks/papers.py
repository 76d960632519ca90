"""The whole paper, beside the same paper in Quarto and by R's fastest route."""

import shutil
import statistics
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.tables import abalone_study
from benchmarks.timing import STATREPORT, command, median_time, ratio, seconds

QUARTO = ("quarto", "render", "abalone.qmd", "--to", "typst", "--quiet")
KNITR = ("Rscript", "build.R", "typst")
SWAPS = (
    "Sex + Shell + Height",
    ". - Length",
    "Whole + Shucked + Shell",
    ". - Sex",
    "Sex + Diameter + Viscera",
)


def run(scratch: Path, options: Namespace) -> Iterator[list[str]]:
    yield ["Work", "Beside", "Theirs", "statreport", "Ratio"]
    for rows, repeats in ((None, 7), (500_000, 1)):
        whole = abalone_study(scratch / f"whole-{rows}", rows)
        peer = options.peer and _peer(options.peer, whole, scratch / f"peer-{rows}", rows)
        studies = {"The article's paper": _without_appendices(whole), "With both appendices": whole}
        work = {name: command(STATREPORT, "build", cwd=study) for name, study in studies.items()}
        if peer:
            work |= {"Quarto": command(*QUARTO, cwd=peer), "knitr, pandoc, Typst": command(*KNITR, cwd=peer)}
        # Taking turns spreads the machine's drift over all of them.
        turns = [{name: median_time(one, 1) for name, one in work.items()} for _ in range(repeats)]
        times = {name: statistics.median(turn[name] for turn in turns) for name in work}
        for name in studies:
            yield _row(f"{name}, {rows or 4177:,} rows, new process", "Quarto", times, times[name])
        for name, study in studies.items() if rows is None else ():
            yield _row(
                f"{name}, after a swap under --watch", "knitr, pandoc, Typst", times, _rebuild_time(study)
            )


def _row(work: str, peer: str, times: dict[str, float], ours: float) -> list[str]:
    theirs = times.get(peer)
    return [
        work,
        peer,
        seconds(theirs) if theirs else "not run",
        seconds(ours),
        ratio(theirs, ours) if theirs else "",
    ]


def _peer(source: Path, study: Path, folder: Path, rows: int | None) -> Path:
    folder.mkdir()
    for file in [*source.iterdir(), study / "abalone.csv"]:
        text = file.read_text("utf-8")
        (folder / file.name).write_text(
            text.replace("1:3133", f"1:{rows * 3 // 4}") if rows else text, "utf-8"
        )
    return folder


def _without_appendices(study: Path) -> Path:
    """The example with what the Quarto paper has, and no more: the config's last tables ask for the appendices."""
    folder = shutil.copytree(study, study.with_name(f"{study.name}-article"))
    config = folder / "report.toml"
    config.write_text(config.read_text("utf-8").partition("\n[extras]")[0], "utf-8")
    return folder


def _rebuild_time(study: Path) -> float:
    """From saving the config to the message that the files are written."""
    config = study / "report.toml"
    original = config.read_text("utf-8")
    arguments = [STATREPORT, "build", "--watch"]
    with subprocess.Popen(
        arguments, cwd=study, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:

        def built() -> None:
            assert watcher.stdout is not None
            said = next(line for line in watcher.stdout if line.startswith(("Wrote", "Error")))
            assert said.startswith("Wrote"), said

        try:
            built()
            times = []
            for swap in SWAPS:
                time.sleep(0.5)
                config.write_text(original.replace('"Rings ~ ."', f'"Rings ~ {swap}"'), "utf-8")
                times.append(median_time(built, 1))
        finally:
            watcher.terminate()
    return statistics.median(times)
