"""Settings for a process that is ours alone. A library call leaves its host's process as it is."""

import ctypes
import gc
import mmap
import os
import sys
from contextlib import suppress

_TRIM_THRESHOLD, _TOP_PAD, _MMAP_MAX, _ARENA_MAX = -1, -2, -4, -8  # from glibc's malloc.h
_HUGE_HEAP_BYTES = 900 << 20  # under the trim threshold, so that the heap keeps it when it is freed

_heap_is_kept = False


def tune_process() -> None:
    """Call this before NumPy is imported."""
    # Our matrices are tiny, and each idle BLAS thread spins on a core for a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or pydantic reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Or numba sets the terminal up again for each type that it tries in vain.
    os.environ.setdefault("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING", "1")
    # Imports make many objects and no garbage.
    gc.set_threshold(200_000)
    if sys.platform == "linux":
        with suppress(AttributeError, OSError):  # not every C library has these calls
            libc = ctypes.CDLL(None)
            _reuse_freed_memory(libc)
            _use_huge_pages(libc)


def map_heap(size: int) -> None:
    """Have the system clear so many bytes of the heap now, which it does on their first use.

    That is a tenth of a large world's time, and a spare thread can spend it beforehand.
    """
    import numpy as np

    if _heap_is_kept:
        # A larger block would still be held when the stages need it, and would raise the peak.
        np.empty(min(size, _HUGE_HEAP_BYTES // 2), np.uint8)[:: mmap.PAGESIZE] = 0


def _reuse_freed_memory(libc: ctypes.CDLL) -> None:
    """By default every large array comes fresh from the system, at a fault for each page."""
    for option, value in ((_MMAP_MAX, 0), (_TRIM_THRESHOLD, 1 << 30), (_TOP_PAD, 1 << 26)):
        libc.mallopt(option, value)
    libc.mallopt(_ARENA_MAX, 1)  # or a thread could not use what another has freed


def _use_huge_pages(libc: ctypes.CDLL) -> None:
    """NumPy asks for them only for large arrays. This takes addresses, and no memory."""
    import resource  # which Windows lacks

    global _heap_is_kept
    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        libc.valloc.restype = ctypes.c_void_p
        size = ctypes.c_size_t(_HUGE_HEAP_BYTES)
        start = ctypes.c_void_p(libc.valloc(size))
        libc.madvise(start, size, mmap.MADV_HUGEPAGE)
        libc.free(start)
        _heap_is_kept = True
