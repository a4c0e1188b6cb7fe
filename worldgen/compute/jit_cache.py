"""Keep compiled kernels on disk, in the first of several folders that can be written."""

import hashlib
import os
import pickle
import sys
import tempfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from secrets import token_hex
from typing import Any

from worldgen.compute.machine_code import MachineCode, toolchain
from worldgen.compute.signatures import Spelling

_NEWEST_TESTED_NUMBA = (0, 68)

_numba_config = threading.RLock()


def read(digest: str, signature: Spelling) -> MachineCode | None:
    """The cached code of the kernel that has this digest, if any.

    Each file is named by a hash of all that made it. With no index, it is either right or absent,
    so any processes and installs can share a folder.
    """
    if root := cache_root():
        with suppress(OSError, zlib.error):  # zlib's checksum catches a damaged file
            return pickle.loads(zlib.decompress((root / _name(digest, signature)).read_bytes()))
    return None


def write(digest: str, signature: Spelling, code: MachineCode) -> None:
    if root := cache_root():
        partial = root / f"{token_hex(8)}.partial"
        try:
            partial.write_bytes(zlib.compress(pickle.dumps(code)))
            partial.replace(root / _name(digest, signature))
        except (OSError, pickle.PicklingError):  # such as a full disk: the kernel runs all the same
            with suppress(OSError):
                partial.unlink()


def numba_is_tested() -> bool:
    """Our compiler and loader reach into numba, so a newer release is left to work in its way."""
    import numba

    return numba.version_info.short <= _NEWEST_TESTED_NUMBA and not numba.config.DISABLE_JIT


def enable_numba_cache(dispatcher: Any, digest: str) -> bool:
    """Let numba itself cache a jitted function, whose code has this digest. Has it before?"""
    if cache_root() is None:
        return False
    # numba reuses a file's name when its index is outdated, and writes the index first. In a
    # folder for each state of the source, a failed save can't leave it pointing to old code.
    source = Path(dispatcher.py_func.__code__.co_filename)
    with suppress(OSError), numba_cache_in(_hash(digest, source.read_bytes())):
        dispatcher.enable_caching()
        return any(Path(dispatcher.stats.cache_path).iterdir())
    return False


@contextmanager
def numba_cache_in(name: str) -> Iterator[None]:
    """Point numba's own cache into ours, for the functions that are decorated meanwhile."""
    import numba

    with _numba_config:
        previous = numba.config.CACHE_DIR
        if root := cache_root():
            numba.config.CACHE_DIR = str(root / f"{name}-{numba.__version__}")
        try:
            yield
        finally:
            numba.config.CACHE_DIR = previous


@cache
def cache_root() -> Path | None:
    for folder in map(_without_length_limit, _cache_candidates()):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Not with `tempfile`, which on Windows takes a denial for a name in use, and retries.
            (probe := folder / token_hex(8)).touch(exist_ok=False)
            probe.unlink()
        except OSError:
            continue
        return folder
    return None


def _name(digest: str, signature: Spelling) -> str:
    return f"{_hash(digest, _with_fields(signature), toolchain())}.bin"


def _with_fields(part: object) -> object:
    """A named tuple's class does not show its fields, whose order is compiled in."""
    if isinstance(part, tuple):
        return [*map(_with_fields, part)]
    return part, getattr(part, "_fields", None)


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _without_length_limit(folder: Path) -> Path:
    """Windows ends a path at 260 characters, unless it is given in its extended form."""
    path = os.path.abspath(folder)  # noqa: PTH100 (`resolve` would follow links)
    if sys.platform == "win32" and not path.startswith("\\\\?\\"):
        path = rf"\\?\UNC{path[1:]}" if path.startswith("\\\\") else rf"\\?\{path}"
    return Path(path)


def _cache_candidates() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen) / "worldgen"
    yield Path(__file__).parents[1] / "__pycache__" / "kernels"
    from platformdirs import user_cache_path

    with suppress(RuntimeError):  # of a user who has no home
        if (user_cache := user_cache_path("worldgen", appauthor=False)).is_absolute():
            yield user_cache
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
