"""A study's model applied to the rows of a new file."""

import os
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from statreport.data.cells import MISSING, quoted, tidy
from statreport.data.factors import folded, value_factor
from statreport.data.read import ReadOptions, Table, find_column, read_table
from statreport.errors import InputError, RWarning, did_you_mean
from statreport.formula.design import NewRows
from statreport.formula.spec import DesignSpec
from statreport.spreadsheet import inert
from statreport.study.dataset import load_dataset, read_options
from statreport.study.fitting import Fitter
from statreport.study.load import Project, load_project
from statreport.study.outcome import FittedModel
from statreport.study.plan import plan_models


def predict_file(
    config: Project | str | os.PathLike[str], newdata: str | os.PathLike[str], model: str | None = None
) -> pd.DataFrame:
    """The new file's columns, then the predictions: NA where a row lacks something that the model needs.

    The model is the study's first unless named. `attrs["notes"]` has lines to show the user.
    """
    project = config if isinstance(config, Project) else load_project(config)
    models = project.config.models
    name = find_column(model, models) if model else next(iter(models))
    if name is None:
        raise InputError(
            f'no model "{model}". The study has {", ".join(models)}{did_you_mean(model or "", models)}'
        )
    alone = project.config.model_copy(update={"models": {name: models[name]}})
    project, data = load_dataset(replace(project, config=alone))
    fitted = Fitter(data, project.config).fit(plan_models(project.config)[0])
    spec = fitted.fit.design.spec
    known = data.frame[list(dict.fromkeys(spec.predictor_variables + spec.offset_variables))]
    table, found = _read(Path(newdata), known, _options(project, Path(newdata)))
    try:
        inputs = {column: _like(table.frame[found[column]], known[column], project) for column in known}
        rows = spec.new_rows(_without_idle_levels(inputs, spec, table.frame.index), frozen=True)
    except InputError as error:
        raise error.at(Path(newdata).name) from None
    with warnings.catch_warnings(record=True, action="always", category=RWarning) as raised:
        predictions, meaning = _predictions(fitted, rows)
    parts = [table.frame.reset_index(drop=True)]
    if not isinstance(table.frame.index, pd.RangeIndex):
        parts.insert(0, pd.DataFrame({"index": table.frame.index}))
    for column, values in predictions.items():
        while column in table.frame:
            column = f"{name}_{column}"
        parts.append(pd.DataFrame({column: values}))
    scored = pd.concat(parts, axis=1)
    gaps = int(pd.isna(next(iter(predictions.values()))).sum())
    notes = [table.how, f"Model {name}: {meaning}"]
    notes += [f"{gaps:,} of {len(scored):,} rows are incomplete, and get NA"] if gaps else []
    cautions = (*fitted.fit.warnings, *rows.warnings, *(str(warning.message) for warning in raised or ()))
    scored.attrs["notes"] = notes + [f"Warning: {text}" for text in dict.fromkeys(cautions)]
    return scored


def predictions_csv(scored: pd.DataFrame) -> bytes:
    """Numbers at full precision, and text that a spreadsheet will not run."""
    columns = []
    for _, values in scored.items():
        if values.dtype.kind in "if":
            text = pa.array(values).cast(pa.string())
        else:
            factor = values if isinstance(values.dtype, pd.CategoricalDtype) else value_factor(values)
            levels = pa.array([_field(str(level)) for level in factor.cat.categories], pa.string())
            codes = factor.cat.codes.to_numpy()
            text = levels.take(pa.array(codes, mask=codes < 0))
        columns.append(text.fill_null("NA").cast(pa.large_string()))
    lines = pc.binary_join_element_wise(*columns, pa.scalar(",", pa.large_string()))
    return "\n".join([",".join(_field(str(name)) for name in scored), *lines.to_pylist(), ""]).encode()


def _field(text: str) -> str:
    # Quotes also keep a semicolon or a tab from starting a new cell, and so a formula.
    text = inert(text)
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in ',;"\t\r\n') else text


def _options(project: Project, file: Path) -> ReadOptions:
    """How values are spelt carries over to a new file. Its layout does only if it cannot be found afresh."""
    study = read_options(project.config)
    if file.is_file() and file.samefile(project.data_file):
        return study
    return ReadOptions(na=study.na, date_format=study.date_format) if _stands_alone(study) else study


def _stands_alone(options: ReadOptions) -> bool:
    return not (options.columns or options.header is not None or options.mark)


def _read(file: Path, known: pd.DataFrame, options: ReadOptions) -> tuple[Table, dict[str, str]]:
    """The table, and the file's name for each of the model's columns. Other columns stay as typed."""
    found: dict[str, str] = {}
    types: dict[str, str] = {}
    for name, values in known.items():
        is_factor = isinstance(values.dtype, pd.CategoricalDtype)
        types[str(name)] = (
            "text" if is_factor else {"M": "date", "b": "text"}.get(values.dtype.kind, "number")
        )

    def needed(columns: list[str]) -> list[str]:
        for name in types:
            if (column := find_column(name, columns)) is None:
                raise InputError(
                    f'{file.name}: no column "{name}", which the model needs{did_you_mean(name, columns)}'
                )
            found[name] = column
        return columns

    options = replace(options, types=types)
    return read_table(file, options, needed=needed, others="text", keep_empty=True), found


def _like(values: pd.Series, known: pd.Series, project: Project) -> pd.Series:
    """A new column of text among the study's levels, however each is spelt."""
    if known.dtype.kind in "ifM":
        return values
    if not isinstance(values.dtype, pd.CategoricalDtype):
        values = value_factor(values).set_axis(values.index).rename(values.name)
    logical = known.dtype.kind == "b"
    levels = ["FALSE", "TRUE"] if logical else [str(level) for level in known.cat.categories]
    places = {_key(level): i for i, level in enumerate(levels)} | (
        {"f": 0, "t": 1, 0.0: 0, 1.0: 1} if logical else {}
    )
    exact = dict.fromkeys((*MISSING, *(project.config.data.na or ())), -1) | {
        level: i for i, level in enumerate(levels)
    }
    codes = values.cat.codes.to_numpy()
    recode = []
    for code, cell in enumerate(map(tidy, values.cat.categories)):
        recode.append(exact.get(cell, places.get(_key(cell), -2)))
        if recode[-1] == -2 and (codes == code).any():
            raise InputError(
                f"row {(codes == code).argmax() + 1:,}, column {quoted(str(values.name))}: the model has never seen "
                f"the level {quoted(cell)}. Correct the cell, or empty it to get NA{did_you_mean(cell, levels)}"
            )
    codes = np.array([*recode, -1])[codes]
    if logical:
        return pd.Series(codes == 1, values.index, "boolean").mask(codes < 0)
    return pd.Series(pd.Categorical.from_codes(codes, dtype=known.dtype), values.index)


def _without_idle_levels(inputs: dict[str, pd.Series], spec: DesignSpec, index: pd.Index) -> pd.DataFrame:
    """A row that lacks a value gets NA in any case, so a level that the fit never saw is no fault there."""
    frame = pd.DataFrame(inputs, index=index)
    # Inside a function such as is.na, a gap need not cost the row.
    bare = {label.strip("`") for parts in spec.column_parts for label, _ in parts}
    incomplete = frame[[name for name in frame if name in bare]].isna().any(axis=1).to_numpy()
    for name in bare.intersection(frame):
        if isinstance(frame[name].dtype, pd.CategoricalDtype):
            frame[name] = frame[name].mask(incomplete)
    return frame


def _key(level: str) -> str | float:
    try:
        return float(level)
    except ValueError:
        return folded(level)


def _predictions(model: FittedModel, rows: NewRows) -> tuple[dict[str, np.ndarray], str]:
    response = model.fit.design.response
    if model.plan.method == "lm":
        band = model.fit.predict(rows, interval="prediction").to_numpy()
        meaning = f"predictions of {response.label}, with 95% prediction intervals"
        return dict(zip(("prediction", "lower", "upper"), band.T, strict=True)), meaning
    choice = {"s": model.penalty.value} if model.penalty else {}
    choice |= {"ncomp": model.components.ncomp} if model.components else {}
    predicted = np.asarray(model.fit.predict(rows, type="response", **choice))
    if not model.classes:
        share = "the share of successes in " if response.kind == "matrix" else ""
        return {"prediction": predicted}, f"predictions of {share}{response.label}"
    failure, event = model.classes
    classes = np.where(np.isnan(predicted), None, np.where(predicted > 0.5, event, failure))  # type: ignore[call-overload]
    return {"probability": predicted, "class": classes}, f"the probability that {response.label} is {event}"
