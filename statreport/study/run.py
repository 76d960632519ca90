"""A Project to a Study: read, split, fit and score."""

import hashlib
import logging
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path

from statreport.errors import InputError
from statreport.formula.design import Design
from statreport.models.predictors import ConstantPredictor, TooFewPredictors, UnsuitableResponse
from statreport.study.columns import match_project
from statreport.study.dataset import load_dataset
from statreport.study.describe import describe
from statreport.study.extras import compare_nested, with_extras
from statreport.study.fitting import Fitter
from statreport.study.groups import describe_groups
from statreport.study.load import Project
from statreport.study.memory import Memory
from statreport.study.outcome import Dataset, FittedModel, SkipCause, Skipped, Study
from statreport.study.plan import ModelPlan, plan_companions, plan_models
from statreport.study.principal import principal_components
from statreport.study.rank import rank_models
from statreport.study.validate import dotted

log = logging.getLogger("statreport")


def run_study(project: Project, memory: Memory | None = None) -> Study:
    """Fit every model. With a memory of an earlier run, only what has changed is done again."""
    contents = _digest(project.data_file) if memory else None
    memory = memory or Memory()
    memory.start_run()
    log.info("Reading %s", project.data_file.name)
    project, data, source = _recall_dataset(project, contents, memory)
    config = project.config
    plans = plan_models(config)
    fitter = Fitter(data, config, memory, source)
    log.info("Preparing %s rows", f"{len(data.frame):,}")
    designs = [_design(fitter, plan, project) for plan in plans]
    read = {name for design in designs for name in design.spec.variables}
    variables = tuple(name for name in data.frame if name in read)
    responses = tuple(dict.fromkeys(name for design in designs for name in design.spec.response_variables))
    description = memory.recall(
        (source, variables, responses), lambda: describe(data.frame, variables, responses)
    )

    def finished(plan: ModelPlan, original: FittedModel | None = None) -> FittedModel:
        log.info("Fitting %s", plan.name)
        model = fitter.fit(plan, original)
        key = (fitter.key(plan), config.extras.model_dump_json())
        return memory.recall(key, lambda: with_extras(model, config.extras, data, description))

    models, skipped = _fit_models(plans, finished, project)
    companions = {}
    for model in models.values():
        for plan in plan_companions(model.plan, model.family, config):
            # Selection needs a finite AIC, and the negative binomial a likelihood. The paper says where they lack.
            unsuited = () if plan.purpose == "robust" else (InputError,)
            with project.at("extras", "robust"), suppress(*unsuited):
                companions[plan.name] = finished(plan, model)
    with project.at("extras", "nested"):
        wanted = [names for names in config.extras.nested if not skipped.keys() & set(names)]
        nested = {tuple(names): compare_nested(names, models) for names in wanted}
    groups = None
    if by := config.extras.by:
        with project.at("extras", "by"):
            groups = memory.recall(
                (source, variables, by), partial(describe_groups, data.frame, by, variables)
            )
    principal = None
    if pcr := next((model for model in models.values() if model.plan.method == "pcr"), None):
        with project.at("pca"):
            components = partial(principal_components, pcr, data, config.pca.rows)
            principal = memory.recall((fitter.key(pcr.plan), config.pca.rows), components)
    memory.finish_run()
    rankings = rank_models(models.values())
    return Study(project, data, description, models, companions, skipped, rankings, principal, groups, nested)


def _fit_models(
    plans: list[ModelPlan], fit: Callable[[ModelPlan], FittedModel], project: Project
) -> tuple[dict[str, FittedModel], dict[str, Skipped]]:
    """A method that cannot take the shared formula is left out, so that swapping the formula is always safe."""
    models, skipped = {}, {}
    for plan in plans:
        with project.at("models", plan.name):
            try:
                models[plan.name] = fit(plan)
            except (TooFewPredictors, UnsuitableResponse) as error:
                if not plan.shares_formula:
                    raise
                skipped[plan.name] = Skipped(plan, _cause(error), str(error))
    if not models:
        places = {project.place(dotted(("models", name))): why.message for name, why in skipped.items()}
        raise InputError("\n".join(f"{place}: {message}" for place, message in places.items()))
    return models, skipped


def _cause(error: InputError) -> SkipCause:
    if isinstance(error, ConstantPredictor):
        return "constant"
    return "too_few_predictors" if isinstance(error, TooFewPredictors) else "response"


def _design(fitter: Fitter, plan: ModelPlan, project: Project) -> Design:
    # With weights, the fault may lie in either key.
    own = ("models", plan.name) if plan.settings.weights else ("models", plan.name, "formula")
    with project.at(*(("formula",) if plan.shares_formula and not plan.settings.weights else own)):
        return fitter.design(plan)


def _recall_dataset(
    project: Project, contents: str | None, memory: Memory
) -> tuple[Project, Dataset, Hashable]:
    """The data, and a key for all that decides its values and its split."""
    config = project.config
    typed = tuple((name, v.type, repr(v.levels)) for name, v in config.variables.items())
    source = (project.data_file, contents, config.data.model_dump_json(), typed, config.seed)
    # Which columns a config reads is known only from the header, which an earlier run may have seen.
    header: list[str] = memory.recall((source, "header"), list)
    if header:
        project, used = match_project(project, header)
        return project, memory.recall((source, "rows", *used), lambda: load_dataset(project)[1]), source
    project, data = load_dataset(project)
    header += data.header
    return project, memory.recall((source, "rows", *data.frame), lambda: data), source


def _digest(file: Path) -> str | None:
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
