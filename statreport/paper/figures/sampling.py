"""Keeps a figure's size bounded whatever the number of rows, without losing its extreme points."""

from collections.abc import Iterable

import numpy as np

MOST_POINTS = 5000
_EXTREMES = 40


def sample_rows(count: int, columns: Iterable[np.ndarray]) -> np.ndarray:
    """All rows, or a fixed random sample and the rows that lie farthest beyond it in each column."""
    if count <= MOST_POINTS:
        return np.arange(count)
    sample = np.random.default_rng(0).choice(count, MOST_POINTS, replace=False)
    kept = [sample]
    for values in columns:
        drawn = values[sample]
        drawn = drawn[np.isfinite(drawn)]
        rows = np.flatnonzero((values < drawn.min(initial=np.inf)) | (values > drawn.max(initial=-np.inf)))
        rows = rows[np.isfinite(values[rows])]
        rows = rows[np.argsort(values[rows], kind="stable")]
        kept += [rows[:_EXTREMES], rows[-_EXTREMES:]]
    return np.unique(np.concatenate(kept))


def visible_points(cells: int, *coordinates: np.ndarray) -> np.ndarray:
    """A mask that leaves out each point of a monotone series that would be drawn on top of the one before."""
    kept = np.zeros(len(coordinates[0]), dtype=bool)
    kept[:1] = kept[-1:] = True
    for values in coordinates:
        if values.size and (span := values[-1] - values[0]):
            kept[1:] |= np.diff(np.floor((values - values[0]) * (cells / span))) != 0
    return kept
