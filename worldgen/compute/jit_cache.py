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

_NEWEST_TESTED_NUMBA = (0, 68)

_numba_config = threading.RLock()


def enable_cache(dispatcher: Any, digest: str) -> None:
    """Cache a jitted function, whose code has this digest.

    Our cache reaches into numba, so a release that we have not tested gets numba's own instead.
    """
    import numba

    if (root := cache_root()) is None or numba.config.DISABLE_JIT:
        return
    if numba.version_info.short <= _NEWEST_TESTED_NUMBA:
        dispatcher._cache = _KernelFiles(root, digest)
        return
    # numba reuses a file's name when its index is outdated, and writes the index first. In a
    # folder for each state of the source, a failed save can't leave it pointing to old code.
    source = Path(dispatcher.py_func.__code__.co_filename)
    with suppress(OSError), numba_cache_in(_hash(digest, source.read_bytes())):
        dispatcher.enable_caching()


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


class _KernelFiles:
    """A dispatcher's cache: one file for each signature, named by a hash of all that made it.

    With no index, a file is either right or absent, so any processes and installs can share a
    folder. Loading skips numba's compiler and the kernel's LLVM bitcode, which
    `benchmarks/startup.py` measures.
    """

    def __init__(self, folder: Path, digest: str) -> None:
        self.cache_path, self.digest = folder, digest

    def load_overload(self, signature: Any, context: Any) -> Any:
        from numba.core.compiler import CompileResult
        from numba.core.runtime import rtsys

        try:
            stored = zlib.decompress(self._file(signature, context).read_bytes())
        except (OSError, zlib.error):  # zlib's checksum catches a damaged file
            context.refresh()
            return None
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        from llvmlite.binding import parse_assembly
        from numba.core.serialize import dumps

        if compiled.library.has_dynamic_globals:  # addresses in this process
            return
        # The bitcode would serve only callers, which compile their own copy. numba looks in it
        # for the entry point's name, though.
        entry = compiled.fndesc.llvm_cpython_wrapper_name
        compiled.library._shared_module = parse_assembly(f'define void @"{entry}"() {{ret void}}')
        partial = self.cache_path / f"{token_hex(8)}.partial"
        try:
            partial.write_bytes(zlib.compress(dumps(compiled._reduce())))
            partial.replace(self._file(signature, compiled.target_context))
        except OSError:  # such as a full disk: the kernel runs all the same
            with suppress(OSError):
                partial.unlink()

    def _file(self, signature: Any, context: Any) -> Path:
        import llvmlite
        import numba
        import numpy

        versions = sys.version, numba.__version__, llvmlite.__version__, numpy.__version__
        settings = numba.config.BOUNDSCHECK, int(numba.config.OPT), numba.config.DEBUGINFO_DEFAULT
        processor = context.codegen().magic_tuple()
        types = [_type_name(argument) for argument in signature]
        return self.cache_path / f"{_hash(self.digest, types, versions, settings, processor)}.bin"


def _type_name(numba_type: Any) -> object:
    """numba's own name for a named tuple leaves out its fields, whose order is compiled in."""
    members = [_type_name(member) for member in getattr(numba_type, "types", ())]
    named = [getattr(numba_type, part, None) for part in ("instance_class", "fields")]
    return str(numba_type), named, members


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
