"""Time, peak memory and the PDF's size as the rows grow."""

import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.tables import synthetic_study
from benchmarks.timing import STATREPORT, seconds

DESIGN_COLUMNS = 42


def run(scratch: Path, _: Namespace) -> Iterator[list[str]]:
    yield ["Rows, by 40 columns", "Time", "Peak memory", "Times the design matrix", "PDF"]
    for rows in (50_000, 500_000, 5_000_000):
        study = synthetic_study(scratch / str(rows), rows)
        elapsed, peak = _measured([STATREPORT, "build", str(study), "-o", str(study / "out")])
        pdf = (study / "out/report.pdf").stat().st_size
        times = peak / (rows * DESIGN_COLUMNS * 8)
        yield [f"{rows:,}", seconds(elapsed), f"{peak / 1e9:.2f} GB", f"{times:.1f}", f"{pdf / 1e6:.2f} MB"]


def _measured(arguments: list[str]) -> tuple[float, int]:
    """The seconds taken, and the peak resident bytes of the command and its workers, added up. Linux only."""
    started = time.perf_counter()
    peaks: dict[str, int] = {}
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                for pid in [str(process.pid), *children]:
                    peaks[pid] = (
                        int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
                    )
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{' '.join(arguments)} failed")
    return time.perf_counter() - started, sum(peaks.values())
