"""Clocks for calls and for commands."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

STATREPORT = str(Path(sys.executable).with_name("statreport"))


def median_time(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def command(*arguments: object, cwd: Path | None = None) -> Callable[[], object]:
    def run() -> None:
        done = subprocess.run(list(map(str, arguments)), cwd=cwd, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{' '.join(map(str, arguments))} failed:\n{done.stdout}{done.stderr}")

    return run


def seconds(time: float) -> str:
    return f"{time * 1000:.3g} ms" if time < 0.1 else f"{time:.3g} s"


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:.1f}x"
