"""Each fit, from a DataFrame and a formula to the finished result, beside R's in a warm process."""

import subprocess
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import statreport as sr
from benchmarks.tables import abalone, synthetic, write_csv
from benchmarks.timing import median_time, ratio, seconds

Fit = tuple[Callable[[pd.DataFrame], Any], str]
"""Our call and R's. Both give the numbers by which the two are checked against each other."""


@dataclass(frozen=True)
class Case:
    name: str
    table: Callable[[], pd.DataFrame]
    fit: Fit
    target: float = 2
    repeats: int = 3


def regression(function: str, family: str = "") -> Fit:
    def ours(data: pd.DataFrame) -> Any:
        fit = getattr(sr, function.replace(".", "_"))("y ~ .", data, **({"family": family} if family else {}))
        fit.summary()
        return fit.coef()

    call = f"{'MASS::' * ('nb' in function)}{function}(y ~ ., {family}{', ' * bool(family)}d)"
    return (
        ours,
        f"s <- summary({call}); capture.output(print(s)); coef(s)[, 1]",
    )


def penalised(family: str = "gaussian", alpha: float = 1) -> Fit:
    return (
        lambda data: sr.cv_glmnet("y ~ .", data, family=family, alpha=alpha, seed=1).cvm,
        f'cv.glmnet(x_of(y ~ .), d$y, family = "{family}", alpha = {alpha})$cvm',
    )


def components(function: str) -> Fit:
    return (
        lambda data: getattr(sr, function)("y ~ .", data, ncomp=10, validation="CV", seed=1).rmsep()["CV"],
        f'fit <- {function}(y ~ ., 10, data = d, validation = "CV"); RMSEP(fit)$val["CV", 1, ]',
    )


def rings() -> pd.DataFrame:
    return abalone().rename(columns={"Rings": "y"})


def table(rows: int, numeric: int, response: str = "gaussian", levels: int = 4) -> Callable[[], pd.DataFrame]:
    return partial(synthetic, rows, numeric, levels, response)


PRCOMP: Fit = (lambda d: sr.prcomp("~ . - y", d, scale=True).sdev, "prcomp(x_of(y ~ .), scale. = TRUE)$sdev")
STEP: Fit = (lambda d: sr.step(sr.lm("y ~ .", d)).coef(), "coef(step(lm(y ~ ., d), trace = 0))")
HC3: Fit = (
    lambda d: sr.lm("y ~ .", d).tidy(vcov="HC3")["std_error"],
    'sqrt(diag(sandwich::vcovHC(lm(y ~ ., d), "HC3")))',
)

CASES = (
    Case("lm with summary, 500,000 x 39", table(500_000, 35), regression("lm")),
    Case("Logistic glm, 500,000 x 39", table(500_000, 35, "binomial"), regression("glm", "binomial")),
    Case("CV LASSO, 500,000 x 39", table(500_000, 35), penalised(), 10),
    Case("CV logistic LASSO, 50,000 x 59", table(50_000, 55, "binomial"), penalised("binomial")),
    Case("CV LASSO, 500 x 5,000", table(500, 4996), penalised()),
    Case("plsr with CV, 50,000 x 59", table(50_000, 55), components("plsr"), 5),
    Case("pcr with CV, 50,000 x 59", table(50_000, 55), components("pcr"), 5),
    Case("CV LASSO, abalone", rings, penalised(), repeats=31),
    Case("lm with summary, abalone", rings, regression("lm"), repeats=101),
    Case("Poisson glm, abalone", rings, regression("glm", "poisson"), repeats=31),
    Case("plsr with CV, 2,000 x 20", table(2000, 16), components("plsr"), repeats=31),
    Case("lm, 20,000 x 310, 300 levels", table(20_000, 10, levels=300), regression("lm")),
    Case("Poisson glm, 100,000 x 15", table(100_000, 11, "poisson"), regression("glm", "poisson")),
    Case("glm.nb, 20,000 x 15", table(20_000, 11, "poisson"), regression("glm.nb")),
    Case("CV ridge, 5,000 x 300", table(5000, 296), penalised(alpha=0)),
    Case("CV Poisson elastic net, 10,000 x 30", table(10_000, 26, "poisson"), penalised("poisson", 0.5)),
    Case("CV logistic LASSO, 300 x 2,000", table(300, 1996, "binomial"), penalised("binomial")),
    Case("pcr with CV, 300 x 2,000", table(300, 1996), components("pcr")),
    Case("prcomp, 100,000 x 59", table(100_000, 55), PRCOMP),
    Case("step, 5,000 x 34", table(5000, 30), STEP),
    Case("lm with HC3 errors, 100,000 x 24", table(100_000, 20), HC3),
)


def run(scratch: Path, options: Namespace) -> Iterator[list[str]]:
    yield ["Work", "R", "statreport", "Ratio", "Target"]
    for case in (case for case in CASES if options.only in case.name):
        data = case.table()
        ours, code = case.fit
        arguments = [
            Path(__file__).with_name("fits.R"),
            write_csv(data, scratch / "data.csv"),
            code,
            case.repeats,
        ]
        printed = subprocess.run(["Rscript", *map(str, arguments)], stdout=subprocess.PIPE, check=True).stdout
        r_time, *answer = map(float, printed.split())
        np.testing.assert_allclose(ours(data), answer, rtol=1e-6, err_msg=case.name)
        time = median_time(partial(ours, data), case.repeats)
        yield [case.name, seconds(r_time), seconds(time), ratio(r_time, time), f"{case.target:g}x"]
    name = "lm with summary, abalone, beside statsmodels' formula API"
    if options.only in name:
        data = rings()
        formula = "y ~ " + " + ".join(data.columns.drop("y"))
        theirs = median_time(lambda: smf.ols(formula, data).fit().summary(), 101)
        time = median_time(partial(regression("lm")[0], data), 101)
        yield [name, f"({seconds(theirs)})", seconds(time), ratio(theirs, time), "4x"]
