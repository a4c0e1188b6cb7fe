"""Compile kernels with numba, and cache them on disk wherever that is possible.

numba is imported when the first kernel runs, so a command that runs none starts at once.
"""

import hashlib
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, update_wrapper
from types import CodeType
from typing import Any, TypeVar, cast

import numpy as np

from worldgen.compute.jit_cache import cache_root, tune_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# A number inside a kernel, where numba and not Python decides its width and sign.
Scalar = Any

_cache_setting = threading.RLock()


def kernel(function: Function) -> Function:
    """Compile a serial function that releases the GIL; `threads` spreads it over the cores."""
    return cast(Function, _Kernel(function, inline=False, exact=False))


def inlined(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it, so that the loop can vectorise."""
    return cast(Function, _Kernel(function, inline=True, exact=False))


def exact_kernel(function: Function) -> Function:
    """A `kernel` that rounds each operation as written, and so alike on every processor.

    It must call no function of the C library but `sqrt`, and only helpers that are exact too.
    """
    return cast(Function, _Kernel(function, inline=False, exact=True))


def exact_inlined(function: Function) -> Function:
    """A helper for an `exact_kernel`."""
    return cast(Function, _Kernel(function, inline=True, exact=True))


@contextmanager
def cached_in(subfolder: str) -> Iterator[bool]:
    """Send the functions decorated meanwhile to our cache. Yields whether there is one."""
    from numba import config

    with _cache_setting:
        root, previous = cache_root(), config.CACHE_DIR
        if root:
            config.CACHE_DIR = str(root / subfolder)
        try:
            yield root is not None
        finally:
            config.CACHE_DIR = previous


class _Kernel:
    def __init__(self, function: Callable[..., Any], inline: bool, exact: bool) -> None:
        self.function, self.inline, self.exact = function, inline, exact
        self._dispatcher: Any = None
        update_wrapper(self, function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return (self._dispatcher or self._dispatch())(*args, **kwargs)

    @cached_property
    def _numba_type_(self) -> Any:
        """numba asks for this when another kernel calls this one, which is then cached in that."""
        self._callee = self._jitted(no_cpython_wrapper=True)  # numba's type holds it only weakly
        return self._callee._numba_type_

    def _dispatch(self) -> Any:
        with cached_in(self.digest) as can_cache:
            if not self._dispatcher:
                dispatcher = self._jitted(cache=can_cache)
                if can_cache:
                    tune_cache(dispatcher)
                self._dispatcher = dispatcher
        return self._dispatcher

    def _jitted(self, **options: bool) -> Any:
        from numba import njit

        return njit(
            self.function,
            nogil=True,
            error_model="numpy",
            # Full fastmath would reorder sums and make `isnan` false.
            fastmath=False if self.exact else {"contract", "nsz", "arcp"},
            forceinline=self.inline,
            no_cfunc_wrapper=True,
            **options,
        )

    @cached_property
    def digest(self) -> str:
        """Of all that is compiled in. numba misses changes to callees and constants elsewhere."""
        parts = _ingredients(self.function.__code__, self.function.__globals__)
        return hashlib.sha256(b"".join(parts) + b"exact" * self.exact).hexdigest()[:12]


def _ingredients(code: CodeType, scope: dict[str, Any]) -> Iterator[bytes]:
    yield code.co_code + repr(code.co_names).encode()
    for value in (*code.co_consts, *(scope.get(name) for name in code.co_names)):
        if isinstance(value, CodeType):
            yield from _ingredients(value, scope)
        elif isinstance(value, _Kernel):
            yield value.digest.encode()
        elif isinstance(value, int | float | tuple | np.generic | np.ndarray):
            yield pickle.dumps(value) if isinstance(value, np.ndarray) else repr(value).encode()
