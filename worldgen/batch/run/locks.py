"""Locks on files, which the system lets go when their holder dies."""

import errno
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: Path, patience_s: float) -> Iterator[bool]:
    """Hold the lock meanwhile. Yields False if another still has it after `patience_s`."""
    deadline = time.monotonic() + patience_s
    with path.open("ab") as file:
        while not (ours := _take(file.fileno())) and time.monotonic() < deadline:
            time.sleep(0.01)
        yield ours


def _take(descriptor: int) -> bool:
    try:
        _lock(descriptor)
    except OSError as error:
        # Any other error comes from a file system that has no locks, where we go on without.
        return error.errno not in (errno.EAGAIN, errno.EACCES)
    return True
