"""Compares our answers with live R's on seeded random draws.

A kind of draw is three things:

- `draw(rng)`, which returns a `Draw`: a table, and settings that JSON can hold;
- `ours(table, settings)`, which returns a dict of numbers, strings, or arrays of them;
- an R file that defines `answer(data, settings, original)`, which returns a list with the same names.

`check_against_r` does the rest, warnings and errors included. STATREPORT_DRAWS and STATREPORT_SEED choose
the draws, and STATREPORT_ONLY=17,203 repeats some of them.
"""

import json
import os
import tempfile
import warnings
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
from rscript import rscript

from statreport.errors import InputError

HERE = Path(__file__).parent
TOLERANCE = 1e-6
BATCH = 500
SHUFFLES = 20


@dataclass(frozen=True)
class Draw:
    table: pd.DataFrame
    settings: dict
    character: list = field(default_factory=list)  # text columns that R is not to make factors

    def to_json(self):
        columns = [_column_json(name, self.table[name], name in self.character) for name in self.table]
        return {"columns": columns, "settings": self.settings}

    @classmethod
    def from_json(cls, stored):
        table = pd.DataFrame({column["name"]: _column(column) for column in stored["columns"]})
        character = [column["name"] for column in stored["columns"] if column["type"] == "character"]
        return cls(table, stored["settings"], character)


def _column_json(name, column, character):
    levels = None
    if isinstance(column.dtype, pd.CategoricalDtype):
        kind, levels = "ordered" if column.cat.ordered else "factor", column.cat.categories.tolist()
    elif column.dtype.kind == "M":
        kind, column = "date", column.dt.strftime("%Y-%m-%d")
    else:
        kinds = {"f": "double", "i": "integer", "b": "logical"}
        kind = kinds.get(column.dtype.kind, "character" if character else "text")
    values = [None if pd.isna(value) else value for value in column.tolist()]
    return {"name": name, "type": kind, "levels": levels, "values": values}


def _column(stored):
    kind, values = stored["type"], stored["values"]
    if kind in ("factor", "ordered"):
        return pd.Categorical(values, stored["levels"], ordered=kind == "ordered")
    dtypes = {"double": float, "integer": "Int64", "logical": "boolean", "date": "datetime64[s]"}
    return pd.Series(values, dtype=dtypes.get(kind, "str"))


def r_answers(r_file, draws, shuffles=0):
    """For each draw, R's answer, and then its answers on shuffled rows. One R process does them all."""
    with tempfile.TemporaryDirectory() as folder:
        asked, answered = Path(folder, "draws.json"), Path(folder, "answers.json")
        asked.write_text(json.dumps([draw.to_json() for draw in draws]), "utf-8")
        rscript(HERE / "batch.R", r_file, asked, answered, shuffles)
        return [json.loads(line) for line in answered.read_text("utf-8").splitlines()]


def our_answer(ours, draw):
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        try:
            answer = ours(draw.table, draw.settings)
        except InputError as error:
            return {"error": str(error)}
        except Exception as error:
            return {"crash": repr(error)}
    return {"warnings": sorted({str(warning.message) for warning in raised})} | answer


def differences(got, want, tolerances=None):
    """What differs, by the name of the part. Two errors agree, whatever their words."""
    if "crash" in got:
        return {"crash": got["crash"]}
    if "error" in got or "error" in want:
        agree = "error" in got and "error" in want
        return {} if agree else {"error": f"{got.get('error', 'none')!r}, R: {want.get('error', 'none')!r}"}
    found = {}
    for part in want.keys() | got.keys():
        difference = _difference(got.get(part), want.get(part), (tolerances or {}).get(part, TOLERANCE))
        if difference:
            found[part] = difference
    return found


def _flat(value):
    """A list of strings or of floats. Matrices are read down the columns, and text line by line."""
    if isinstance(value, dict):
        return [np.nan if number is None else float(number) for number in value["numbers"]]
    values = [] if value is None else np.asarray(value, dtype=object).ravel(order="F").tolist()
    if all(isinstance(item, str) for item in values):
        return "\n".join(values).strip("\n").split("\n") if values else []
    return [np.nan if item is None else float(item) for item in values]


def _difference(got, want, tolerance):
    """`tolerance` is relative, or a pair of that and the size under which it counts as absolute."""
    got, want = _flat(got), _flat(want)
    if any(isinstance(item, str) for item in got[:1] + want[:1]):
        return next((f"{a!r}, R: {b!r}" for a, b in zip_longest(got, want) if a != b), None)
    if len(got) != len(want):
        return f"{len(got)} values, R: {len(want)}"
    relative, floor = tolerance if isinstance(tolerance, tuple) else (tolerance, 0)
    wrong = np.flatnonzero(~np.isclose(got, want, rtol=relative, atol=relative * floor, equal_nan=True))
    return f"[{wrong[0]}] {got[wrong[0]]:.12g}, R: {want[wrong[0]]:.12g}" if len(wrong) else None


def numbered_draw(draw, seed, number):
    return draw(np.random.default_rng([seed, number]))


def check_against_r(name, draw, ours, r_file, *, share=1.0, tolerances=None):
    """Fails on any difference, but for parts on which R disagrees with itself when the rows are shuffled."""
    seed = int(os.environ.get("STATREPORT_SEED", 1))
    numbers = range(max(1, round(int(os.environ.get("STATREPORT_DRAWS", 300)) * share)))
    if only := os.environ.get("STATREPORT_ONLY"):
        numbers = [int(number) for number in only.split(",")]
    counts, failures = Counter(), []
    for start in range(0, len(numbers), BATCH):
        draws = {number: numbered_draw(draw, seed, number) for number in numbers[start : start + BATCH]}
        differing = {}
        for (number, drawn), (want,) in zip(draws.items(), r_answers(r_file, draws.values()), strict=True):
            if found := differences(our_answer(ours, drawn), want, tolerances):
                differing[number] = found
            else:
                counts["refused" if "error" in want else "agree"] += 1
        again = r_answers(r_file, [draws[number] for number in differing], SHUFFLES) if differing else []
        for (number, found), (want, *shuffled) in zip(differing.items(), again, strict=True):
            unstable = {part for other in shuffled for part in differences(other, want, tolerances)}
            firm = {part: text for part, text in found.items() if part not in unstable}
            if "crash" in firm or (firm and "error" not in unstable):
                details = "".join(f"\n    {part}: {text}" for part, text in sorted(firm.items()))
                failures.append(f"draw {number}: {draws[number].settings}{details}")
            else:
                counts["unstable"] += 1
    report = (
        f"{name}, seed {seed}: {len(numbers)} draws. {counts['agree']} agree with R, {counts['refused']} are "
        f"refused by both, {len(failures)} differ, and {counts['unstable']} are left out because R "
        "disagrees with itself on shuffled rows."
    )
    print(f"\n{report}")
    assert not failures, "\n".join([report, *failures])
    assert only or counts["agree"] >= len(numbers) / 2, f"too few draws test anything. {report}"
