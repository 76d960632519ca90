"""How far predictions lie from what was observed."""

import numpy as np
from numpy.typing import ArrayLike

# Keeps one confident mistake from making the whole log loss infinite.
_SMALLEST_PROBABILITY = 1e-15


def regression_scores(y: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """MAE, MSE, SMAPE, and R² about the mean of `y`, which is negative where that mean predicts better."""
    y, predicted = np.asarray(y, dtype=float), np.asarray(predicted, dtype=float)
    errors = np.abs(y - predicted)
    sizes = (np.abs(y) + np.abs(predicted)) / 2
    mse = float(np.mean(errors**2))
    return {
        "mae": float(errors.mean()),
        "mse": mse,
        # Predicting 0 for 0 is no error.
        "smape": float(np.divide(errors, sizes, out=np.zeros_like(errors), where=sizes != 0).mean()),
        "r2": 1 - mse / float(y.var()) if np.ptp(y) > 0 else np.nan,
    }


def binary_scores(y: ArrayLike, probability: ArrayLike) -> dict[str, float]:
    """AUC, accuracy at a cut-off of one half, and log loss, for a response of 0 and 1."""
    y, probability = np.asarray(y, dtype=float), np.asarray(probability, dtype=float)
    return {
        "auc": auc(y, probability),
        "accuracy": float(np.mean((probability > 0.5) == y)),
        "log_loss": float(log_losses(y, probability).mean()),
    }


def log_losses(y: ArrayLike, probability: ArrayLike) -> np.ndarray:
    """Each row's negative log likelihood."""
    y = np.asarray(y, dtype=float)
    p = np.clip(np.asarray(probability, dtype=float), _SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY)
    return -(y * np.log(p) + (1 - y) * np.log(1 - p))


def auc(y: ArrayLike, score: ArrayLike, weights: np.ndarray | None = None) -> float:
    """The chance that a case outscores a non-case, a tie counting half. NaN with only one class."""
    false, true = roc_curve(y, score, weights)
    return float(np.diff(false) @ (true[1:] + true[:-1]) / 2)


def roc_curve(
    y: ArrayLike, probability: ArrayLike, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates from (0, 0) to (1, 1), with a point for each distinct probability."""
    probability = np.asarray(probability, dtype=float)
    order = np.argsort(probability)[::-1]
    ordered, cases = probability[order], np.asarray(y, dtype=float)[order]
    last_of_tie = np.append(ordered[1:] != ordered[:-1], True)

    def rate(counts: np.ndarray) -> np.ndarray:
        passed = np.cumsum(counts if weights is None else counts * weights[order])[last_of_tie]
        return np.append(0, passed) / (passed[-1] or np.nan)

    return rate(1 - cases), rate(cases)
