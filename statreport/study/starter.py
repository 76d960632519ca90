"""A first study from a data file or an example, for `statreport init`."""

import json
import math
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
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
from statreport.study.screening import is_identifier, response_kind, screen_columns
from statreport.study.suitable import RARE, Keys, Shape, suitable_models
from statreport.study.validate import dotted

_TRAIN_SHARE = 0.75
_SEED = 1
_ROWS_FOR_TEST = 100
_SKEWED = 1.5


@dataclass(frozen=True)
class Started:
    files: tuple[Path, ...]
    notes: tuple[str, ...] = ()


def start_study(
    folder: str | os.PathLike[str],
    data: str | os.PathLike[str],
    response: str,
    options: ReadOptions,
    drop: Sequence[str] = (),
) -> Started:
    """Write a config that suits the data, with a copy of the data beside it."""
    folder, data = Path(folder), Path(data).expanduser()
    _refuse_overwrite([folder / CONFIG_NAME])
    table = read_table(data, options, lenient=True)

    def column(name: str) -> str:
        if (found := find_column(name, table.frame.columns)) is None:
            raise InputError(f'no column "{name}" in {data.name}{did_you_mean(name, table.frame.columns)}')
        return found

    response, drop = column(response), [column(name) for name in drop]
    if response in drop:
        raise InputError(f"{quoted(response)} is the response, and so cannot be dropped")
    options = replace(options, types={column(name): kind for name, kind in options.types.items()})
    # A fault matters only in a column that the study would use.
    faults = [
        fault if name == response else f"{fault}. Or leave the column out, with --drop={shlex.quote(name)}"
        for name, fault in table.faults.items()
        if name == response or not (name in drop or _is_label(table.frame[name]))
    ]
    if faults:
        raise InputError("\n".join(faults[:10]))
    text, notes = _config(table, response, data.name, options, drop)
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


def _config(
    table: Table, response: str, path: str, options: ReadOptions, drop: Sequence[str]
) -> tuple[str, list[str]]:
    kind = response_kind(table.frame[response])
    screened = screen_columns(table.frame, response, drop)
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
    drawn = np.zeros(len(frame), bool)
    drawn[RandomState(_SEED).sample(len(frame), math.floor(_TRAIN_SHARE * len(frame)))] = True
    training = frame[drawn & complete]
    split = rows >= _ROWS_FOR_TEST and rarer >= 30 and all(training[name].nunique() > 1 for name in factors)
    if not split:
        training = frame[complete]
    rarer = (
        int(training[response].value_counts().loc[lambda n: n > 0].min())
        if kind == "binary"
        else len(training)
    )
    shape = Shape(kind, len(training), width, len(screened.kept) - len(factors), rarer)
    models = suitable_models(shape, training, response)

    variables: dict[str, Keys] = {name: {"type": given} for name, given in options.types.items()}
    for name, count in counts.items():
        if rare := [str(level) for level in count.index[count < RARE]]:
            notes.append(
                f"{quoted(name)} has levels with under {RARE} rows, so their estimates are rough: {_listed(rare)}"
            )
        if count.iloc[0] < RARE <= count.max() and not frame[name].cat.ordered:
            levels = sorted(frame[name].cat.categories, key=lambda level: level != count.idxmax())
            variables.setdefault(name, {})["levels"] = levels
            notes.append(f"The reference level of {quoted(name)} is its commonest, {quoted(levels[0])}")
    summary = f"{quoted(response)} is {'a count' if kind == 'count' else kind}"
    if kind == "binary":
        low, high = (level_name(value) for value in frame[response].dropna().drop_duplicates().sort_values())
        summary += f", and the models give the probability of {quoted(high)}"
        if frame[response].dtype.kind in "if" and (low, high) != ("0", "1"):
            variables[response] = {"type": "factor"}
    if not shape.estimable:
        cases = f"{rarer:,} rows of the rarer outcome" if kind == "binary" else f"{shape.rows:,} rows"
        notes.append(f"With {width:,} coefficients for {cases}, every model needs a penalty or components")
    if kind == "continuous" and training[response].min() > 0 and training[response].skew() > _SKEWED:
        notes.append(
            f"{quoted(response)} is positive and skewed, so log({deparse_name(response)}) in the formula may fit better"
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
        '# title = "Your title"   # by default, one that names the response',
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
        f"diagnostics = {_toml(shape.estimable)}",
        *(
            [f"ratios = {_toml(shape.quick_to_profile)}   # odds ratios or rate ratios"]
            if {"logistic", "poisson"} & set(models)
            else []
        ),
    ]
    return "\n".join(lines) + "\n", [f"{summary}. Models: {', '.join(models)}", *notes]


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
