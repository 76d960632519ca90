import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.paper.figures.boxes import box_of
from statreport.paper.figures.distributions import histogram
from statreport.paper.figures.sampling import MOST_POINTS, sample_rows, visible_points
from statreport.paper.figures.voice import in_batches

numbers = st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=60).map(np.array)


@pytest.mark.parametrize("missing", [0.0, 0.5, 0.9999])
def test_a_sample_is_fixed_and_keeps_both_extremes(missing):
    random = np.random.default_rng(3)
    values = random.standard_cauchy(200_000)
    values[random.random(len(values)) < missing] = np.nan
    rows = sample_rows(len(values), [values])
    assert {np.nanargmin(values), np.nanargmax(values)} <= set(rows)
    assert len(rows) <= MOST_POINTS + 80 and np.array_equal(rows, sample_rows(len(values), [values]))


def test_a_thinned_curve_stays_within_a_cell_of_the_whole_one():
    x = np.sort(np.random.default_rng(3).normal(size=100_000))
    kept = visible_points(100, x, np.exp(x))
    assert kept.sum() <= 202 and kept[0] and kept[-1]
    assert np.abs(np.interp(x, x[kept], np.exp(x[kept])) - np.exp(x)).max() < np.exp(x[-1]) / 100


@given(numbers, st.booleans())
def test_a_histogram_counts_every_value_in_few_bins(values, whole):
    edges, counts = histogram(np.rint(values) if whole else values, whole=whole, most=30)
    assert counts.sum() == len(values) and len(counts) <= 32 and (np.diff(edges) > 0).all()


def test_a_value_on_an_edge_goes_in_the_bin_that_starts_there():
    _, counts = histogram(np.tile(np.arange(3, 11) / 10, 2), whole=False, most=8)
    assert counts.tolist() == [2] * 8


@given(numbers)
def test_a_box_is_in_order_and_its_outliers_lie_beyond_it(values):
    box = box_of(values)
    assert box.stats[1] <= box.stats[2] == np.median(values) <= box.stats[3]
    assert len(box.outliers) == ((values < box.stats[0]) | (values > box.stats[4])).sum()


def test_batches_are_even():
    assert [list(batch) for batch in in_batches(range(4), 3)] == [[0, 1], [2, 3]]
    assert not list(in_batches([], 3))
