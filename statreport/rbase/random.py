"""R's random numbers: the stream after `set.seed`, and `sample`."""

from collections.abc import Callable
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from statreport.errors import InputError

# Below this many draws, Python is done before numba has loaded.
_WORTH_COMPILING = 20_000
# Above this population, R draws a small sample by rejecting repeats.
_LARGE_POPULATION = 10_000_000


class RandomState:
    """The state that `set.seed(seed)` leaves, under R's default generator and sampler."""

    def __init__(self, seed: int) -> None:
        if not isinstance(seed, Real) or not abs(seed) < 2**31:
            raise InputError(f"seed: found {seed!r}. Give a whole number under 2147483648 in size.")
        state, scrambled = int(seed), []
        for _ in range(675):
            state = (69069 * state + 1) & 0xFFFFFFFF
            scrambled.append(state)
        self._generator: np.random.MT19937 = np.random.MT19937(0)
        key = np.array(scrambled[-624:], dtype=np.uint32)
        self._generator.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}
        self._unused: np.ndarray = np.empty(0, dtype=np.int64)

    def sample(self, n: int, size: int | None = None) -> np.ndarray:
        """R's `sample.int(n, size)`, counted from 0."""
        size = n if size is None else size
        if not 0 <= size <= n:
            raise InputError(f"cannot take a sample of {size} from {n} without replacement")
        remove = n <= _LARGE_POPULATION or size > n / 2
        draw = _draw if size < _WORTH_COMPILING else _compiled_draw()
        pool, drawn, done = np.arange(n), np.empty(size, dtype=np.int64), 0
        while done < size:
            fresh = self._generator.random_raw(min(2 * (size - done) + 64, 1 << 16)) >> np.uint64(16)
            chunks = np.concatenate([self._unused, fresh.view(np.int64)])
            done, used = draw(chunks.data, pool.data, drawn.data, done, remove)
            self._unused = chunks[used:]
        return drawn


def _draw(chunks: Any, pool: Any, drawn: Any, done: int, remove: bool) -> tuple[int, int]:
    """Fills `drawn` from 16-bit chunks until either runs out. Returns the draws made and the chunks used."""
    used, bits = 0, 62
    while done < len(drawn):
        left = len(pool) - done if remove else len(pool)
        while bits > 0 and 1 << (bits - 1) >= left:
            bits -= 1
        end = used + bits // 16 + 1
        if end > len(chunks):
            break
        index = 0
        while used < end:
            index = index << 16 | chunks[used]
            used += 1
        index &= (1 << bits) - 1
        if index < left and pool[index] >= 0:
            drawn[done] = pool[index]
            pool[index] = pool[left - 1] if remove else -1
            done += 1
    return done, used


@cache
def _compiled_draw() -> Callable[..., tuple[int, int]]:
    from statreport.compiled import compiled

    return compiled(_draw)
