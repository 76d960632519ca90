"""R's `anova`: one fit term by term, or nested fits against each other."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from statreport.errors import InputError
from statreport.formula.syntax import Name
from statreport.models.anova_table import Anova, anova_table, test_columns
from statreport.models.glm_nb import GlmNb
from statreport.models.regression import Regression
from statreport.models.regression_text import formula_text, wrapped
from statreport.models.score_test import nested_scores
from statreport.rbase.distributions import chi_squared_p
from statreport.rbase.formats import format_numbers
from statreport.rbase.matrix_text import matrix_lines
from statreport.rbase.width import escaped


def anova(*fits: Regression, test: str | bool | None = None) -> Anova:
    """`test` is "F", "Chisq", "LRT", "Rao", "Cp" or False; by default F where the dispersion is estimated."""
    if not fits or not all(isinstance(fit, Regression) for fit in fits):
        raise InputError("anova: give one or more fits from lm, glm or glm_nb, as in anova(small, large).")
    if len(fits) == 1:
        return fits[0].anova(test)
    for number, fit in enumerate(fits[1:], 2):
        _check_comparable(fits[0], fit, number)
    if counts := [fit for fit in fits if isinstance(fit, GlmNb)]:
        return _likelihood_ratios(counts)
    df_residual, deviance = np.array([(fit.df_residual, fit.deviance) for fit in fits]).T
    df, drop = -np.diff(df_residual, prepend=np.nan), -np.diff(deviance, prepend=np.nan)
    kind, *heads = (
        ("Deviance", "Resid. Df", "Resid. Dev", "Df", "Deviance")
        if fits[0].is_glm
        else ("Variance", "Res.Df", "RSS", "Df", "Sum of Sq")
    )
    columns = dict(zip(heads, (df_residual, deviance, df, drop), strict=True))
    columns |= test_columns(fits[df_residual.argmin()], test, columns, lambda: nested_scores(fits))
    heading = [f"Analysis of {kind} Table", ""]
    for number, fit in enumerate(fits, 1):
        heading.append(
            f"Model {number:>{len(str(len(fits)))}}: " + "\n".join(wrapped(formula_text(fit.design)))
        )
    return anova_table(heading, pd.RangeIndex(1, len(fits) + 1, name="model"), columns)


def _check_comparable(first: Regression, other: Regression, number: int) -> None:
    """R checks less, and prints a test that means nothing."""
    pair = f"anova: models 1 and {number}"
    if first.is_glm != other.is_glm or first.family != other.family:
        kinds = [f"a {fit.family} glm" if fit.is_glm else "an lm" for fit in (first, other)]
        raise InputError(f"{pair} are {kinds[0]} and {kinds[1]}. Compare fits of one kind.")
    responses = [fit.design.spec.terms.response for fit in (first, other)]
    if responses[0] != responses[1]:
        raise InputError(f"{pair} have different responses, {responses[0]} and {responses[1]}.")
    if not np.array_equal(first.y, other.y) and not np.array_equal(np.sort(first.y), np.sort(other.y)):
        raise InputError(
            f"{pair} were fitted to different rows ({len(first.y):,} and {len(other.y):,} of them). "
            "Leave out the rows with a missing value in either, and fit both again."
        )
    totals = [len(fit.y) if fit.prior_weights is None else fit.prior_weights.sum() for fit in (first, other)]
    if not math.isclose(totals[0], totals[1], rel_tol=1e-12):
        raise InputError(f"{pair} have different weights, so their deviances cannot be compared.")


def _right_side(fit: GlmNb) -> str:
    """A lone name is printed without its backticks."""
    right = fit.design.spec.terms.formula.right
    return (
        right.name
        if isinstance(right, Name) and right.name != "."
        else formula_text(fit.design).partition(" ~ ")[2]
    )


def _likelihood_ratios(fits: Sequence[GlmNb]) -> Anova:
    """MASS sorts the models by size and prints a plain data frame."""
    fits = sorted(fits, key=lambda fit: -fit.df_residual)
    theta, df_residual, twice = np.array([(fit.theta, fit.df_residual, 2 * fit.log_lik()) for fit in fits]).T
    df, statistic = -np.diff(df_residual, prepend=np.nan), np.diff(twice, prepend=np.nan)
    p_value = np.where(statistic <= 0, 1, np.where(df == 0, 0, chi_squared_p(statistic, df)))
    rows = pd.RangeIndex(1, len(fits) + 1, name="model")

    def after_first(values: np.ndarray) -> list[str]:
        return ["", *format_numbers(values[1:])]

    cells = {
        "Model": [escaped(_right_side(fit)) for fit in fits],
        "theta": format_numbers(theta),
        "Resid. df": format_numbers(df_residual),
        "   2 x log-lik.": format_numbers(twice),
        "Test": ["", *(f"{number - 1} vs {number}" for number in rows[1:])],
        "   df": after_first(df),
        "LR stat.": after_first(statistic),
        # MASS takes the lower tail from 1, so the smallest p-values print as 0.
        "Pr(Chi)": after_first(1 - (1 - p_value)),
    }
    result = Anova.of_lines(
        [
            *("Likelihood ratio tests of Negative Binomial Models", ""),
            f"Response: {fits[0].design.spec.response_label}",
            *matrix_lines(list(map(str, rows)), list(cells), list(cells.values())),
        ]
    )
    numbers = {"theta": theta, "df_residual": df_residual, "two_log_lik": twice, "df": df}
    result.table = pd.DataFrame(numbers | {"statistic": statistic, "p_value": p_value}, rows)
    return result
