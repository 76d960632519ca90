"""Work that one build can hand to the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Memory:
    """Results by everything that they depend on. What a run does not ask for again is forgotten."""

    def __init__(self) -> None:
        self._earlier: dict[Hashable, Any] = {}
        self._current: dict[Hashable, Any] = {}

    def recall(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self._current:
            self._current[key] = self._earlier.pop(key) if key in self._earlier else compute()
        return self._current[key]

    def start_run(self) -> None:
        self._earlier |= self._current
        self._current = {}

    def finish_run(self) -> None:
        self._earlier = {}
