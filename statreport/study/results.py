"""A Study to results.json: every number in the paper, at full precision. docs/results.md lists the paths."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from statreport.study.outcome import FittedModel, Principal, Ranking, Study

FORMAT = 1

COEFFICIENT_COLUMNS = {
    "estimate": "coefficients",
    "std_error": "std_errors",
    "statistic": "test_statistics",
    "p_value": "p_values",
    "conf_low": "conf_low",
    "conf_high": "conf_high",
}


def study_results(study: Study) -> dict[str, Any]:
    groups = study.groups
    results = {
        "format": FORMAT,
        "seed": study.project.config.seed,
        "data": _data(study),
        "models": {name: _model(model) for name, model in study.models.items()},
        "companions": {name: _model(model) for name, model in study.companions.items()},
        "skipped": {name: skipped.message for name, skipped in study.skipped.items()},
        "rankings": [_ranking(ranking) for ranking in study.rankings],
        "nested": [{"models": names, "anova": table} for names, table in study.nested.items()],
        "pca": study.principal and _principal(study.principal),
        "groups": groups and vars(groups),
    }
    return plain({key: value for key, value in results.items() if value is not None})


def plain(value: Any) -> Any:
    """JSON's own types: tables go by row and then by column, and what is not finite is null."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.generic):
        return plain(value.item())
    if isinstance(value, pd.DataFrame):
        columns = value.columns.tolist()
        rows = zip(value.index.tolist(), value.to_numpy(object).tolist(), strict=True)
        return plain({name: dict(zip(columns, row, strict=True)) for name, row in rows})
    if isinstance(value, Mapping | pd.Series):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def _data(study: Study) -> dict[str, Any]:
    description = study.description
    variables: dict[str, dict[str, Any]] = {name: {"missing": n} for name, n in description.missing.items()}
    for name, summary in description.numeric.to_dict("index").items():
        variables[name] |= summary
    for name, counts in description.counts.items():
        variables[name] |= {"counts": counts, "shares": counts / counts.sum()}
    for name, mode in description.modes.items():
        variables[name]["mode"] = int(mode)
    return {
        "rows": len(study.data.frame),
        "train_rows": len(study.data.train),
        "test_rows": len(study.data.test),
        "variables": variables,
        "correlations": description.correlations,
    }


def _model(model: FittedModel) -> dict[str, Any]:
    table, settings = model.coefficients, model.plan.settings
    entry: dict[str, Any] = {
        "method": settings.method,
        "formula": settings.formula,
        "response": model.response,
        "family": model.family,
        "link": model.link,
        "vcov": settings.vcov,
        **{
            key: table[column]
            for column, key in COEFFICIENT_COLUMNS.items()
            if column in table and (column == "estimate" or model.plan.group == "regression")
        },
        "statistics": model.statistics,
        "train": model.train.scores,
        "test": model.test and model.test.scores,
        "rows": {
            "train": len(model.train.rows),
            "test": len(model.test.rows) if model.test else 0,
            "dropped": model.fit.design.dropped,
            "incomplete_test": model.incomplete_test_rows,
            "unseen_test": model.unseen_test_rows,
        },
        "warnings": model.fit.warnings,
        "removed_terms": model.removed_terms if settings.step else None,
        "ratios": model.ratios,
        "anova": model.anova,
    }
    if model.penalty:
        entry |= {"lambda": model.penalty.value, "alpha": settings.alpha}
        entry |= {key: getattr(model.penalty, key) for key in ("zeros", "zeros_at_min", "zeros_at_1se")}
        entry |= {
            key: getattr(model.fit, key) for key in ("lambda_min", "lambda_1se", "lambdas", "cvm", "cvsd")
        }
    if model.components:
        entry |= {
            "ncomp": model.components.ncomp,
            "original_coefficients": model.components.original,
            "by_ncomp": model.components.by_ncomp,
            "rmsep": model.fit.rmsep(),
            "loadings": model.fit.loadings.set_axis(range(1, model.fit.ncomp + 1), axis=1),
        }
    for part in (model.collinearity, model.diagnostics):
        entry |= vars(part) if part else {}
    return {key: value for key, value in entry.items() if value is not None}


def _ranking(ranking: Ranking) -> dict[str, Any]:
    leads: dict[str, dict[str, Any]] = {}
    for (ahead, behind), lead in ranking.leads.items():
        leads.setdefault(ahead, {})[behind] = asdict(lead)
    return vars(ranking) | {"best": next(iter(ranking.scores)), "leads": leads}


def _principal(principal: Principal) -> dict[str, Any]:
    return {
        "model": principal.model,
        "rows": principal.rows,
        "eigenvalues_above_one": (principal.variance["eigenvalue"] > 1).sum(),
        "variance": principal.variance,
        "train_variance": principal.train_variance,
        "scores": principal.scores,
    }
