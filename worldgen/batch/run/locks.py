"""Locks on files, which the system lets go when their holder dies."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

_POLL_S = 0.01


@contextmanager
def locked(path: Path, patience_s: float) -> Iterator[bool]:
    """Hold the lock meanwhile. Yields False if another still has it after `patience_s`.

    On a file system that has no locks we go on without. A marker file would outlive a job that its
    cluster killed, and bar that job from resuming on another node.
    """
    with ExitStack() as held:
        may_proceed = True
        try:
            lock = FileLock(path, fallback_to_soft=False)
            held.enter_context(lock.acquire(patience_s, poll_interval=_POLL_S))
        except Timeout:
            may_proceed = False
        except OSError as error:
            if error.filename:  # it is the file that can't be opened, and not the lock that fails
                raise
        yield may_proceed
