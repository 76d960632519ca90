"""One planned model to a fitted and scored one. Models with the same formula share one design."""

import warnings
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from statreport.errors import RWarning
from statreport.formula.design import Design, NewRows, Response, build_design
from statreport.rbase.formats import format_number
from statreport.study.dataset import take_rows
from statreport.study.memory import Memory
from statreport.study.methods import METHODS, Estimate, Task, report_regression
from statreport.study.outcome import Dataset, FittedModel, Scored
from statreport.study.plan import ModelPlan
from statreport.study.rank import score


class Fitter:
    def __init__(
        self, data: Dataset, seed: int, memory: Memory | None = None, source: Hashable = None
    ) -> None:
        """`source` must differ whenever the data's values or split do, if the memory is kept between runs."""
        self._data, self._seed, self._memory, self._source = data, seed, memory or Memory(), source

    @cached_property
    def _train(self) -> pd.DataFrame:
        return take_rows(self._data.frame, self._data.train)

    def key(self, plan: ModelPlan) -> Hashable:
        return self._source, repr(plan)

    def design(self, plan: ModelPlan) -> Design:
        formula, weights = plan.formula, plan.settings.weights
        key = (self._source, "design", formula, weights)
        design = self._memory.recall(key, lambda: build_design(formula, self._train, weights=weights))
        if design.response is None:
            raise design.response_error("the formula has no response", "Name it before the ~, as in y ~ x.")
        return design

    def fit(self, plan: ModelPlan, original: FittedModel | None = None) -> FittedModel:
        """A companion starts from its original's fit, unless it is of another family."""
        return self._memory.recall(self.key(plan), lambda: self._scored(plan, self._estimate(plan, original)))

    def _estimate(self, plan: ModelPlan, original: FittedModel | None) -> Estimate:
        if original and original.plan.method == plan.method:
            return report_regression(
                plan.changed(step=None) if original.plan.settings.step else plan, original.fit
            )
        design = self.design(plan)
        return METHODS[plan.group](Task(plan, design, self._test_rows(design), self._seed))

    def _test_rows(self, design: Design) -> NewRows | None:
        if not len(self._data.test):
            return None

        def rows() -> NewRows:
            frame = take_rows(self._data.frame, self._data.test)
            return _defined(design.spec.new_rows(frame, response=True, unseen="missing", frozen=True))

        return self._memory.recall(("test rows", design.spec), rows)

    def _scored(self, plan: ModelPlan, estimate: Estimate) -> FittedModel:
        fit, design = estimate.fit, estimate.fit.design
        response = self.design(plan).response
        assert response is not None
        observed = estimate.observe(response.values)
        binary = estimate.family.endswith("binomial") and estimate.family != "negative.binomial"
        binary = binary and bool(np.isin(observed, (0, 1)).all())

        def scored(rows: np.ndarray, observed: np.ndarray, newdata: NewRows | None) -> Scored | None:
            # The paper states the aliased terms, which is all that R's warning here is about.
            with warnings.catch_warnings(action="ignore", category=RWarning):
                predicted = np.asarray(fit.predict(newdata, type="response", **estimate.choice))
            kept = (np.isin(observed, (0, 1)) if binary else np.isfinite(observed)) & ~np.isnan(predicted)
            if not kept.all():
                rows, observed, predicted = rows[kept], observed[kept], predicted[kept]
            return (
                Scored(rows, observed, predicted, score(observed, predicted, binary)) if len(rows) else None
            )

        train = scored(self._data.train[design.rows], observed, None)
        assert train is not None
        test, unseen = None, 0
        if (new := self._test_rows(design)) and new.response is not None:
            test = scored(self._data.test, estimate.observe(new.response), new)
            unseen = int(new.unseen.sum())
        return FittedModel(
            plan=plan,
            fit=fit,
            family=estimate.family,
            link=estimate.link,
            binary=binary,
            classes=_classes(response) if binary else None,
            coefficients=estimate.coefficients,
            statistics=fit.glance().to_dict(),
            train=train,
            test=test,
            incomplete_test_rows=len(self._data.test) - unseen - (len(test.rows) if test else 0),
            unseen_test_rows=unseen,
            **estimate.details,
        )


def _defined(rows: NewRows) -> NewRows:
    """The rows with any that holds a gap or an infinity blanked, so that one log(0) cannot undo every score."""
    with np.errstate(all="ignore"):
        parts = (part for part in (rows.x, rows.offset, rows.response) if part is not None)
        complete = np.isfinite(sum(part.sum(axis=1) if part.ndim > 1 else part for part in parts))
    rows.x[~complete] = np.nan
    return replace(rows, complete=rows.complete & complete)


def _classes(response: Response) -> tuple[str, str]:
    if response.levels:
        return response.levels[0], " / ".join(response.levels[1:])
    if response.kind == "logical":
        return "FALSE", "TRUE"
    if response.kind == "matrix" or np.isin(response.values, (0, 1)).all():
        return "0", "1"
    # glmnet takes any two numbers, such as 1 and 2, and models the larger.
    return format_number(response.values.min(), 15), format_number(response.values.max(), 15)
