"""A study's data file to its table, with the config's levels and its split into training and test rows."""

import math
from collections.abc import Sequence
from dataclasses import fields

import numpy as np
import pandas as pd

from statreport.data.options import ReadOptions
from statreport.data.read import read_table
from statreport.errors import InputError, did_you_mean
from statreport.formula.subset import select_rows
from statreport.rbase.random import RandomState
from statreport.study.columns import match_project
from statreport.study.config import Config
from statreport.study.load import Project
from statreport.study.outcome import Dataset

Level = str | int | float | bool


def read_options(config: Config) -> ReadOptions:
    types = {name: "factor" if v.levels else v.type for name, v in config.variables.items()}
    given = {
        field.name: getattr(config.data, field.name) for field in fields(ReadOptions) if field.name != "types"
    }
    return ReadOptions(**given, types={name: kind for name, kind in types.items() if kind})


def load_dataset(project: Project) -> tuple[Project, Dataset]:
    """The data, and the project with its columns spelt as the file spells them."""
    if not project.data_file.is_file():
        nearest = did_you_mean(project.data_file.name, (file.name for file in project.folder.iterdir()))
        raise InputError(f'{project.place("data.path")}: no file "{project.config.data.path}"{nearest}')
    header: list[str] = []
    used: list[str] = []

    def needed(columns: list[str]) -> list[str]:
        nonlocal project, header, used
        header = columns
        project, used = match_project(project, columns)
        return used

    table = read_table(project.data_file, read_options(project.config), needed=needed)
    frame = table.frame[used]
    for name, variable in project.config.variables.items():
        if variable.levels and name in frame:
            with project.at("variables", name, "levels"):
                frame[name] = with_levels(frame[name], variable.levels)
    with project.at("data", "train"):
        train = _training_rows(project.config, frame)
    held_out = np.ones(len(frame), dtype=bool)
    held_out[train] = False
    return project, Dataset(frame, train, np.flatnonzero(held_out), table.how, table.labels, tuple(header))


def with_levels(column: pd.Series, levels: Sequence[Level]) -> pd.Series:
    """The column as a factor of these levels. R would make any other value NA, and lose its row in silence."""
    factor = column.astype("category")
    present = factor.cat.remove_unused_categories().cat.categories
    by_folded = {_folded(level): str(level) for level in present}
    exact = set(map(str, present))
    names = [
        str(level) if str(level) in exact else by_folded.get(_folded(level), str(level)) for level in levels
    ]
    if len(set(names)) < len(names):
        raise InputError(f'"{next(name for name in names if names.count(name) > 1)}" is listed twice')
    for level in present:
        if str(level) not in names:
            row = int(np.argmax(factor == level)) + 1
            raise InputError(
                f'row {row:,} has "{level}", which is not listed. List every level, the reference first'
            )
    return factor.cat.rename_categories(str).cat.set_categories(names)


def _folded(level: Level) -> str | float:
    try:
        return float(str(level))
    except ValueError:
        return str(level).casefold()


def _training_rows(config: Config, frame: pd.DataFrame) -> np.ndarray:
    train, n = config.data.train, len(frame)
    if train is None:
        return np.arange(n)
    if isinstance(train, str):
        rows = select_rows(train, frame)
    else:
        rows = RandomState(config.seed).sample(n, math.floor(train * n))
    if not len(rows):
        raise InputError(f"{train} selects none of the {n:,} rows")
    if (np.bincount(rows) > 1).any():
        raise InputError(f"{train} selects row {np.bincount(rows).argmax() + 1:,} more than once")
    return rows


def take_rows(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """Those rows; a run of them is taken without a copy."""
    run = len(rows) and bool((np.diff(rows) == 1).all())
    return frame.iloc[rows[0] : rows[-1] + 1] if run else frame.take(rows)
