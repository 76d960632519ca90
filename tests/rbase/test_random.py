import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.errors import InputError
from statreport.rbase.random import RandomState


def test_successive_samples_are_rs(root):
    recorded = json.loads((root / "fixtures/penalised/random.json").read_text())
    for draw in recorded["draws"]:
        state = RandomState(draw["seed"])
        tails = [(state.sample(int(n), int(size))[-4:] + 1).tolist() for n, size in recorded["calls"]]
        assert tails == draw["tails"]


@given(st.integers(-(2**31) + 1, 2**31 - 1), st.integers(0, 300))
def test_a_sample_is_the_start_of_a_permutation(seed, n):
    whole = RandomState(seed).sample(n).tolist()
    assert sorted(whole) == list(range(n))
    assert RandomState(seed).sample(n, n // 2).tolist() == whole[: n // 2]


@pytest.mark.parametrize("seed", [None, "1", 2**31, float("nan")])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        RandomState(seed)
