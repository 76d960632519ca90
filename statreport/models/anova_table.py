"""Analysis of variance and of deviance for one fit, and the printed table that nested fits share."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.models.predictors import match_arg
from statreport.models.score_test import sequential_scores
from statreport.rbase.coefmat import Column, Role, coefmat_lines
from statreport.rbase.distributions import chi_squared_p, f_p
from statreport.rbase.printed import Printed

if TYPE_CHECKING:
    from statreport.models.glm import Glm
    from statreport.models.lm import Lm
    from statreport.models.regression import Regression

_HEADS: dict[str, tuple[str, Role]] = {
    "Df": ("df", "plain"),
    "Res.Df": ("df_residual", "plain"),
    "Resid. Df": ("df_residual", "plain"),
    "Sum Sq": ("sum_sq", "zapped"),
    "Sum of Sq": ("sum_sq", "zapped"),
    "Mean Sq": ("mean_sq", "zapped"),
    "Deviance": ("deviance", "zapped"),
    "RSS": ("rss", "zapped"),
    "Resid. Dev": ("residual_deviance", "zapped"),
    "AIC": ("aic", "zapped"),
    "Cp": ("cp", "statistic"),
    "Rao": ("rao", "zapped"),
    "F value": ("statistic", "statistic"),
    "F": ("statistic", "statistic"),
    "Pr(>F)": ("p_value", "p_value"),
    "Pr(>Chi)": ("p_value", "p_value"),
}

Columns = dict[str, np.ndarray]


class Anova(Printed):
    """R's text, with its numbers in `table`."""

    table: pd.DataFrame

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self)}</pre>"


def table_lines(rows: Sequence[str], columns: Columns, undefined: Collection[int] = ()) -> list[str]:
    """R leaves NA blank. In the `undefined` rows, and among residual deviances, a missing value is its NaN."""
    printed = [
        Column(
            head,
            _HEADS[head][1],
            [
                None if v != v and i not in undefined and head != "Resid. Dev" else v
                for i, v in enumerate(values.tolist())
            ],
        )
        for head, values in columns.items()
    ]
    return coefmat_lines(rows, printed, digits=5, na_text="")


def anova_table(
    heading: list[str], rows: pd.Index, columns: Columns, undefined: Collection[int] = ()
) -> Anova:
    result = Anova.of_lines([*heading, *table_lines(list(map(str, rows)), columns, undefined)])
    result.table = pd.DataFrame(
        {_HEADS[head][0]: values for head, values in columns.items()}, rows, dtype=float
    )
    return result


@np.errstate(divide="ignore", invalid="ignore")
def sequential_lm(fit: Lm) -> Anova:
    design = fit.design
    assign = np.array(design.assign, dtype=int)[fit.solution.kept]
    terms = np.unique(assign[assign > 0])
    df = np.append(np.bincount(assign)[terms], fit.df_residual)
    sum_sq = np.append(np.bincount(assign, fit.solution.effects**2)[terms], fit.deviance)
    mean_sq = sum_sq / df
    statistic = np.append(mean_sq[:-1] / mean_sq[-1], np.nan)
    tests = {"F value": statistic, "Pr(>F)": f_p(statistic, df, fit.df_residual)}
    return anova_table(
        ["Analysis of Variance Table", "", f"Response: {design.spec.response_label}"],
        pd.Index([*(design.term_labels[term - 1] for term in terms), "Residuals"], name="term"),
        {"Df": df, "Sum Sq": sum_sq, "Mean Sq": mean_sq} | tests,
        undefined=range(len(terms)),
    )


def sequential_glm(fit: Glm, test: str | bool | None) -> Anova:
    design = fit.design
    ends = np.searchsorted(design.assign, range(1, len(design.term_labels)), side="right")
    steps = [(fit.null_deviance, int(design.intercept)), *fit.submodels(design, map(np.arange, ends))]
    deviance, rank = np.array([*steps, (fit.deviance, fit.rank)] if design.term_labels else steps).T
    df, drop = np.diff(rank, prepend=np.nan), np.maximum(0, -np.diff(deviance, prepend=np.nan))
    columns = {"Df": df, "Deviance": drop, "Resid. Df": fit.nobs - rank, "Resid. Dev": deviance}
    heading = [
        *("Analysis of Deviance Table", "", f"Model: {fit.problem.family.title}, link: {fit.link}", ""),
        *(f"Response: {design.spec.response_label}", "", "Terms added sequentially (first to last)", "", ""),
    ]
    rows = pd.Index(["NULL", *design.term_labels], name="term")
    sizes = [int(design.intercept), *ends, len(design.columns)] if design.term_labels else []
    tests = test_columns(fit, test, columns, lambda: sequential_scores(fit, sizes))
    return anova_table(heading, rows, columns | tests, [1] if math.isnan(fit.null_deviance) else [])


@np.errstate(divide="ignore", invalid="ignore")
def test_columns(
    largest: Regression, test: str | bool | None, columns: Columns, scores: Callable[[], list[float]]
) -> Columns:
    """Tests of drops in deviance, against the largest model's dispersion. F by default if that is estimated."""
    if test is False:
        return {}
    df_dispersion = largest.test_df()
    if test is None or test is True:
        test = "Chisq" if math.isinf(df_dispersion) else "F"
    test = match_arg("test", test, ("Chisq", "LRT", "F", "Rao", "Cp"))
    table = {_HEADS[head][0]: values for head, values in columns.items()}
    left, drop = ("residual_deviance", "deviance") if largest.is_glm else ("rss", "sum_sq")
    if test == "Cp":
        return {"Cp": table[left] + 2 * largest.dispersion * (len(largest.y) - table["df_residual"])}
    if test == "Rao" and not largest.is_glm:
        raise InputError('test: "Rao" is for a glm. Give "F".')
    shown = {"Rao": np.array([np.nan, *scores()])} if test == "Rao" else {}
    df = table["df"]
    statistic = shown.get("Rao", table[drop]) / largest.dispersion / df
    statistic[(df == 0) | (statistic < 0)] = np.nan
    if test == "F":
        return {"F": statistic, "Pr(>F)": f_p(statistic, abs(df), df_dispersion)}
    return shown | {"Pr(>Chi)": chi_squared_p(statistic * abs(df), abs(df))}
