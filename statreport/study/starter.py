"""A first study from a data file or an example, for `statreport init`."""

import json
import math
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, fields
from importlib.resources import as_file, files
from pathlib import Path

import numpy as np
import pandas as pd

from statreport.data.cells import quoted
from statreport.data.factors import level_name
from statreport.data.read import ReadOptions, Table, find_column, read_table
from statreport.errors import InputError, did_you_mean
from statreport.formula.deparse import deparse_name
from statreport.rbase.random import RandomState
from statreport.study.load import CONFIG_NAME
from statreport.study.screening import Kind, is_identifier, response_kind, screen_columns
from statreport.study.validate import dotted

_TRAIN_SHARE = 0.75
_SEED = 1
_ROWS_FOR_TEST = 100
_ROWS_FOR_CV = 10
_RARE = 5

Keys = dict[str, object]


@dataclass(frozen=True)
class Started:
    files: tuple[Path, ...]
    notes: tuple[str, ...] = ()


def start_study(
    folder: str | os.PathLike[str], data: str | os.PathLike[str], response: str, options: ReadOptions
) -> Started:
    """Write a config that suits the data, with a copy of the data beside it."""
    folder, data = Path(folder), Path(data).expanduser()
    _refuse_overwrite([folder / CONFIG_NAME])
    table = read_table(data, options, lenient=True)
    found = find_column(response, table.frame.columns)
    if found is None:
        raise InputError(
            f'no column "{response}" in {data.name}{did_you_mean(response, table.frame.columns)}'
        )
    # A fault matters only in a column that the study would use.
    faults = [
        fault for name, fault in table.faults.items() if name == found or not _is_label(table.frame[name])
    ]
    if faults:
        raise InputError(
            "\n".join(faults[:10]) + "\nFor init, a key under [data] is an option, such as --na X."
        )
    text, notes = _config(table, found, data.name, options)
    copy = folder / data.name
    sources = {} if copy.exists() and copy.samefile(data) else {copy: data}
    return Started(_create({**sources, folder / CONFIG_NAME: text.encode()}), (table.how, *notes))


def copy_example(folder: str | os.PathLike[str], name: str) -> Started:
    with as_file(files("statreport.examples").joinpath("abalone")) as known:
        examples = {
            config.parent.name: config.parent for config in sorted(known.parent.glob(f"*/{CONFIG_NAME}"))
        }
    if (source := examples.get(name.casefold())) is None:
        raise InputError(
            f'no example "{name}". There are: {", ".join(examples)}{did_you_mean(name, examples)}'
        )
    contents = [
        file for file in sorted(source.rglob("*")) if file.is_file() and "__pycache__" not in file.parts
    ]
    return Started(_create({Path(folder) / file.relative_to(source): file for file in contents}))


def _is_label(values: pd.Series) -> bool:
    """Whether a column that mixes numbers and words is an identifier or text, not numbers with a slip."""
    numbers = pd.to_numeric(values.cat.categories.str.replace(",", ""), errors="coerce").to_numpy()
    worded, decimal = np.isnan(numbers).mean(), (numbers % 1 > 0).any()
    measured = values.cat.categories.str.contains(r"^[<>~$€£(]?\s*[-+]?[\d.,]+\s*\D{0,8}$").mean()
    named = is_identifier(pd.Series([1, 2, 3], name=values.name))
    return named or (is_identifier(values) and worded > 0.1 and measured < 0.9 and not decimal)


def _config(table: Table, response: str, path: str, options: ReadOptions) -> tuple[str, list[str]]:
    kind = response_kind(table.frame[response])
    screened = screen_columns(table.frame, response)
    by_reason: dict[str, list[str]] = {}
    for name, reason in screened.left_out.items():
        by_reason.setdefault(reason, []).append(name)
    notes = [f"Left out ({reason}): {_listed(names)}" for reason, names in by_reason.items()]
    if not screened.kept:
        raise InputError("\n".join([f"{path} has no column that could predict {quoted(response)}", *notes]))
    frame = table.frame[[response, *screened.kept]]
    complete = frame.notna().all(axis=1).to_numpy()
    rows = int(complete.sum())
    if rows < 3:
        raise InputError(f"{path} has only {rows} complete rows, too few for a model")
    factors = [name for name in screened.kept if isinstance(frame[name].dtype, pd.CategoricalDtype)]
    counts = {name: frame[name][complete].value_counts(sort=False).loc[lambda n: n > 0] for name in factors}
    width = len(screened.kept) + sum(len(count) - 2 for count in counts.values())
    rarer = int(frame[response][complete].value_counts().min()) if kind == "binary" else rows
    split = rows >= _ROWS_FOR_TEST and rarer >= 30 and _splits_well(frame, complete, factors)
    fitted = math.floor(rows * _TRAIN_SHARE) if split else rows
    models = _models(kind, fitted, width, rarer)

    variables: dict[str, Keys] = {}
    for name, count in counts.items():
        if rare := [str(level) for level in count.index[count < _RARE]]:
            notes.append(
                f"{quoted(name)} has levels with under {_RARE} rows, so their estimates are rough: {_listed(rare)}"
            )
        if count.iloc[0] < _RARE <= count.max() and not frame[name].cat.ordered:
            levels = sorted(frame[name].cat.categories, key=lambda level: level != count.idxmax())
            variables[name] = {"levels": levels}
            notes.append(f"The reference level of {quoted(name)} is its commonest, {quoted(levels[0])}")
    summary = f"{quoted(response)} is {'a count' if kind == 'count' else kind}"
    if kind == "binary":
        low, high = (level_name(value) for value in frame[response].dropna().drop_duplicates().sort_values())
        summary += f", and the models give the probability of {quoted(high)}"
        if frame[response].dtype.kind in "if" and (low, high) != ("0", "1"):
            variables[response] = {"type": "factor"}
    if width + 1 >= fitted:
        notes.append(
            f"With {width:,} coefficients for {fitted:,} rows, only penalised and component models can be fitted"
        )
    if rows < len(frame):
        notes.append(
            f"{len(frame) - rows:,} of {len(frame):,} rows have a missing value, and no model will use them"
        )
    if not split:
        notes.append("No test set: there are too few rows, overall or at some level, to spare any")

    everything = not screened.left_out
    terms = "." if everything else " + ".join(map(deparse_name, screened.kept))
    # `. - x` is short, but it still reads x and drops the rows where x is missing.
    harmless = all(name not in table.faults and not table.frame[name].hasnans for name in screened.left_out)
    if not everything and harmless and len(screened.kept) > 30:
        terms = " - ".join([".", *map(deparse_name, screened.left_out)])
    given = {f.name: getattr(options, f.name) for f in fields(options) if f.name != "types"}
    lines = [
        "# Build the paper with: statreport build",
        f"title = {_toml(f'Regression models of {table.labels.get(response, response)}')}",
        '# authors = ["Your Name"]',
        'language = "en"   # or "zh"',
        "",
        "# As in R. It holds for every model that has no formula of its own.",
        *(f"# {note}" for note in notes if note.startswith("Left out")),
        f"formula = {_toml(f'{deparse_name(response)} ~ {terms}')}",
        f"seed = {_SEED}   # for the split and for cross-validation",
        *_section(
            ["data"], {"path": path} | {key: value for key, value in given.items() if value is not None}
        ),
        ("" if split else "# ")
        + f"train = {_TRAIN_SHARE}   # a share, or R's subset; the rest are the test set",
        "",
        "# Under [variables.NAME] a column can have a label, a unit and a description for the paper.",
        *(line for name, keys in variables.items() for line in _section(["variables", name], keys)),
        *(line for name, keys in models.items() for line in _section(["models", name], keys)),
        "",
        '[extras]   # also: anova, vif, coefficient_plot, robust = "HC3", step = "AIC"',
        f"diagnostics = {_toml(width + 1 < fitted)}",
        *(["ratios = true   # odds ratios or rate ratios"] if {"logistic", "poisson"} & set(models) else []),
    ]
    return "\n".join(lines) + "\n", [f"{summary}. Models: {', '.join(models)}", *notes]


def _splits_well(frame: pd.DataFrame, complete: np.ndarray, factors: list[str]) -> bool:
    """Whether every factor keeps two levels among the rows that the study will draw."""
    if not factors:
        return True
    train = RandomState(_SEED).sample(len(frame), math.floor(_TRAIN_SHARE * len(frame)))
    return all(frame[name].iloc[train][complete[train]].nunique() > 1 for name in factors)


def _models(kind: Kind, rows: int, width: int, rarer: int) -> dict[str, Keys]:
    family: Keys = {"binary": {"family": "binomial"}, "count": {"family": "poisson"}}.get(kind, {})  # type: ignore[assignment]
    models: dict[str, Keys] = {}
    if width + 1 < rows:
        if kind != "binary":
            models["linear"] = {"method": "lm"}
        if family:
            models["logistic" if kind == "binary" else "poisson"] = {"method": "glm", **family}
    if width > 1 and rows >= _ROWS_FOR_CV and rarer >= 8:
        folds: Keys = {"nfolds": max(3, rows // 3)} if rows < 30 else {}
        models |= {method: {"method": method, **family, **folds} for method in ("ridge", "lasso")}
        if kind != "binary" and width > 3:
            models |= {method: {"method": method, **folds} for method in ("pls", "pcr")}
    if not models:
        raise InputError(
            f"there are too few rows ({rows}) or cases for {width:,} coefficients, even to cross-validate a "
            "penalised model. Keep fewer columns in the file"
        )
    return models


def _listed(names: list[str]) -> str:
    return ", ".join(map(quoted, names[:8])) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")


def _section(key: list[str], keys: Keys) -> list[str]:
    # TOML's bare keys are ASCII.
    heading = ".".join(
        dotted([part]) if part.isascii() and part.isprintable() else _toml(part) for part in key
    )
    return ["", f"[{heading}]", *(f"{name} = {_toml(value)}" for name, value in keys.items())]


def _toml(value: object) -> str:
    return re.sub("\x7f", r"\\u007f", json.dumps(value, ensure_ascii=False))


def _refuse_overwrite(targets: list[Path]) -> None:
    for target in targets:
        if os.path.lexists(target):
            raise InputError(
                f"{target} exists already, and init never overwrites a file. Choose another folder"
            )


def _create(contents: Mapping[Path, Path | bytes]) -> tuple[Path, ...]:
    """All the files or none. Exclusive creation spares even a file that appears meanwhile."""
    _refuse_overwrite(list(contents))
    made: list[Path] = []
    try:
        for target, content in contents.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as file:
                made.append(target)
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    with content.open("rb") as source:
                        shutil.copyfileobj(source, file)
    except BaseException as error:
        for path in made:
            path.unlink()
        if isinstance(error, OSError):
            raise InputError(f"{target}: cannot write this file: {error.strerror}") from None
        raise
    return tuple(made)
