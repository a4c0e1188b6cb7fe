"""Spread work over the cores, in pieces that do not depend on how many there are.

Kernels and numpy release the GIL, so plain threads suffice. Unlike `prange` they cost no compile
time, and they serve whole blocks of numpy code as well as single loops.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from worldgen.compute.arrays import Array

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK = 1 << 16

_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


def thread_count() -> int:
    """The limit in force, or else `NUMBA_NUM_THREADS`, or else the cores that we may use."""
    return _limit.get() or _default_count()


@cache
def _default_count() -> int:
    asked = os.environ.get("NUMBA_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def thread_limit(threads: int | None) -> Iterator[None]:
    """Use this many threads meanwhile. None changes nothing."""
    token = _limit.set(threads or _limit.get())
    try:
        yield
    finally:
        _limit.reset(token)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` of each item, in order. Parallel work inside `work` runs on its own thread."""
    items = list(items)
    if thread_count() == 1 or len(items) < 2:
        return [work(item) for item in items]
    results: dict[int, Result] = {}
    queue = iter(list(enumerate(items)))  # a list's iterator hands each item to one thread

    def take_items() -> None:
        try:
            results.update((i, work(item)) for i, item in queue)
        finally:
            deque(queue, maxlen=0)  # after a fault or Ctrl-C, the others stop too

    # The caller works too, so it never waits for a helper that is busy or slow to wake.
    helpers = [_submit(take_items) for _ in range(min(thread_count(), len(items)) - 1)]
    try:
        with thread_limit(1):
            take_items()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()
    return [results[i] for i in range(len(items))]


def ahead_of_time(work: Callable[[], Result]) -> Callable[[], Result]:
    """Start work on another thread, if there is one. Returns a function that gives its result."""
    if thread_count() == 1:
        return work
    future = _submit(work)
    return lambda: work() if future.cancel() else future.result()


def over_blocks(work: Callable[..., Any], count: int, *args: Any, block: int = BLOCK) -> None:
    """Call `work(start, stop, *args)` on blocks that cover `range(count)`."""
    in_parallel(lambda start: work(start, min(start + block, count), *args), range(0, count, block))


def filled(size: int, value: float, dtype: DTypeLike) -> Array:
    """`numpy.full` on all threads: the first touch of a page costs more than much arithmetic."""
    array = np.empty(size, dtype)
    over_blocks(lambda start, stop: array[start:stop].fill(value), size, block=16 * BLOCK)
    return array


def _submit(work: Callable[[], Result]) -> Future[Result]:
    """Offer work to the pool. The caller must do it itself if the future can still be cancelled."""
    held = [work]
    try:
        future = _pool(thread_count(), os.getpid()).submit(lambda: held[0]())
    except RuntimeError:  # Python closes every pool when the main thread ends
        return Future()
    # Cancelled work stays in the queue while the pool is busy, and must not keep its arrays there.
    future.add_done_callback(lambda _: held.clear())
    return future


@cache
def _pool(threads: int, _process: int) -> Executor:
    from concurrent.futures import ThreadPoolExecutor  # even this fails once the main thread ends

    # Kept by process, because a forked child inherits the pool but not its threads.
    return ThreadPoolExecutor(threads - 1, "worldgen", initializer=_limit.set, initargs=(1,))
