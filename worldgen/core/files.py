"""Write files whole or not at all, never over an input, and find out early whether we can."""

import errno
import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from worldgen.core.errors import WorldgenError

PathLike = str | os.PathLike[str]

PARTIAL_PREFIX = ".partial-"

_MACHINE = f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"
_PARTIAL = re.compile(rf"{re.escape(PARTIAL_PREFIX)}(?:(\w{{8}})-(\d{{1,9}})-)?[0-9a-f]{{12}}\b")
_STALE_AFTER_S = 86_400  # for a partial file whose writer ran on another machine

_inputs: ContextVar[MutableMapping[Path, str]] = ContextVar("inputs")


class FileInUse(WorldgenError):
    """Windows lets nobody replace a file that another program, such as a spreadsheet, has open."""


@contextmanager
def guarding_inputs() -> Iterator[Mapping[Path, str]]:
    """Meanwhile, no file that has passed `check_readable` can be replaced or discarded.

    A nested block guards the outer one's inputs too, and forgets its own when it ends. Yields
    its own, as they come.
    """
    own: dict[Path, str] = {}
    token = _inputs.set(ChainMap(own, _inputs.get({})))
    try:
        yield own
    finally:
        _inputs.reset(token)


def check_readable(path: PathLike, what: str) -> Path:
    """Refuse a file that can't be read, and declare it an input. `what` says what it is."""
    path = Path(path)
    try:
        if path.is_dir():
            raise WorldgenError(f"{path} is a folder. Give the {what} itself.")
        path.open("rb").close()
    except FileNotFoundError:
        raise WorldgenError(f"The {what} {path} does not exist. Check the path.") from None
    except OSError as error:
        raise WorldgenError(f"Can't read the {what} {path}: {_reason(error)}.") from None
    _inputs.get({})[path.absolute()] = what
    return path


def check_writable(path: PathLike) -> Path:
    """Refuse a file that could not be written, or that is an input. This leaves nothing behind."""
    path = Path(path)
    with _write_errors_of(path):
        if path.is_dir():
            raise WorldgenError(f"{path} is a folder. Give a file's name.")
        if path.exists() and not path.is_file():
            raise WorldgenError(f"{path} is not a regular file. Choose another place.")
        if what := _as_input(path):
            raise WorldgenError(f"{path} is your {what}, and would be replaced. Write elsewhere.")
        # Not with `tempfile`, which on Windows takes a denial for a name in use, and tries again.
        probe = _partial_in(_nearest_folder(path))
        probe.touch(exist_ok=False)
        probe.unlink()
    return path


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a sibling to write, with the same suffix. It takes the place of `path` on success."""
    with atomic_write_all([Path(path)]) as partials:
        yield partials[Path(path)]


@contextmanager
def atomic_write_all(paths: Iterable[Path]) -> Iterator[Mapping[Path, Path]]:
    """Yield where to write each path. None takes its place until all are whole on the disk."""
    targets = {path: check_writable(path).resolve() for path in paths}
    partials = {path: _partial_in(target.parent, target.suffix) for path, target in targets.items()}
    try:
        for path, target in targets.items():
            with _write_errors_of(path):
                target.parent.mkdir(parents=True, exist_ok=True)
            _delete_stale_partials(target.parent, int(time.monotonic()))
        with _write_errors_of(next(iter(targets), Path())):
            yield partials
        for path, partial in partials.items():
            with _write_errors_of(path):
                _sync(partial)
        for path, partial in partials.items():
            with _write_errors_of(path):
                partial.replace(targets[path])
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()


def discard(paths: Iterable[Path]) -> None:
    """Delete what an earlier run wrote and this one has outdated. An input is spared."""
    for path in paths:
        with _write_errors_of(path):
            if path.is_file() and not _as_input(path):
                path.unlink()


def free_disk(path: Path) -> int:
    """The bytes that are free where a file or a folder would go."""
    return shutil.disk_usage(_nearest_folder(path / "file")).free


def lack_of_room(error: BaseException | None) -> OSError | None:
    """The full disk, quota or size limit behind an error, if there is one."""
    while error is not None:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return error
        error = error.__cause__ or error.__context__
    return None


def _as_input(path: Path) -> str | None:
    """What the file is to this run, under whichever name or link it was read."""
    for read, what in _inputs.get({}).items():
        with suppress(OSError):
            if read.samefile(path):
                return what
    return None


def _nearest_folder(path: Path) -> Path:
    return next(folder for folder in path.resolve().parents if folder.exists())


def _partial_in(folder: Path, suffix: str = "") -> Path:
    return folder / f"{PARTIAL_PREFIX}{_MACHINE}-{os.getpid()}-{secrets.token_hex(6)}{suffix}"


def _sync(partial: Path) -> None:
    # Some C libraries take a short write for success. A file that was cut off so can't grow.
    with partial.open("rb+", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.write(b"\0")
        file.truncate(size)
        os.fsync(file.fileno())


@lru_cache
def _delete_stale_partials(folder: Path, _second: int) -> None:
    """Delete the temporary files of killed writers. `_second` limits this to once a second."""
    with suppress(OSError):
        for file in folder.glob(f"{PARTIAL_PREFIX}*"):
            with suppress(OSError):
                if _is_stale(file):
                    file.unlink()


def _is_stale(file: Path) -> bool:
    from psutil import pid_exists

    if not (name := _PARTIAL.match(file.name)):
        return False
    machine, process = name.groups()
    has_died = machine == _MACHINE and not pid_exists(int(process))
    return has_died or time.time() - file.stat().st_mtime > _STALE_AFTER_S


@contextmanager
def _write_errors_of(path: Path) -> Iterator[None]:
    try:
        yield
    except WorldgenError:
        raise
    except Exception as error:
        # A library that meets a full disk may raise something else as it closes the file.
        cause = lack_of_room(error) or error
        if not isinstance(cause, OSError):
            raise
        problem = f"Can't write {path}: {_reason(cause)}."
        if isinstance(cause, PermissionError) and cause.filename2:  # only a rename has two names
            raise FileInUse(f"{problem} Close any program that has it open.") from error
        raise WorldgenError(f"{problem} Choose another place.") from error


def _reason(error: OSError) -> str:
    return os.strerror(error.errno).lower() if error.errno else str(error)
