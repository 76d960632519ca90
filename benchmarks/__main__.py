"""Runs the benchmarks, and prints each as a Markdown table."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import commands, fits, papers, scaling

SUITES = {"fits": fits, "papers": papers, "scaling": scaling, "commands": commands}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; default: all"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="only the fits whose name holds this")
    parser.add_argument(
        "--peer", type=Path, metavar="DIR", help="a folder with abalone.qmd, the paper in Quarto"
    )
    options = parser.parse_args()
    if unknown := set(options.suites) - SUITES.keys():
        parser.error(f"no suite {unknown.pop()}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in options.suites or SUITES:
        print(f"\n{name}\n")
        with tempfile.TemporaryDirectory() as scratch:
            for i, row in enumerate(SUITES[name].run(Path(scratch), options)):
                print(
                    "| " + " | ".join(row) + " |" + ("\n" + "|---" * len(row) + "|" if i == 0 else ""),
                    flush=True,
                )


main()
