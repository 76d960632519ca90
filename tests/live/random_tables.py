"""Random tables with the faults of real ones: gaps, empty cells, collinearity, odd names, extreme scales."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

PLAIN_NAMES = ["x", "z", "u", "v", "age", "dose", "g", "h", "site", "arm", "k", "m", "p", "q"]
AWKWARD_NAMES = [
    *("body mass (kg)", "2020", "in", "class", "lambda", "C", "I", "log", "a.b", "a_b", "年龄", "城市"),
    *("größe", "x-1", "50%", "it's", 'say "hi"', "a:b", "_id", "if", "None", "back`tick", "a\\b"),
]
LEVELS = [
    ["a", "b", "c", "d", "e"],
    ["control", "Drug", "drug", "Placebo", "aspirin"],
    ["Zurich", "Évry", "Århus", "Essen", "Øre"],
    ["18-34", "<18", ">90", "65+", "(none)"],
    ["S1", "S10", "S2", "s_1", "S 1"],
    ["北京", "上海", "广州", "Xi'an", "深圳"],
    ["None", "no", "N/A", 'a "b"', "x\\y"],
    ["low", "mid", "high", "very high", "-"],
]


def pick(rng, options):
    return options[rng.integers(len(options))]


@dataclass(frozen=True)
class Predictors:
    """A table, and its columns' names by what a formula may do with them."""

    table: pd.DataFrame
    real: list
    positive: list
    counts: list
    factors: list
    logical: list
    dates: list

    def signal(self, rng):
        """A linear predictor of about unit size."""
        total = np.zeros(len(self.table))
        for name in self.real + self.positive + self.counts:
            values = self.table[name].to_numpy(float, na_value=np.nan)
            if np.isfinite(values).any() and np.nanstd(values) > 0:
                total += rng.normal(0, 0.4) * np.nan_to_num((values - np.nanmean(values)) / np.nanstd(values))
        for name in self.factors + self.logical:
            total += rng.normal(0, 0.4, 6)[pd.factorize(self.table[name])[0]]
        return total


def random_predictors(rng, rows=None, gaps=True):
    n = rows or int(pick(rng, [rng.integers(6, 16), rng.integers(25, 60), *rng.integers(60, 160, 4)]))
    pool = PLAIN_NAMES + (AWKWARD_NAMES if rng.random() < 0.4 else [])
    names = iter(rng.permutation(pool).tolist())
    sizes = {"real": rng.integers(2, 4), "positive": 1, "counts": 1, "factors": rng.integers(2, 4)}
    sizes |= {"logical": 1, "dates": int(rng.random() < 0.15)}
    roles = {role: [next(names) for _ in range(size)] for role, size in sizes.items()}
    columns = {name: _real(rng, n) for name in roles["real"]}
    columns |= {name: np.round(rng.lognormal(1, 0.6, n), 2) + 0.01 for name in roles["positive"]}
    columns |= {name: rng.integers(1, rng.integers(4, 9), n) for name in roles["counts"]}
    columns |= {name: _factor(rng, n) for name in roles["factors"]}
    columns |= {name: rng.random(n) < rng.uniform(0.2, 0.8) for name in roles["logical"]}
    columns |= {name: np.datetime64("2020-01-01") + rng.integers(0, 700, n) for name in roles["dates"]}
    first, last = roles["real"][0], roles["real"][-1]
    if rng.random() < 0.12:
        collinear = [
            2 * columns[first],
            columns[first] + 1,
            np.full(n, 7.0),
            columns[roles["counts"][0]] * 0.5,
        ]
        columns[last] = pick(rng, collinear)
    table = pd.DataFrame({name: columns[name] for name in rng.permutation(list(columns)).tolist()})
    if rng.random() < 0.15:
        a, b = (table[name] for name in roles["factors"][:2])
        other = b[b != b.iloc[0]]
        if len(other):
            table.loc[(a == a.iloc[0]) & (b == b.iloc[0]), b.name] = other.iloc[0]
    if gaps and rng.random() < 0.4:
        for name in table.columns[rng.random(table.shape[1]) < 0.35]:
            nullable = {"i": "Int64", "b": "boolean"}.get(table[name].dtype.kind, table[name].dtype)
            table[name] = table[name].astype(nullable).mask(rng.random(n) < 0.08)
    return Predictors(table, **roles)


def _real(rng, n):
    values = np.round(rng.normal(pick(rng, [0, 0, 5, 50]), pick(rng, [1, 3, 10]), n), pick(rng, [1, 2, 6]))
    return values * 10.0 ** pick(rng, [-9, -5, 6, 12]) if rng.random() < 0.08 else values


def _factor(rng, n):
    levels = rng.permutation(pick(rng, LEVELS))[: pick(rng, [2, 2, 3, 3, 4, 5])].tolist()
    values = rng.choice(levels, n, p=rng.dirichlet(np.full(len(levels), 6.0))).tolist()
    if rng.random() < 0.6:
        return pd.Series(values, dtype=pick(rng, ["str", object]))
    unused = ["unused"] if rng.random() < 0.3 else []
    return pd.Categorical(values, rng.permutation(levels + unused).tolist(), ordered=rng.random() < 0.3)
