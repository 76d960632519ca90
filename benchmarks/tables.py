"""Seeded tables to time on."""

import shutil
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

ABALONE = Path(str(files("statreport.examples") / "abalone"))


def synthetic(rows: int, numeric: int, levels: int = 4, response: str = "gaussian") -> pd.DataFrame:
    """A response y, numeric columns that all correlate at 0.5, and a factor g."""
    random = np.random.default_rng(rows + numeric)
    shared = random.standard_normal(rows)
    columns = {
        f"x{j + 1}": ((shared + random.standard_normal(rows)) * 0.5**0.5).round(6) for j in range(numeric)
    }
    codes = random.integers(levels, size=rows)
    effects = zip(random.normal(0, 0.3, 20), columns.values(), strict=False)
    signal = random.normal(0, 0.3, levels)[codes] + sum(effect * column for effect, column in effects)
    if response == "binomial":
        y = (random.random(rows) < 1 / (1 + np.exp(-signal))).astype(int)
    elif response == "poisson":
        y = random.poisson(np.exp(1 + signal / 3) * random.gamma(8, 1 / 8, rows))
    else:
        y = (signal + random.standard_normal(rows)).round(6)
    group = pd.Categorical.from_codes(codes, [f"g{k:03}" for k in range(levels)])
    return pd.DataFrame({"y": y, **columns, "g": group}, copy=False)


def abalone(rows: int | None = None) -> pd.DataFrame:
    """The example's table, or that many of its rows drawn with replacement and jittered."""
    table = pd.read_csv(ABALONE / "abalone.csv", dtype={"Sex": "category"})
    if rows is None:
        return table
    random = np.random.default_rng(rows)
    table = table.sample(rows, replace=True, random_state=random, ignore_index=True)
    measures = table.select_dtypes(float)
    return table.assign(**(measures * random.normal(1, 0.01, measures.shape)).round(4))


def write_csv(table: pd.DataFrame, file: Path) -> Path:
    pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), file)
    return file


def abalone_study(folder: Path, rows: int | None = None) -> Path:
    shutil.copytree(ABALONE, folder)
    if rows:
        write_csv(abalone(rows), folder / "abalone.csv")
        config = folder / "report.toml"
        config.write_text(config.read_text("utf-8").replace('"1:3133"', f'"1:{rows * 3 // 4}"'), "utf-8")
    return folder


def synthetic_study(folder: Path, rows: int) -> Path:
    """The example's six methods on 40 columns."""
    folder.mkdir()
    write_csv(synthetic(rows, 38, response="poisson"), folder / "data.csv")
    models = "".join(
        f'[models.{name}]\nmethod = "{name}"\n' for name in ("lm", "ridge", "lasso", "pls", "pcr")
    )
    (folder / "report.toml").write_text(
        f'formula = "y ~ ."\n[data]\npath = "data.csv"\ntrain = 0.75\n{models}'
        '[models.poisson]\nmethod = "glm"\nfamily = "poisson"\n'
    )
    return folder
