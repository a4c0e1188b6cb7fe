"""Settings for a process that is ours alone. A library call leaves its host's process as it is."""

import ctypes
import gc
import os
import sys
from contextlib import suppress

_TRIM_THRESHOLD, _TOP_PAD, _MMAP_MAX, _ARENA_MAX = -1, -2, -4, -8  # from glibc's malloc.h


def tune_process() -> None:
    """Call this before NumPy is imported."""
    # Our matrices are tiny, and each idle BLAS thread spins on a core for a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or pydantic reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports make many objects and no garbage.
    gc.set_threshold(200_000)
    if sys.platform == "linux":
        _reuse_freed_memory()


def _reuse_freed_memory() -> None:
    """By default every large array comes fresh from the system, at a fault for each page."""
    with suppress(AttributeError, OSError):
        set_option = ctypes.CDLL(None).mallopt
        for option, value in ((_MMAP_MAX, 0), (_TRIM_THRESHOLD, 1 << 30), (_TOP_PAD, 1 << 26)):
            set_option(option, value)
        set_option(_ARENA_MAX, 1)  # or a thread could not use what another has freed
