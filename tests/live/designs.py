"""Draws that compare the design matrix itself, with far more calls and crossing than a fit could bear."""

import re
import warnings

import numpy as np
from live.differential import HERE, Draw
from live.random_formulas import fill, random_options, random_right_side, random_variables
from live.random_tables import pick, random_predictors

from statreport.errors import InputError, RWarning
from statreport.formula.design import build_design

R_FILE = HERE / "design.R"
# Entries are in units of their column's size: see design.R.
TOLERANCES = {"x": (1e-6, 0.1), "new_x": (1e-6, 0.1)}


def random_algebra(rng, variables, depth):
    if not depth or rng.random() < 0.2:
        return pick(rng, variables)
    left, right = (random_algebra(rng, variables, depth - 1) for _ in range(2))
    shapes = ["{} + {}", "({} + {})", "({} + {})", "{}*{}", "{}:{}", "{}/{}", "{} %in% {}", "({} + {})^2"]
    return pick(rng, [*shapes, "({} + {})^3"]).format(left, right)


def rows_to_predict(rng, formula, count):
    """R runs cut and relevel afresh on new rows, and stops where we go on. It gets all the rows there."""
    if re.search(r"cut\(.*, \d|relevel\(factor", formula) or rng.random() < 0.3:
        return list(range(count))
    return rng.permutation(count)[: max(3, count // 4)].tolist()


def draw(rng):
    predictors = random_predictors(rng, rows=int(rng.integers(20, 50)))
    table = predictors.table.assign(y=np.round(rng.normal(size=len(predictors.table)), 2))
    if rng.random() < 0.3:
        variables = random_variables(rng, predictors, 0.1)
        right = random_algebra(rng, variables, 3) + pick(rng, ["", "", " - 1"])
        if rng.random() < 0.3:
            right += " + {0} + {1} - {1}:{0}".format(*variables)
    else:
        right = random_right_side(rng, predictors, calls=0.8)
    if rng.random() < 0.1:
        right += fill(rng, " + offset(log({p}))", predictors)
    settings = {"formula": f"y ~ {right}", **random_options(rng, predictors, table)}
    return Draw(table, settings | {"new_rows": rows_to_predict(rng, right, len(table))})


def ours(table, settings):
    options = {name: settings.get(name) for name in ("subset", "weights", "offset")}
    design = build_design(settings["formula"], table, **options)
    for message in design.warnings:
        warnings.warn(message, RWarning, stacklevel=1)
    sizes = np.abs(design.x).max(axis=0)
    units = sizes + 1e-8 * sizes.max(initial=0) + 1e-300
    try:
        new_x = design.spec.new_rows(table.iloc[settings["new_rows"]]).x / units
    except InputError:
        new_x = "refused"
    back = np.argsort(design.rows, kind="stable")
    return {
        "names": design.columns,
        "assign": design.assign,
        "units": units,
        "x": design.x[back] / units,
        "new_x": new_x,
        "y": design.response.values[back],
        "weights": None if design.weights is None else design.weights[back],
        "offset": None if design.offset is None else design.offset[back],
        "dropped": design.dropped,
    }
