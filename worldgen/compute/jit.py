"""Compile kernels with numba, and cache them on disk wherever that is possible.

numba is imported only for a kernel that is not in the cache.
"""

import hashlib
import inspect
import threading
from collections.abc import Callable, Iterator
from enum import EnumMeta
from functools import cached_property, update_wrapper
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np

from worldgen.compute import jit_cache
from worldgen.compute.signatures import Spelling, numba_type, spelled

Function = TypeVar("Function", bound=Callable[..., Any])

# A number inside a kernel, where numba and not Python decides its width and sign.
Scalar = Any

# Full fastmath would reorder sums and make `isnan` false.
_FAST_MATH = "arcp", "contract", "nsz"

_preparing = threading.RLock()

Signature = tuple[Spelling, ...]

USED: list[tuple["_Kernel", Signature]] = []  # from Python, in the order of their first calls
ON_COMPILE: list[Callable[["_Kernel"], None]] = []  # each is told of a kernel that is not cached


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


class _Kernel:
    def __init__(self, function: Callable[..., Any], inline: bool, exact: bool) -> None:
        self.function, self.inline, self.exact = function, inline, exact
        self._arity = function.__code__.co_argcount
        self._ready: dict[Signature, Callable[..., Any]] = {}
        update_wrapper(self, function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(args) != self._arity or kwargs:
            bound = inspect.signature(self.function).bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        return self._run(*args)

    def _run(self, *args: Any) -> Any:
        signature = tuple(map(spelled, args))
        return (self._ready.get(signature) or self.prepared(signature))(*args)

    def prepared(self, signature: Signature) -> Callable[..., Any]:
        """The compiled function for arguments of these types."""
        with _preparing:
            if signature not in self._ready:
                self._ready[signature] = self._loaded_or_compiled(signature)
                USED.append((self, signature))
        return self._ready[signature]

    def _loaded_or_compiled(self, signature: Signature) -> Callable[..., Any]:
        if code := jit_cache.read(self.digest, signature):
            return code.loaded(self.function.__name__)
        if not jit_cache.numba_is_tested():
            return self._left_to_numba(signature)
        self._announce()
        from worldgen.compute.compiler import machine_code

        code, is_portable = machine_code(self._dispatcher, signature)
        if is_portable:
            jit_cache.write(self.digest, signature, code)
        return code.loaded(self.function.__name__)

    def _left_to_numba(self, signature: Signature) -> Callable[..., Any]:
        if hasattr(self._dispatcher, "compile"):  # unless the JIT is disabled
            if not jit_cache.enable_numba_cache(self._dispatcher, self.digest):
                self._announce()
            self._dispatcher.compile(tuple(map(numba_type, signature)))
        return self._dispatcher

    def _announce(self) -> None:
        for listener in ON_COMPILE:
            listener(self)

    @cached_property
    def _numba_type_(self) -> Any:
        """numba asks for this when another kernel calls this one, which is then cached in that."""
        # numba's type holds it only weakly.
        self._callee = self._jitted(self.function, no_cpython_wrapper=True)
        return self._callee._numba_type_

    @cached_property
    def _dispatcher(self) -> Any:
        return self._entry()

    def _entry(self) -> Any:
        """What Python calls."""
        return self._jitted(self.function)

    def _jitted(self, function: Callable[..., Any], **options: Any) -> Any:
        from numba import njit

        if jit_cache.numba_is_tested():
            from worldgen.compute.compiler import lean_jit as njit

        return njit(
            function,
            nogil=True,
            error_model="numpy",
            fastmath=False if self.exact else set(_FAST_MATH),
            forceinline=self.inline,
            no_cfunc_wrapper=True,
            **options,
        )

    @cached_property
    def digest(self) -> str:
        return digest_of(self)


def digest_of(compiled: Any) -> str:
    """A hash of all that is compiled in. numba's own misses callees and constants."""
    return hashlib.sha256(b"\0".join(_fingerprint(compiled, frozenset(), set()))).hexdigest()


def _fingerprint(value: Any, names: frozenset[str], seen: set[Any]) -> Iterator[bytes]:
    """Bytes that change with whatever of `value` a kernel compiles in, and with no path or line.

    `names` are the attributes that the kernel looks up, and `seen` the functions met so far.
    """
    match value:
        case _Kernel():
            yield repr((value.inline, value.exact or _FAST_MATH)).encode()
            yield from _function_fingerprint(value.function, seen)
        case ModuleType():
            yield value.__name__.encode()
            for name in sorted(names & vars(value).keys()):
                yield from _fingerprint(vars(value)[name], names - {name}, seen)
        case CodeType():
            yield value.co_code + repr((value.co_names, value.co_varnames)).encode()
            yield from _fingerprint(value.co_consts, names, seen)
        case tuple():
            yield repr((len(value), getattr(value, "_fields", None))).encode()
            for item in value:
                yield from _fingerprint(item, names, seen)
        case np.ndarray():
            yield repr((value.dtype, value.shape)).encode() + value.tobytes()
        case EnumMeta():
            yield repr(list(value)).encode()
        case type():
            fields = getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
            yield repr((value, fields)).encode()
        case frozenset():
            yield repr(sorted(map(repr, value))).encode()
        case int() | float() | complex() | str() | bytes() | np.generic() | np.dtype() | None:
            yield repr(value).encode()
        case object(py_func=function):  # jitted by another package
            yield from _function_fingerprint(function, seen)
        case _:  # a function that numba knows, such as NumPy's, whose repr may hold an address
            yield getattr(value, "__name__", type(value).__name__).encode()


def _function_fingerprint(function: Callable[..., Any], seen: set[Any]) -> Iterator[bytes]:
    yield f"{function.__module__}.{function.__qualname__}".encode()
    if function in seen:
        return
    seen.add(function)
    code, scope = function.__code__, function.__globals__
    if function.__doc__:
        code = code.replace(co_consts=(None, *code.co_consts[1:]))
    names = frozenset(_names_in(code))
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    referenced = tuple(scope[name] for name in sorted(names & scope.keys()))
    yield from _fingerprint((code, function.__defaults__, enclosed, referenced), names, seen)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
