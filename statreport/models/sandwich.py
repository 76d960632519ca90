"""Robust and clustered covariances, with the corrections that R's sandwich package makes by default.

statsmodels' own hold two copies of the design, and for a glm know only HC0.
Zeileis, Köll and Graham (2020), J. Stat. Softw. 95(1).
"""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statreport.errors import InputError, did_you_mean
from statreport.formula.design import build_design
from statreport.formula.parser import parse_formula
from statreport.formula.syntax import Name
from statreport.formula.terms import columns_used, expand
from statreport.models.row_blocks import cross_products

if TYPE_CHECKING:
    from statreport.formula.design import Design
    from statreport.models.regression import Regression

HC_TYPES = ("HC0", "HC1", "HC2", "HC3")
_MOST_WAYS = 6
_FEW_CLUSTERS = 1 << 14


def is_classical(vcov: Any) -> bool:
    return vcov is None or (isinstance(vcov, str) and vcov in ("classical", "const"))


@np.errstate(divide="ignore", invalid="ignore")
def robust_covariance(fit: Regression, vcov: Any) -> np.ndarray:
    """Rows of zero weight do not count. sandwich counts them in the meat and not in the bread."""
    scores = fit.residual_values("working")
    if fit.root_weights is not None:
        scores = np.where(fit.root_weights > 0, scores * fit.root_weights**2, 0)
    whitener = fit.solution.whitener
    if isinstance(vcov, str) and vcov in HC_TYPES:
        if vcov in ("HC2", "HC3"):
            scores = scores / (1 - fit.leverage) ** (0.5 if vcov == "HC2" else 1)
            scores[fit.leverage == 1] = np.nan
        meat = _meat(fit.design.x, scores, whitener)
        meat *= np.divide(fit.nobs, fit.df_residual) if vcov == "HC1" else 1
    else:
        meat = _clustered_meat(fit, scores, _cluster_codes(fit, vcov))
        meat *= 1 if fit.is_glm else np.divide(fit.nobs - 1, fit.df_residual)
    return whitener @ meat @ whitener.T


def _meat(x: np.ndarray, scores: np.ndarray, whitener: np.ndarray) -> np.ndarray:
    """Of the orthonormal columns, since multiplying out the sandwich would cancel digits otherwise."""

    def block_of(rows: slice) -> np.ndarray:
        block = whitener.T @ x[rows].T
        block *= scores[rows]
        return block.T

    return cross_products(block_of, (len(x), whitener.shape[1]))


def _clustered_meat(fit: Regression, scores: np.ndarray, ways: list[np.ndarray]) -> np.ndarray:
    """Each way is added, each pair's intersection taken off, and so on."""
    x, whitener = fit.design.x, fit.solution.whitener
    meat = np.zeros((fit.rank, fit.rank))
    for size in range(1, len(ways) + 1):
        for codes, *others in combinations(ways, size):
            for other in others:
                codes = pd.factorize(codes * (other.max() + 1) + other)[0]
            count = np.count_nonzero(np.bincount(codes, fit.prior_weights))
            meat += (-1) ** (size + 1) * count / (count - 1) * _summed_meat(x, scores, codes, whitener)
    return meat


def _summed_meat(x: np.ndarray, scores: np.ndarray, codes: np.ndarray, whitener: np.ndarray) -> np.ndarray:
    # The sums of very many clusters would be as large as the design, so they are taken in batches.
    batch = max(len(x) // 8, _FEW_CLUSTERS)
    sizes = np.bincount(codes)
    if len(sizes) <= batch:
        return _meat_of_sums(x, scores, codes, slice(None), whitener)
    alone = sizes[codes] == 1
    meat = _meat(x, np.where(alone, scores, 0), whitener)
    codes = np.where(alone, -1, np.cumsum(sizes > 1)[codes] - 1)
    for first in range(0, codes.max() + 1, batch):
        rows = np.flatnonzero((codes >= first) & (codes < first + batch))
        meat += _meat_of_sums(x, scores[rows], codes[rows] - first, rows, whitener)
    return meat


def _meat_of_sums(
    x: np.ndarray, scores: np.ndarray, codes: np.ndarray, rows: slice | np.ndarray, whitener: np.ndarray
) -> np.ndarray:
    sums = np.empty((codes.max() + 1, x.shape[1]), order="F")
    for total, column in zip(sums.T, x.T, strict=True):
        total[:] = np.bincount(codes, column[rows] * scores)
    return _meat(sums, np.ones(len(sums)), whitener)


def _cluster_codes(fit: Regression, vcov: Any) -> list[np.ndarray]:
    design = fit.design
    ways = _named_clusters(design, vcov) if isinstance(vcov, str) else _given_clusters(design, vcov)
    if not 0 < len(ways) <= _MOST_WAYS:
        raise InputError(
            f'vcov: found {len(ways)} variables to cluster by. Give 1 to {_MOST_WAYS}, as in "~firm".'
        )
    found = []
    for name, labels in ways.items():
        codes = pd.factorize(labels)[0]
        if codes.min() < 0:
            raise InputError(
                f"vcov: {name} is missing in row {design.rows[codes.argmin()] + 1:,}, which the model uses. "
                "Fill it in, or leave such rows out."
            )
        if np.count_nonzero(np.bincount(codes, fit.prior_weights)) < 2:
            raise InputError(f"vcov: {name} has one value in the rows used. Clustering needs at least two.")
        found.append(codes)
    return found


def _named_clusters(design: Design, text: str) -> dict[str, Any]:
    if not text.lstrip().startswith("~"):
        advice = f'\nDid you mean "~{text}"?' if text in design.data else did_you_mean(text, HC_TYPES[::-1])
        raise InputError(
            f'vcov: found "{text}". Give "classical", "HC0" to "HC3", or clusters as "~firm".{advice}'
        )
    try:
        columns_used(text, design.data.columns)
        data, ways = design.data.rename(columns=str), {}
        terms = expand(parse_formula(text), data.columns)
        for label, node in terms.variables.items():
            if isinstance(node, Name) and node.name in data:
                ways[label] = data[node.name].iloc[design.rows]
            else:
                computed = build_design(f"{terms.source((label,))} ~ 0", data, subset=design.rows)
                assert computed.response is not None
                if computed.response.values.ndim > 1:
                    raise node.span.error("this has several columns, so it does not name clusters")
                ways[label] = pd.Series(computed.response.values, computed.rows)
                if computed.dropped:
                    raise node.span.error("this is missing in rows that the model uses", "Leave them out.")
    except InputError as error:
        raise error.at("vcov") from None
    return ways


def _given_clusters(design: Design, labels: Any) -> dict[str, Any]:
    used, whole = len(design.rows), len(design.data)
    if np.ndim(labels) not in (1, 2) or len(labels) not in (used, whole):
        raise InputError(
            f'vcov: give "HC0" to "HC3", clusters as "~firm", or a cluster label for each of the {whole:,} rows.'
        )
    table = pd.DataFrame(labels)
    table = table.iloc[design.rows] if len(table) == whole else table
    return {f"cluster variable {j + 1}": table.iloc[:, j] for j in range(table.shape[1])}
