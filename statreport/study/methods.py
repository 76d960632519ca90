"""The registry of methods: how each is fitted in a study, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula.design import Design, NewRows
from statreport.models.predictors import UnsuitableResponse
from statreport.rbase.names import make_unique
from statreport.study.outcome import Components, Penalty
from statreport.study.plan import Group, ModelPlan

MOST_COMPONENTS = 20
"""Cross-validation looks no further, unless the config asks for more."""


@dataclass(frozen=True)
class Task:
    plan: ModelPlan
    design: Design
    test: NewRows | None
    seed: int


@dataclass(frozen=True)
class Estimate:
    fit: Any
    family: str
    link: str
    coefficients: pd.DataFrame
    observe: Callable[[np.ndarray], np.ndarray]
    """From a design's response to the values that the model predicts."""
    choice: dict[str, Any] = field(default_factory=dict)
    """The lambda or number of components in use, as `predict` takes it."""
    details: dict[str, Any] = field(default_factory=dict)
    """Further fields of the FittedModel."""


def _family(task: Task) -> str:
    """R's default, gaussian, unless the response is a factor, which only the binomial family can take."""
    response = task.design.response
    return task.plan.settings.family or ("binomial" if response and response.kind == "factor" else "gaussian")


def _by_term(tidy: pd.DataFrame) -> pd.DataFrame:
    """Level 1 of a factor x and a column x1 get the same name in R. Tables tell them apart as make.unique does."""
    return tidy.assign(term=make_unique(tidy["term"])).set_index("term")


def _regression(task: Task) -> Estimate:
    response = task.design.response
    if response and task.design.offset is None and (response.values == response.values[0]).all():
        # R fits it, and the paper would then read significance into rounding error.
        raise UnsuitableResponse(f"{response.label} is constant, so there is nothing to explain")
    fit: Any
    if task.plan.method == "lm":
        from statreport.models.lm import fit_lm

        fit = fit_lm(task.design)
    elif task.plan.method == "glm":
        from statreport.models.glm import fit_glm

        fit = fit_glm(task.design, _family(task))
    else:
        from statreport.models.glm_nb import fit_glm_nb

        fit = fit_glm_nb(task.design)
    return report_regression(task.plan, fit)


def report_regression(plan: ModelPlan, fit: Any) -> Estimate:
    """A fitted lm or glm, after the selection and with the standard errors that the plan asks for."""
    details: dict[str, Any] = {}
    if plan.settings.step:
        from statreport.models.step import select_terms

        start, fit = fit, select_terms(fit, k=plan.settings.step)
        steps = [step.removeprefix("- ") for step in fit.path["step"]]
        details["removed_terms"] = tuple(step for step in steps if step in start.design.term_labels)
    details |= {"aliased": fit.aliased, "separated": fit.separated, "converged": fit.converged}
    table = _by_term(fit.tidy(vcov=plan.settings.vcov))
    return Estimate(fit, fit.family, fit.link, table, fit.observed, details=details)


def _penalised(task: Task) -> Estimate:
    from statreport.models.cv_glmnet import fit_cv_glmnet

    def successes_last(values: np.ndarray) -> np.ndarray:
        # glmnet models the second column of cbind(successes, failures), and would flip every sign of the glm's.
        return values[:, ::-1] if values.ndim > 1 else values

    settings, design = task.plan.settings, task.design
    if design.response and design.response.kind == "matrix":
        counts = replace(design.response, values=successes_last(design.response.values))
        design = replace(design, response=counts)
    fit = fit_cv_glmnet(
        design,
        family=_family(task),
        alpha=settings.alpha,
        nfolds=settings.nfolds,
        type_measure=settings.measure,
        standardize=settings.standardize,
        penalty_factor=settings.penalty_factor,
        thresh=settings.thresh,
        seed=task.seed,
    )
    chosen = {"min": fit.lambda_min, "1se": fit.lambda_1se}
    rule: Literal["min", "1se", "fixed"] = settings.lambda_ if isinstance(settings.lambda_, str) else "fixed"
    value = float(chosen.get(rule, settings.lambda_))
    if rule == "fixed" and value < fit.lambdas[-1]:
        # glmnet would give the coefficients of its smallest lambda under the name of this one.
        raise InputError(
            f"lambda = {value:g} is below the smallest that glmnet fits here, {fit.lambdas[-1]:.4g}. "
            "Give a larger one, or fit an unpenalised model"
        )
    ends: dict[float, Literal["smallest", "largest"]] = {
        fit.lambdas[-1]: "smallest",
        fit.lambdas[0]: "largest",
    }
    zeros = (int((fit.coef(s=s).iloc[1:] == 0).sum()) for s in (value, *chosen.values()))
    penalty = Penalty(value, rule, None if rule == "fixed" else ends.get(value), *zeros)
    table = _by_term(fit.tidy(s=value))

    def observe(values: np.ndarray) -> np.ndarray:
        return fit.observed(successes_last(values))

    return Estimate(fit, fit.family, fit.link, table, observe, {"s": value}, {"penalty": penalty})


def _components(task: Task) -> Estimate:
    from statreport.models.mvr import fit_mvr, most_components

    settings = task.plan.settings
    folds: dict[str, Any] = {"validation": settings.validation, "segments": settings.nfolds}
    asked = 0 if settings.ncomp == "cv" else settings.ncomp
    most = min(most_components(task.design, **folds), max(asked, MOST_COMPONENTS))

    def fitted(ncomp: int) -> Any:
        return fit_mvr(
            task.design, method=settings.method, ncomp=ncomp, scale=settings.scale, seed=task.seed, **folds
        )

    fit = fitted(most)
    if fit.rank < most:  # Past the rank of the predictors, R's components are rounding noise.
        fit = fitted(fit.rank)
    ncomp = min(asked, fit.ncomp) or int(fit.best_ncomp)
    by_ncomp = pd.DataFrame(
        {"x_explained": fit.explvar.cumsum() / 100, "y_explained": fit.y_explained / 100}
    ).assign(cv_rmsep=fit.rmsep()["CV"], test_mse=_test_errors(fit, task.test))
    rule: Literal["cv", "fixed", "capped"] = "cv" if not asked else "fixed" if asked == ncomp else "capped"
    components = Components(ncomp, rule, fit.coef(ncomp=ncomp, original=True), by_ncomp)
    table = _by_term(fit.tidy(ncomp=ncomp))
    return Estimate(
        fit, "gaussian", "identity", table, np.asarray, {"ncomp": ncomp}, {"components": components}
    )


def _test_errors(fit: Any, test: NewRows | None) -> np.ndarray | float:
    if test is None or test.response is None:
        return np.nan
    errors = fit.predict_all(test) - test.response[:, None]
    errors = errors[np.isfinite(errors[:, 0])]
    return np.einsum("ij,ij->j", errors, errors) / len(errors) if len(errors) else np.nan


METHODS: dict[Group, Callable[[Task], Estimate]] = {
    "regression": _regression,
    "penalised": _penalised,
    "components": _components,
}
