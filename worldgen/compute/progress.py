"""Progress reports from long work, to a listener that the caller sets."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import count
from typing import TypeVar

from worldgen.compute.threads import in_parallel

Item = TypeVar("Item")
Listener = Callable[[float], None]  # is given the share that is done, from any thread

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def in_turn(work: Callable[[Item], None], items: Sequence[Item]) -> None:
    """Work on one item after another. Progress within each counts as an equal part of the whole."""
    outer = _listener.get()

    def report(done: int, share: float) -> None:
        if outer:
            outer((done + share) / len(items))

    for done, item in enumerate(items):
        with listening(partial(report, done)):
            work(item)


def with_progress(work: Callable[[Item], None], items: Sequence[Item]) -> None:
    """Work on the items in parallel, and report each as it ends."""
    listener, done = _listener.get(), count(1)

    def reported(item: Item) -> None:
        with listening(None):
            work(item)
        if listener:
            listener(next(done) / len(items))

    in_parallel(reported, items)
