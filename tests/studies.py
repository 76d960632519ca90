"""Small studies on disk, for tests."""

import json

import numpy as np
import pandas as pd


def toml(value):
    """A dict as a config's text, or any other value as it stands after the equals sign."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def write_study(folder, table, **config):
    """Writes the table and a report.toml of these keys, and returns the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    data = {"path": "data.csv"} | config.pop("data", {})
    if data["path"].endswith(".parquet"):
        table.to_parquet(folder / data["path"])
    else:
        table.to_csv(folder / data["path"], index=False)
    lines = [f"{key} = {toml(value)}\n" for key, value in (config | {"data": data}).items()]
    (folder / "report.toml").write_text("".join(lines), "utf-8")
    return folder


def models(*methods, **others):
    return {method: {"method": method} for method in methods} | others


def small_table(rows=80, seed=0):
    """y is continuous, count a count and sick a factor of two levels; all three depend on x, z and g."""
    rng = np.random.default_rng(seed)
    x, z = rng.normal(size=(2, rows)).round(3)
    g = rng.choice(["a", "b", "c"], rows)
    signal = x - 0.5 * z + (g == "b")
    return pd.DataFrame(
        {
            "y": (10 + signal + rng.normal(size=rows)).round(3),
            "count": rng.negative_binomial(3, 3 / (3 + np.exp(1.5 + signal / 3))),
            "sick": np.where(rng.random(rows) < 1 / (1 + np.exp(-signal)), "yes", "no"),
            "x": x,
            "z": z,
            "g": g,
            "firm": rng.integers(1, 9, rows),
        }
    )
