"""Hashes of a study's data and models, by which a fixture is known to belong to it.

Users store these in their fixtures, so what goes into them must never change within a fixture format.
"""

import hashlib
import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from statreport.formula.deparse import deparse
from statreport.formula.parser import parse_formula
from statreport.study.outcome import FittedModel, Study


@dataclass(frozen=True)
class Fingerprint:
    data: str
    models: dict[str, str]


def fingerprint(study: Study) -> Fingerprint:
    models = {name: _model_hash(model, study) for name, model in (study.models | study.companions).items()}
    return Fingerprint(data_hash(study.data.frame), models)


def data_hash(frame: pd.DataFrame) -> str:
    """Of the cleaned table, so that saving the same values another way changes nothing."""
    digest = hashlib.sha256()
    for name, column in frame.items():
        levels: list[object] = []
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = [bool(column.cat.ordered), *map(str, column.cat.categories)]
            values = column.cat.codes.to_numpy("<i4")
        else:
            if pd.api.types.is_datetime64_any_dtype(column):
                column = (column.dt.tz_localize(None) - pd.Timestamp(0)).dt.total_seconds()
            values = column.to_numpy("<f8", na_value=np.nan)
            # NaN and zero each have more than one pattern of bits.
            values = np.where(np.isnan(values), np.nan, values + 0.0)
        digest.update(json.dumps([name, levels, len(values)]).encode())
        digest.update(np.ascontiguousarray(values).data)
    return digest.hexdigest()


def _model_hash(model: FittedModel, study: Study) -> str:
    config, plan = study.project.config, model.plan
    # Only settings off their defaults count, so that a setting added later leaves old fixtures fresh.
    settings = plan.settings.model_dump(exclude_defaults=True, exclude={"label"}, by_alias=True)
    settings["formula"] = deparse(parse_formula(plan.formula))
    if plan.group != "regression":
        settings["seed"] = config.seed
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    digest.update(np.ascontiguousarray(study.data.train, "<i8").data)
    return digest.hexdigest()[:16]
