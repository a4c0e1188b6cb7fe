"""Let several pictures of one world share what they work out from it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_results: ContextVar[dict[Any, Any] | None] = ContextVar("shared_results", default=None)


@contextmanager
def sharing(results: dict[Any, Any] | None = None) -> Iterator[None]:
    """Keep the latest result of each `shared` function until the block ends: they are large."""
    outer = _results.get() if results is None else results
    token = _results.set({} if outer is None else outer)
    try:
        yield
    finally:
        _results.reset(token)


def keep_sharing(function: Function) -> Function:
    """A function that, on any thread, shares the results that this one does."""
    results = _results.get()

    def call(*arguments: Any) -> Any:
        with sharing(results):
            return function(*arguments)

    return cast(Function, call)


def shared(function: Function) -> Function:
    @wraps(function)
    def remembering(*arguments: Any) -> Any:
        results = _results.get()
        if results is None:
            return function(*arguments)
        if (latest := results.get(function)) is None or latest[0] != arguments:
            results[function] = latest = None  # frees the last before the next is made
            results[function] = latest = arguments, function(*arguments)
        return latest[1]

    return cast(Function, remembering)
