"""Let several pictures of one world share what they work out from it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_results: ContextVar[dict[Any, Any] | None] = ContextVar("shared_results", default=None)


@contextmanager
def sharing() -> Iterator[None]:
    """Keep the latest result of each `shared` function meanwhile, and no longer: they are large."""
    outer = _results.get()
    token = _results.set({} if outer is None else outer)
    try:
        yield
    finally:
        _results.reset(token)


def shared(function: Function) -> Function:
    @wraps(function)
    def remembering(*arguments: Any) -> Any:
        results = _results.get()
        if results is None:
            return function(*arguments)
        if function not in results or results[function][0] != arguments:
            results.pop(function, None)
            results[function] = arguments, function(*arguments)
        return results[function][1]

    return cast(Function, remembering)
