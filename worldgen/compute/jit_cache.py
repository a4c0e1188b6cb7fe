"""Where compiled kernels are kept: the first of several folders that can be written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from secrets import token_hex
from typing import Any

_NEWEST_KNOWN_NUMBA = (0, 68)


@cache
def cache_root() -> Path | None:
    for folder in _cache_candidates():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Not with `tempfile`, which on Windows takes a denial for a name in use, and retries.
            (probe := folder / token_hex(8)).touch(exist_ok=False)
            probe.unlink()
        except OSError:
            continue
        return folder
    return None


def tune_cache(dispatcher: Any) -> None:
    """Load a cached kernel without numba's compiler, and run one that a full disk can't cache.

    `benchmarks/startup.py` measures the first. This reaches into numba, so a release that we have
    not tried is left as it is.
    """
    import numba
    from llvmlite.binding import parse_assembly
    from numba.core.runtime import rtsys

    if numba.version_info.short > _NEWEST_KNOWN_NUMBA or numba.config.DISABLE_JIT:
        return
    stored = dispatcher._cache

    def load_overload(signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with stored._guard_against_spurious_io_errors():
            return stored._load_overload(signature, context)

    def save_overload(signature: Any, compiled: Any) -> None:
        # Its intermediate code would serve only other kernels, and is slow to read back.
        # numba looks in it for the entry's name, though.
        entry = compiled.fndesc.llvm_cpython_wrapper_name
        compiled.library._shared_module = parse_assembly(f'define void @"{entry}"() {{ret void}}')
        with suppress(OSError):
            type(stored).save_overload(stored, signature, compiled)

    stored.load_overload, stored.save_overload = load_overload, save_overload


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
