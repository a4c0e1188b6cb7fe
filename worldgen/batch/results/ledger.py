"""batch.db: the record of an experiment and of each world that it has tried, in SQLite.

The layout is a stored format. A later release must still read it, so a change needs a new version.
"""

import errno
import json
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from worldgen.core.errors import WorldgenError

LEDGER, LOCK = "batch.db", ".lock"
FORMAT_VERSION = 1

_PATIENCE_S = 600  # for another process that is using the ledger
_APPLICATION = int.from_bytes(b"wgen")
_SCHEMA = f"""
    PRAGMA page_size = 1024;
    BEGIN;
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE about (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE worlds (number INTEGER PRIMARY KEY, status TEXT NOT NULL, json TEXT NOT NULL);
    COMMIT;
"""

Row = dict[str, Any]  # a line of the index, by column


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._run = connection, connection.execute

    @contextmanager
    def together(self) -> Iterator[None]:
        """Write the changes made meanwhile at one go, since each write waits for the disk."""
        self._run("BEGIN")
        try:
            yield
        finally:
            self._connection.commit()

    def about(self, name: str) -> Any:
        found = self._run("SELECT json FROM about WHERE name = ?", [name]).fetchone()
        return json.loads(found[0]) if found else None

    def set_about(self, name: str, value: Any) -> None:
        self._run("REPLACE INTO about VALUES (?, ?)", [name, json.dumps(value)])

    def status(self, number: int) -> str | None:
        found = self._run("SELECT status FROM worlds WHERE number = ?", [number]).fetchone()
        return found[0] if found else None

    def record(self, number: int, status: str, row: Row) -> None:
        self._run("REPLACE INTO worlds VALUES (?, ?, ?)", [number, status, json.dumps(row)])

    def forget(self, number: int) -> None:
        self._run("DELETE FROM worlds WHERE number = ?", [number])

    def counts(self) -> dict[str, int]:
        return dict(self._run("SELECT status, COUNT(*) FROM worlds GROUP BY status"))

    def rows(self) -> Iterator[tuple[int, Row]]:
        """The worlds that were kept or that failed, in the plan's order."""
        query = "SELECT number, json FROM worlds WHERE status != 'rejected' ORDER BY number"
        return ((number, json.loads(text)) for number, text in self._run(query))


@contextmanager
def open_ledger(folder: Path, *, create: bool = False) -> Iterator[Ledger]:
    """Each change is on disk, whole, once its call returns."""
    path = folder / LEDGER
    if not create and not path.is_file():
        raise WorldgenError(f"{folder} holds no batch. Give a folder that `worldgen batch` wrote.")
    try:
        with _connected(path, to_write=create) as connection:
            if create and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                connection.executescript(_SCHEMA)
            _check_format(connection, path)
            yield Ledger(connection)
    except sqlite3.OperationalError as error:
        cure = "Make room on the disk, or mend its permissions."
        raise WorldgenError(f"Can't use {path}: {error}. {cure}") from error
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        raise _damaged(path) from error


@contextmanager
def _connected(path: Path, *, to_write: bool) -> Iterator[sqlite3.Connection]:
    with ExitStack() as stack:
        if to_write and not path.exists():
            path.touch()
        if (lockless := not _can_lock(path)) and not to_write:
            # The reader would take a write in progress for a crash, and undo it.
            path = _copy(path, Path(stack.enter_context(tempfile.TemporaryDirectory())))
        address = f"{path.absolute().as_uri()}?nolock=1" if lockless else path.absolute()
        connection = sqlite3.connect(address, timeout=_PATIENCE_S, isolation_level=None, uri=True)
        yield stack.enter_context(closing(connection))


def _can_lock(path: Path) -> bool:
    """SQLite takes a file system that has no locks for a busy or a broken one."""
    if sys.platform == "win32":
        return True
    import fcntl

    # Closing the ledger itself would drop any lock that a run in this process has on it.
    probe = path.with_name(LOCK) if path.with_name(LOCK).exists() else path
    with suppress(OSError), probe.open("rb") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno in (errno.EAGAIN, errno.EACCES)
    return True


def _copy(path: Path, folder: Path) -> Path:
    """The ledger and its journal, as they were at one moment."""
    journal, before = f"{LEDGER}-journal", b""
    while (data := path.read_bytes()) != before:
        (folder / journal).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copyfile(path.with_name(journal), folder / journal)
        before = data
    (folder / LEDGER).write_bytes(data)
    return folder / LEDGER


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    ((application,),) = connection.execute("PRAGMA application_id")
    ((version,),) = connection.execute("PRAGMA user_version")
    if application != _APPLICATION:
        raise _damaged(path)
    if version > FORMAT_VERSION:
        raise WorldgenError(
            f"{path} has the newer format version {version}, and this worldgen reads up to "
            f"{FORMAT_VERSION}. Upgrade worldgen."
        )


def _damaged(path: Path) -> WorldgenError:
    return WorldgenError(
        f"{path} is corrupt, or is not a batch's record. Restore it from a copy, "
        "or run the batch in another folder."
    )
