"""Independent pieces of one fit, run on all cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each worker holds a few vectors as long as the data, so memory grows with their number.
_MOST_WORKERS = 12

_thread = threading.local()
_lock = threading.Lock()
_limits: list[Any] = []


def on_cores(
    work: Callable[[Item], Result], items: Sequence[Item], *, worth_it: bool = True, most: int = _MOST_WORKERS
) -> list[Result]:
    """`work` for each item, in order. Within a worker it runs in turn, as the cores are taken."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(items) < 2 or hasattr(_thread, "is_worker"):
        return [work(item) for item in items]
    workers = min(cores, len(items), most, _MOST_WORKERS) if worth_it else 1
    with one_blas_thread():
        if workers == 1:
            return [work(item) for item in items]
        pool = ThreadPoolExecutor(workers, initializer=setattr, initargs=(_thread, "is_worker", True))
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so fits that overlap must undo it in reverse order."""
    with _lock:
        _limits.append(_controller("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()


@cache
def _controller(with_scipy: bool) -> ThreadpoolController:
    """It knows only the libraries loaded so far, and scipy brings a BLAS of its own."""
    return ThreadpoolController()
