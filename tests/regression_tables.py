"""The tables behind fixtures/regression. The legacy generator's stream is the same in every numpy."""

from pathlib import Path

import numpy as np
import pandas as pd


def abalone():
    table = pd.read_csv(Path(__file__).parent.parent / "examples/abalone/abalone.csv")
    row = np.arange(len(table))
    return table.assign(firm=row % 97, year=1990 + row * 7 % 31, w=row % 4)


def small():
    rng, rows = np.random.RandomState(7), 36
    x, z = np.round(rng.normal(size=(2, rows)), 2)
    trials = rng.randint(2, 12, rows)
    return pd.DataFrame(
        {
            "y": np.round(8 + 2 * x + rng.normal(size=rows), 2),
            "count": rng.poisson(rng.gamma(2, np.exp(1 + x / 2) / 2)),
            "cost": np.round(rng.gamma(6, np.exp(x / 2) / 6), 3),
            "ill": np.where(rng.rand(rows) < 1 / (1 + np.exp(-x)), "Yes", "no"),
            "hits": rng.binomial(trials, 1 / (1 + np.exp(-x))),
            "n": trials,
            "x": x,
            "z": z,
            "p": np.round(rng.lognormal(0, 0.5, rows), 2),
            "gap": np.where(np.arange(rows) % 9 == 1, np.nan, z),
            "g": np.resize(["a", "b", "c"], rows),
            "城市": np.resize(["北京", "北京", "上海", "上海"], rows),
            "firm": rng.randint(0, 8, rows),
            "year": rng.randint(0, 5, rows),
            "w": rng.randint(1, 4, rows),
            "w0": np.resize([1, 0, 2, 3, 1], rows),
        }
    )


def spaced():
    return small().rename(columns={"y": "life span", "count": "days off", "x": "dose (mg)"})


TABLES = {"abalone": abalone, "small": small, "spaced": spaced}
