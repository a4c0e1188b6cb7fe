"""Compile kernels with numba, and cache them on disk wherever that is possible."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

# A number inside a kernel, where numba and not Python decides its width and sign.
Scalar = Any

_source_digests: dict[str, str] = {}


def kernel(function: Function) -> Function:
    """Compile a serial function that releases the GIL; `threads` spreads it over the cores."""
    return _compile(function, forceinline=False)


def inlined(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it, so that the loop can vectorise."""
    return _compile(function, forceinline=True)


@contextmanager
def cached_in(subfolder: str) -> Iterator[bool]:
    """Send the functions decorated meanwhile to our cache. Yields whether there is one."""
    root, previous = _cache_root(), numba.config.CACHE_DIR
    if root:
        numba.config.CACHE_DIR = str(root / subfolder)
    try:
        yield root is not None
    finally:
        numba.config.CACHE_DIR = previous


def _compile(function: Function, forceinline: bool) -> Function:
    with cached_in(_callee_digest(function)) as can_cache:
        compiled = numba.njit(
            function,
            cache=can_cache,
            nogil=True,
            error_model="numpy",
            # Full fastmath would reorder sums and make `isnan` false.
            fastmath={"contract", "nsz", "arcp"},
            forceinline=forceinline,
            no_cfunc_wrapper=True,
        )
    return cast(Function, compiled)


def _callee_digest(function: Callable[..., Any]) -> str:
    """Identify the other files whose kernels this one may call: numba watches only its own."""
    module = function.__module__
    imported = {value.__module__ for value in function.__globals__.values() if is_jitted(value)}
    callees = "".join(_source_digests.get(name, "") for name in sorted(imported - {module}))
    if module not in _source_digests:
        _source_digests[module] = _digest(callees.encode() + _source(function))
    return _digest(callees.encode())


def _source(function: Callable[..., Any]) -> bytes:
    path = Path(function.__code__.co_filename)
    return path.read_bytes() if path.is_file() else function.__code__.co_code


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


@cache
def _cache_root() -> Path | None:
    for folder in _cache_candidates():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


def _cache_candidates() -> Iterator[Path]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR) / "worldgen"
    yield Path(__file__).parents[1] / "__pycache__" / "kernels"
    home_cache = os.path.expanduser("~/.cache")  # noqa: PTH111 (pathlib raises with no home)
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or home_cache
    if Path(user_cache).is_absolute():
        yield Path(user_cache) / "worldgen"
    if hasattr(os, "getuid"):
        yield from _private_temporary_folder()


def _private_temporary_folder() -> Iterator[Path]:
    try:
        folder = Path(tempfile.gettempdir()) / f"worldgen-{os.getuid()}"
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return
    # A cache holds machine code, so one that others can write is not to be trusted.
    if status.st_uid == os.getuid() and not status.st_mode & 0o022:
        yield folder
