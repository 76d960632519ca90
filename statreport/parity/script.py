"""The R script that redoes a study.

It comes from the package's own templates alone, and a user's text enters it only as R names, strings and
formulas that our parser has read and written again.
"""

import re
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from statreport.formula.deparse import deparse, deparse_name, deparse_text
from statreport.formula.parser import parse_expression, parse_formula
from statreport.models.family_text import parse_family
from statreport.parity.fingerprint import fingerprint
from statreport.parity.fixture import FORMAT
from statreport.parity.quantities import FIRST, extras_of
from statreport.parity.r_table import RTable, r_strings
from statreport.study.config import Model
from statreport.study.methods import MOST_COMPONENTS
from statreport.study.outcome import FittedModel, Study
from statreport.study.plan import GROUPS


def r_script(study: Study, table: RTable) -> str:
    config, description = study.project.config, study.description
    fitted = [*study.models.values(), *study.companions.values()]
    extras = {extra for model in fitted for extra in extras_of(model)}
    groups = {group: any(model.plan.group == group for model in fitted) for group in GROUPS.values()}
    formulas = " ".join(_formula(model.plan.formula) for model in fitted)
    needs = {
        "splines": "ns(" in formulas or "bs(" in formulas,
        "MASS": any(model.plan.method == "glm.nb" for model in fitted),
        "glmnet": groups["penalised"],
        "pls": groups["components"],
        "sandwich": any(model.plan.settings.vcov for model in fitted),
        "car": "vif" in extras,
        "jsonlite": True,
    }
    packages = [package for package, needed in needs.items() if needed]
    train = config.data.train
    described = [name for name in description.variables if name not in description.dates]

    def columns(names: list[str]) -> str:
        return "names(d)" if names == list(study.data.frame) else r_strings(names, 4)

    environment = Environment(
        loader=FileSystemLoader(str(files("statreport.templates") / "r")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"name": deparse_name, "string": deparse_text, "strings": r_strings}
    return environment.get_template("analysis.R").render(
        format=FORMAT,
        first=FIRST,
        fingerprint=fingerprint(study),
        packages=packages,
        attached=[package for package in packages if package not in ("car", "jsonlite")],
        table=table,
        seed=config.seed,
        share=train if isinstance(train, float) else None,
        subset=deparse(parse_expression(train)) if isinstance(train, str) else None,
        groups=groups,
        extras=extras,
        weightless=any(model.plan.settings.vcov and _has_weightless_rows(model) for model in fitted),
        learns=re.search(r"\b(cut|mean|median|sd|min|max|scale|poly|ns|bs|factor|ordered)\(", formulas),
        models=[_model(model, study) for model in fitted],
        described=columns(described),
        correlated=len(description.correlations) > 1 and columns(list(description.correlations)),
        rankings=[
            {"names": [n for n in study.models if n in r.scores], "binary": _logical(r.measure == "log_loss")}
            for r in study.rankings
        ],
        nested=list(study.nested),
        pca=_principal(study),
        by=study.groups and {"column": study.groups.by, "variables": columns(list(study.groups.p_values))},
    )


def _formula(text: str) -> str:
    return deparse(parse_formula(text))


def _logical(value: bool) -> str:
    return str(value).upper()


def _principal(study: Study) -> dict[str, str] | None:
    if not study.principal:
        return None
    plan = study.models[study.principal.model].plan
    scale = _logical(plan.settings.scale)
    return {
        "model": plan.name,
        "rows": study.principal.rows,
        "formula": _formula(plan.formula),
        "scale": scale,
    }


def _model(model: FittedModel, study: Study) -> dict[str, Any]:
    plan, weights = model.plan, model.plan.settings.weights
    if weights:
        weights = deparse_name(weights) if weights in study.data.frame else deparse(parse_expression(weights))
    call: dict[str, Any] = {
        "name": plan.name,
        "group": plan.group,
        "companion": plan.companion_of,
        "formula": _formula(plan.formula),
        "weights": weights,
    } | {"regression": _regression, "penalised": _penalised, "components": _components}[plan.group](model)
    if model.binary:
        call["recorded"].append("binary = TRUE")
    return call


def _has_weightless_rows(model: FittedModel) -> bool:
    return model.fit.prior_weights is not None and not model.fit.prior_weights.all()


def _regression(model: FittedModel) -> dict[str, Any]:
    plan, settings = model.plan, model.plan.settings
    recorded = []
    fit = "counted(fit)" if _has_weightless_rows(model) else "fit"
    if settings.vcov and "~" in settings.vcov:
        recorded.append(f"covariance = function(fit) vcovCL({fit}, cluster = {_formula(settings.vcov)})")
    elif settings.vcov:
        recorded.append(f"covariance = function(fit) vcovHC({fit}, type = {deparse_text(settings.vcov)})")
    if extras := extras_of(model):
        recorded.append(f"extras = {r_strings(extras)}")
    if model.fit.design.response.kind == "matrix":
        recorded.append("observed = successes")
    return {
        "function": plan.method,
        "family": plan.method == "glm" and parse_family(settings.family or model.family).source,
        "copy_of": plan.purpose in ("robust", "step") and plan.companion_of,
        "step": plan.purpose != "robust" and settings.step,
        "dropped": model.fit.design.dropped,
        "recorded": recorded,
    }


def _penalised(model: FittedModel) -> dict[str, Any]:
    settings, design = model.plan.settings, model.fit.design
    factors = settings.penalty_factor
    arguments = {
        "family": deparse_text(model.family),
        "alpha": f"{settings.alpha!r}",
        "nfolds": settings.nfolds,
        "weights": settings.weights and "model.weights(frame)",
        "offset": design.offset is not None and "model.offset(frame)",
        "type.measure": settings.measure and deparse_text(settings.measure),
        "standardize": not settings.standardize and "FALSE",
        "penalty.factor": factors and f"c({', '.join(map(repr, factors))})",
        "control": settings.thresh != Model.model_fields["thresh"].default
        and f"list(thresh = {settings.thresh!r})",
    }
    rule = settings.lambda_
    recorded = [f's = "lambda.{rule}"' if isinstance(rule, str) else f"s = {rule!r}"]
    if design.response.kind == "matrix":
        recorded.append("observed = successes")
    elif model.family == "binomial" and design.response.kind == "numeric":
        recorded.append(
            f"observed = function(y) match(y, range(model.response(frames${deparse_name(model.name)}))) - 1"
        )
    forms = {"logical": "as.numeric(model.response(frame))", "matrix": "model.response(frame)[, 2:1]"}
    y = forms.get(design.response.kind, "model.response(frame)")
    return {"y": y, "arguments": [f"{k} = {v}" for k, v in arguments.items() if v], "recorded": recorded}


def _components(model: FittedModel) -> dict[str, Any]:
    settings = model.plan.settings
    arguments = [f"scale = {_logical(settings.scale)}", f"validation = {deparse_text(settings.validation)}"]
    if settings.validation == "CV":
        arguments.append(f"segments = {settings.nfolds}")
    asked = 0 if settings.ncomp == "cv" else settings.ncomp
    return {
        "function": {"pls": "plsr", "pcr": "pcr"}[settings.method],
        "most": max(asked, MOST_COMPONENTS),
        "arguments": arguments,
        "recorded": [f"ncomp = {asked}"] if asked else [],
    }
