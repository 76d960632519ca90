"""The tables and settings behind fixtures/penalised."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
from live.differential import Draw

ROOT = Path(__file__).parent.parent.parent
FOLDER = ROOT / "fixtures/penalised"


def synthetic(n, p):
    # numpy promises that this generator's stream never changes.
    rng = np.random.RandomState(n + p)
    x = (rng.normal(size=(n, p)) + rng.normal(size=(n, 1))).round(3)
    signal, trials = x[:, 0] - 0.6 * x[:, 1], rng.randint(1, 8, n)
    others = {
        "y": (5 + signal + rng.normal(size=n)).round(3),
        "yes": np.where(rng.logistic(size=n) < signal, "yes", "no"),
        "count": rng.poisson(np.exp(1 + signal / 2)),
        "n": trials,
        "hits": rng.binomial(trials, 1 / (1 + np.exp(-signal))),
        "w": rng.randint(0, 9, n) / 2,
        "e": rng.normal(0, 0.3, n).round(2),
        "g": rng.choice(["a", "b", "c"], n),
        "rare": np.arange(n) == 3,
        "gap": np.where(np.arange(n) % 17 == 2, np.nan, rng.normal(size=n).round(2)),
    }
    return pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(p)]).assign(**others)


def recorded_draws():
    tables = {
        "abalone": pd.read_csv(ROOT / "examples/abalone/abalone.csv")[:3133],
        "tall": synthetic(150, 6),
        "small": synthetic(20, 4),
        "wide": synthetic(40, 60),
        "screened": synthetic(40, 505),
    }
    draws = {}
    for name, case in tomllib.loads((FOLDER / "cases.toml").read_text("utf-8")).items():
        table = tables[case.pop("table", "tall")]
        numbered = " + ".join(column for column in table if column.startswith("x"))
        defaults = {"seed": 1, "nfolds": 10} if case["method"] == "cv_glmnet" else {}
        case |= {"formula": case["formula"].replace("XS", numbered), "options": defaults | case["options"]}
        draws[name] = Draw(table, {"own_folds": False} | case)
    return draws
