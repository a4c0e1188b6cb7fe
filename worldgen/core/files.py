"""Write files whole or not at all, and find out before the work whether we can."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from worldgen.core.errors import WorldgenError

PathLike = str | os.PathLike[str]

PARTIAL_PREFIX = ".partial-"


def check_readable(path: PathLike, what: str) -> Path:
    path = Path(path)
    try:
        if path.is_dir():
            raise WorldgenError(f"{path} is a folder. Give the {what} itself.")
        path.open("rb").close()
    except FileNotFoundError:
        raise WorldgenError(f"The {what} {path} does not exist. Check the path.") from None
    except OSError as error:
        raise WorldgenError(f"Can't read the {what} {path}: {_reason(error)}.") from None
    return path


def check_writable(path: PathLike) -> Path:
    """Refuse a file that could not be written. This creates nothing."""
    path = Path(path)
    try:
        if path.is_dir():
            raise WorldgenError(f"{path} is a folder. Give a file's name.")
        if path.exists() and not path.is_file():
            raise WorldgenError(f"{path} is not a regular file. Choose another place.")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(path, error) from None
    return path


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a sibling to write, with the same suffix. It takes the place of `path` on success."""
    target = check_writable(path).resolve()
    partial = target.with_name(f"{PARTIAL_PREFIX}{secrets.token_hex(6)}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise _unwritable(Path(path), error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _unwritable(path: Path, error: OSError) -> WorldgenError:
    return WorldgenError(f"Can't write {path}: {_reason(error)}. Choose another place.")


def _reason(error: OSError) -> str:
    return os.strerror(error.errno).lower() if error.errno else str(error)
