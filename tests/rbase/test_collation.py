import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.rbase.collation import sort_levels
from statreport.rbase.number_text import exact_number_text, number_text


@pytest.fixture(scope="module")
def recorded(root):
    return json.loads((root / "fixtures/collation/expected.json").read_text("utf-8"))


def test_words_in_many_scripts_sort_as_in_r(recorded):
    for words in recorded["sorted"]:
        assert sort_levels(random.Random(1).sample(words, len(words))) == words


@given(st.lists(st.text()))
def test_any_text_can_be_sorted_and_none_is_lost(strings):
    ordered = sort_levels(strings)
    assert sorted(ordered) == sorted(strings)
    assert sort_levels(ordered) == ordered


def test_numeric_levels_are_written_as_in_r(recorded):
    assert [number_text(float(number)) for number in recorded["numbers"]] == recorded["texts"]


@given(st.floats(allow_nan=False))
def test_exact_text_reads_back_as_the_same_number(number):
    assert float(exact_number_text(number)) == number
