"""The files that workers read for themselves, which must not change while a batch is made."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class InputFile(NamedTuple):
    path: Path
    stamp: tuple[int, ...]  # shows any edit during a run, even one that is undone
    digest: str  # shows an edit between runs

    def has_changed(self) -> bool:
        return _stamp(self.path) != self.stamp


def input_file(path: Path) -> InputFile:
    stamp = _stamp(path)
    with path.open("rb") as file:
        return InputFile(path.absolute(), stamp, hashlib.file_digest(file, "sha256").hexdigest())


def _stamp(path: Path) -> tuple[int, ...]:
    # Opening a file makes a network file system look at it afresh.
    with suppress(OSError), path.open("rb") as file:
        status = os.fstat(file.fileno())
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()
