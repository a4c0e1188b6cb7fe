"""The studio's own folder, which is the only place where it writes.

journal.jsonl   every change
world.h5        a copy of the stored world that it began from, if any
coarse.h5       that world at the previews' resolution
files/          uploads, paint and places, each under a digest of its bytes, and never changed
downloads/      the latest downloads
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from worldgen.core.errors import WorldgenError
from worldgen.core.files import atomic_write, check_writable
from worldgen.serve.studio.document import STORED

JOURNAL = "journal.jsonl"
_LOCK = "studio.lock"
_KEPT_NAME = re.compile(r"[0-9a-f]{8}/\w[\w.-]{0,80}")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal, self.stored, self.coarse = path / JOURNAL, path / STORED, path / "coarse.h5"
        self.files, self.downloads = path / "files", path / "downloads"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Refuse a folder that has someone else's files in it, or another studio."""
        check_writable(self.journal)
        self.path.mkdir(parents=True, exist_ok=True)
        if not self.journal.exists() and any(self.path.iterdir()):
            raise WorldgenError(
                f"{self.path} has other files in it. Give the studio a new folder with --output."
            )
        self.journal.touch()
        try:
            lock = FileLock(self.path / _LOCK).acquire(timeout=0)
        except Timeout:
            raise WorldgenError(
                f"Another studio has {self.path} open. Use its page, or choose another folder "
                "with --output."
            ) from None
        with lock:
            self.downloads.mkdir(exist_ok=True)
            yield

    def keep(self, name: str, content: bytes) -> str:
        """Store a file, and return the name that `file` knows it by."""
        tidy = re.sub(r"[^\w.-]+", "_", name)[-80:].strip(".-") or "file"
        kept = f"{hashlib.sha256(content).hexdigest()[:8]}/{tidy}"
        if not (self.files / kept).exists():
            with atomic_write(self.files / kept) as partial:
                partial.write_bytes(content)
        return kept

    def file(self, kept: object) -> Path:
        """The page may name no file but those that it has been given the names of."""
        if not (_KEPT_NAME.fullmatch(str(kept)) and (self.files / str(kept)).is_file()):
            raise WorldgenError(f"The studio has no file {kept!r:.60}. Drop it on the page.")
        return self.files / str(kept)


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:8]
