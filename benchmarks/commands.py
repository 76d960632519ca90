"""The other commands, each reader and each output format, small and large, in a new process."""

import shutil
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
import pyreadstat

from benchmarks.tables import abalone, abalone_study
from benchmarks.timing import STATREPORT, command, median_time, seconds

LARGE = 200_000


def run(scratch: Path, _: Namespace) -> Iterator[list[str]]:
    yield ["Command", "4,177 rows", f"{LARGE:,} rows"]
    small, large = (
        _commands(abalone_study(scratch / str(rows), rows), abalone(rows)) for rows in (None, LARGE)
    )
    for name in small:
        yield [f"`{name}`", seconds(median_time(small[name], 3)), seconds(median_time(large[name], 1))]


def _commands(study: Path, table: pd.DataFrame) -> dict[str, Callable[[], object]]:
    table.to_csv(study / "semicolon.csv", sep=";", decimal=",", index=False)
    table.to_excel(study / "table.xlsx", index=False)
    table.to_parquet(study / "table.parquet")
    table.to_stata(study / "table.dta", write_index=False)
    pyreadstat.write_sav(table.astype({"Sex": object}), study / "table.sav")
    command(
        "Rscript", "-e", 'saveRDS(read.csv("abalone.csv", stringsAsFactors = TRUE), "table.rds")', cwd=study
    )()

    config = study / "report.toml"
    config.write_text(config.read_text("utf-8").partition("\n[published]")[0], "utf-8")
    command(STATREPORT, "export-r", "-o", "r", cwd=study)()
    command("Rscript", "analysis.R", cwd=study / "r")()
    shutil.copy(study / "r/fixture.json", study)

    calls = {"--help": ["--help"]}
    for file in (
        "abalone.csv",
        "semicolon.csv",
        "table.xlsx",
        "table.parquet",
        "table.rds",
        "table.dta",
        "table.sav",
    ):
        calls[f"fit {file}"] = ["fit", file, "Rings ~ ."]
    calls["fit --family poisson"] = ["fit", "abalone.csv", "Rings ~ .", "--family", "poisson"]
    calls["fit --method lasso"] = ["fit", "abalone.csv", "Rings ~ .", "--method", "lasso"]
    calls["predict"] = ["predict", ".", "abalone.csv", "-o", "predicted.csv"]
    calls["export-r"] = ["export-r", "-o", "r"]
    calls["check"] = ["check"]
    calls |= {
        f"build --format {name}": ["build", "--format", name] for name in ("pdf", "html", "docx", "tex")
    }
    return {name: command(STATREPORT, *arguments, cwd=study) for name, arguments in calls.items()}
