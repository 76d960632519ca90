"""One planned model to a fitted and scored one. Models with the same formula share one design."""

import warnings
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from statreport.errors import RWarning
from statreport.formula.design import Design, NewRows, Response, build_design
from statreport.rbase.formats import format_number
from statreport.study.config import Config
from statreport.study.dataset import take_rows
from statreport.study.memory import Memory
from statreport.study.methods import METHODS, Estimate, Task, report_regression
from statreport.study.outcome import Dataset, FittedModel, Scored
from statreport.study.plan import ModelPlan
from statreport.study.rank import score


class Fitter:
    def __init__(
        self, data: Dataset, config: Config, memory: Memory | None = None, source: Hashable = None
    ) -> None:
        """`source` must differ whenever the data's values or split do, if the memory is kept between runs."""
        self._data, self._seed, self._memory = data, config.seed, memory or Memory()
        errors = (config.vcov, config.extras.robust, *(model.vcov for model in config.models.values()))
        # A fit holds only the columns that were read when it was made, which may lack those of a new cluster.
        self._clusters = frozenset(vcov for vcov in errors if vcov and "~" in vcov)
        self._source = source, self._clusters

    def key(self, plan: ModelPlan) -> Hashable:
        return self._source, repr(plan)

    def design(self, plan: ModelPlan) -> Design:
        formula, weights = plan.formula, plan.settings.weights

        def built() -> Design:
            design = build_design(formula, take_rows(self._data.frame, self._data.train), weights=weights)
            # That copy of the training rows is as large as the matrix, and only clusters are read from it again.
            return design if self._clusters else replace(design, data=design.data.iloc[:0].copy())

        design = self._memory.recall((self._source, "design", formula, weights), built)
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
