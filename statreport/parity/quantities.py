"""Which of a study's numbers are compared with R's, and what counts as a difference in each."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from statreport.study.outcome import FittedModel, Scored, Study
from statreport.study.results import plain

FIRST = 20
"""How many training rows and fold numbers a fixture records."""

NOISE = 1e-3
"""A value that cancels to nearly zero is compared relative to this share of its natural scale."""

_STATISTICS = ("nobs", "df_residual", "deviance", "aic", "null_deviance", "dispersion", "theta")
_LM_STATISTICS = (*_STATISTICS[:4], "r_squared", "adj_r_squared", "sigma", "statistic")


@dataclass(frozen=True)
class Quantity:
    name: str
    values: Any
    """A number, or lists and tables of them, as in results.json."""
    floor: float | Mapping[str, float] = 0.0
    """Differences are relative to the larger value, or to this where both are smaller; by name at any depth."""
    named: bool = False
    """R's names must be ours, in our order."""
    by_position: bool = False
    """R has names of its own for the columns."""
    unsigned: bool = False
    """A table whose columns are each defined only up to sign."""


@dataclass(frozen=True)
class Part:
    name: str
    path: tuple[str, ...]
    """Where a fixture holds it."""
    quantities: tuple[Quantity, ...]


def study_parts(study: Study, results: dict[str, Any]) -> Iterator[Part]:
    def part(key: str, quantities: Iterable[Quantity]) -> Part:
        # A model may be called pca too.
        return Part(f"{key} (study)" if key in study.models else key, (key,), tuple(quantities))

    for section, models in (("models", study.models), ("companions", study.companions)):
        for name, model in models.items():
            yield Part(name, (section, name), tuple(_model(model, results[section][name])))
    yield part("data", _data(study, results["data"]))
    if comparisons := tuple(_comparisons(study, results)):
        yield part("comparisons", comparisons)
    if pca := results.get("pca"):
        largest = pca["variance"]["1"]["eigenvalue"]
        variance = Quantity(
            "variance", pca["variance"], {"eigenvalue": largest * NOISE**2, "share": NOISE**2}
        )
        tied = {f"PC{k}" for k in _tied([row["eigenvalue"] for row in pca["variance"].values()])}
        rows = {number: _without(row, tied) for number, row in pca["scores"].items()}
        scores = Quantity("scores", rows, largest**0.5 * NOISE, unsigned=True)
        yield part("pca", (variance, scores))
    if groups := results.get("groups"):
        spreads = (study.description.numeric["sd"].fillna(0) * NOISE).to_dict()
        floors = {"means": spreads, "sds": spreads, "sizes": 0.0, "counts": 0.0, "p_values": 0.0}
        quantities = (Quantity(key, groups[key], floor) for key, floor in floors.items() if groups[key])
        yield part("groups", quantities)


def extras_of(model: FittedModel) -> list[str]:
    """The keys, in results.json and in a fixture, of what `[extras]` has added to a model."""
    parts = [{"conf_low": model.coefficients.get("conf_low"), "ratios": model.ratios, "anova": model.anova}]
    parts += [vars(part) for part in (model.collinearity, model.diagnostics) if part]
    return [key for part in parts for key, value in part.items() if value is not None]


def coefficient_floors(model: FittedModel) -> dict[str, float]:
    """A coefficient's natural scale is its standard error, or else the response's spread over its column's."""
    if model.plan.group == "regression":
        return (model.coefficients["std_error"].fillna(0) * NOISE).to_dict()
    spread = float(model.train.observed.std()) if model.family == "gaussian" else 1.0
    if model.components:
        sds = (
            np.ones(len(model.coefficients) - 1)
            if model.plan.settings.scale
            else model.fit.design.predictors.std(axis=0)
        )
    else:
        sds = model.fit.glmnet_fit.predictor_sd
    scales = [spread, *np.divide(spread, sds, out=np.zeros(len(sds)), where=sds > 0)]
    return {term: scale * NOISE**2 for term, scale in zip(model.coefficients.index, scales, strict=True)}


def _model(model: FittedModel, entry: dict[str, Any]) -> Iterator[Quantity]:
    floors = coefficient_floors(model)
    yield Quantity("coefficients", entry["coefficients"], floors, named=True)
    if model.plan.group == "regression":
        yield Quantity("std_errors", entry["std_errors"])
        yield Quantity("test_statistics", entry["test_statistics"], NOISE)
        yield Quantity("p_values", entry["p_values"])
        keys = _LM_STATISTICS if model.plan.method == "lm" else _STATISTICS
        statistics = {key: entry["statistics"][key] for key in keys if key in entry["statistics"]}
        scales = dict.fromkeys(("r_squared", "adj_r_squared", "statistic"), NOISE)
        if model.reduces_to_poisson:
            # Theta has no finite estimate, and only 1 + mean / theta is determined.
            scales["theta"] = statistics["theta"] ** 2 / float(model.train.observed.mean())
        yield Quantity("statistics", statistics, scales)
        yield from _extras(model, entry, floors)
    if model.penalty:
        yield Quantity("folds", plain(model.fit.foldid[:FIRST]))
        for key in ("lambda", "lambda_min", "lambda_1se", "lambdas", "cvm"):
            yield Quantity(key, entry[key])
        yield Quantity("cvsd", entry["cvsd"], float(np.nanmax(model.fit.cvm)) * NOISE**2)
    if model.components:
        yield from _components(model, entry)
    for rows in ("train", "test"):
        if rows in entry:
            yield Quantity(rows, entry[rows], {"r2": NOISE, "log_loss": _loss_floor(getattr(model, rows))})


def _components(model: FittedModel, entry: dict[str, Any]) -> Iterator[Quantity]:
    if model.plan.method == "pls":
        # Once PLS has explained all that it can of the response, rounding error alone points its next component.
        gains = np.diff(model.fit.y_explained / 100, prepend=0)
        aimless, loose = {str(k) for k, gain in enumerate(gains, 1) if gain < 1e-12}, {"x_explained"}
    else:
        aimless, loose = _tied(model.fit.explvar), {"y_explained", "test_mse", "adjCV"}
    by_ncomp, rmsep = (
        {k: _without(row, loose if k in aimless else ()) for k, row in entry[key].items()}
        for key in ("by_ncomp", "rmsep")
    )
    loadings = {term: _without(row, aimless) for term, row in entry["loadings"].items()}
    yield Quantity("ncomp", entry["ncomp"])
    yield Quantity("by_ncomp", by_ncomp, {"y_explained": NOISE}, named=True)
    yield Quantity("rmsep", rmsep)
    yield Quantity(
        "loadings", loadings, float(model.fit.loadings.abs().max(axis=None)) * NOISE, unsigned=True
    )


def _tied(variances: Any) -> set[str]:
    """Principal components of equal variance, as a balanced design has, may point anywhere in their plane."""
    values = np.asarray(variances)
    return {
        str(k + step) for k in np.flatnonzero(np.isclose(values[1:], values[:-1], 1e-8, 0)) for step in (1, 2)
    }


def _without(row: dict[str, float], keys: Container[str]) -> dict[str, float]:
    return {key: value for key, value in row.items() if key not in keys}


def _loss_floor(scored: Scored | None) -> float:
    """A probability next to 1 keeps few digits of 1 - p, and log loss takes the logarithm of that."""
    if scored is None or "log_loss" not in scored.scores:
        return 0.0
    unlikely = np.maximum(1 - scored.predicted[scored.observed == 0], 1e-15)
    return float(np.sum(1e-9 / unlikely) / len(scored.observed))


def _extras(model: FittedModel, entry: dict[str, Any], floors: dict[str, float]) -> Iterator[Quantity]:
    for key in extras_of(model):
        if key == "conf_low":
            for bound in ("conf_low", "conf_high"):
                yield Quantity(bound, entry[bound], {term: floor / NOISE for term, floor in floors.items()})
        elif key == "anova":
            yield Quantity(key, entry[key], NOISE**2, by_position=True)
        elif key == "vif":
            yield Quantity(key, {term: {"gvif": row["gvif"]} for term, row in entry[key].items()})
        elif key == "influential":
            recorded = ("row", "cooks_distance", "leverage", "std_residual")
            yield Quantity(
                key, {rank: {name: row[name] for name in recorded} for rank, row in entry[key].items()}
            )
        else:
            yield Quantity(key, entry[key])


def _data(study: Study, data: dict[str, Any]) -> Iterator[Quantity]:
    split = {key: data[key] for key in ("train_rows", "test_rows")}
    yield Quantity("split", split | {"first": plain(study.data.train[:FIRST] + 1)})
    description = study.description
    variables = plain(description.numeric) | {
        name: {"counts": plain(n)} for name, n in description.counts.items()
    }
    yield Quantity("variables", variables, (description.numeric["sd"].fillna(0) * NOISE).to_dict())
    if len(description.correlations) > 1:
        yield Quantity("correlations", data["correlations"], NOISE)


def _comparisons(study: Study, results: dict[str, Any]) -> Iterator[Quantity]:
    if study.rankings:
        rankings = [{key: ranking[key] for key in ("scores", "leads")} for ranking in results["rankings"]]
        loss = max(
            scores[ranking.measure] for ranking in study.rankings for scores in ranking.scores.values()
        )
        # A lead is a difference of two errors, and can be no more exact than they are.
        noise = max(_loss_floor(model.test) for model in study.models.values())
        floors = {"r2": NOISE, "log_loss": noise}
        floors |= dict.fromkeys(("difference", "conf_low", "conf_high"), max(loss, noise))
        yield Quantity("rankings", rankings, floors)
    if study.nested:
        tables = {str(i): nested["anova"] for i, nested in enumerate(results["nested"], 1)}
        yield Quantity("nested", tables, NOISE**2, by_position=True)
