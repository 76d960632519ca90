"""Which model predicts best, among those that can fairly be compared."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

import numpy as np
from scipy.special import stdtrit

from statreport.models.measures import binary_scores, log_losses, regression_scores
from statreport.study.outcome import FittedModel, Lead, Ranking, Scored, Scores


@np.errstate(all="ignore")
def score(observed: np.ndarray, predicted: np.ndarray, binary: bool) -> Scores:
    if not binary:
        return dict(regression_scores(observed, predicted))
    ranked = binary_scores(observed, without_noise(predicted))
    return dict(ranked, log_loss=float(log_losses(observed, predicted).mean()))


def without_noise(values: np.ndarray) -> np.ndarray:
    """To 12 significant digits, so that values which differ only by rounding error tie, here as in the R script."""
    scale = 10.0 ** (11 - np.floor(np.log10(np.maximum(np.abs(values), 1e-200))))
    return np.round(values * scale) / scale


def rank_models(models: Iterable[FittedModel]) -> tuple[Ranking, ...]:
    alike: dict[tuple[str, bool], dict[str, Scored]] = defaultdict(dict)
    for model in models:
        if model.test is not None:
            alike[model.response, model.binary][model.name] = model.test
    rankings = (_rank(response, binary, tests) for (response, binary), tests in alike.items())
    return tuple(ranking for ranking in rankings if ranking is not None)


@np.errstate(all="ignore")
def _rank(response: str, binary: bool, tests: dict[str, Scored]) -> Ranking | None:
    shared = np.bincount(np.concatenate([test.rows for test in tests.values()])) == len(tests)
    if not shared.any():
        return None
    scores, losses = {}, {}
    for name, test in tests.items():
        kept = shared[test.rows]
        observed, predicted = test.observed[kept], test.predicted[kept]
        scores[name] = test.scores if kept.all() else score(observed, predicted, binary)
        losses[name] = log_losses(observed, predicted) if binary else (observed - predicted) ** 2
    order = sorted(tests, key=lambda name: np.nan_to_num(losses[name].mean(), nan=np.inf))
    return Ranking(
        response=response,
        measure="log_loss" if binary else "mse",
        rows=int(shared.sum()),
        scores={name: scores[name] for name in order},
        leads={
            (ahead, behind): _lead(losses[behind] - losses[ahead]) for ahead, behind in combinations(order, 2)
        },
    )


def _lead(gains: np.ndarray) -> Lead:
    """The interval of R's paired t.test."""
    n, mean = gains.size, float(gains.mean())
    margin = float(stdtrit(n - 1, 0.975) * gains.std(ddof=1) / np.sqrt(n)) if n > 1 else np.nan
    return Lead(mean, mean - margin, mean + margin)
