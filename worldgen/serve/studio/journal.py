"""Every change, undo and redo, one to a line. Reading the file again restores the undo history."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import TypeAdapter, ValidationError

from worldgen.core.errors import WorldgenError
from worldgen.serve.studio.document import Change, Document

Entry = Change | Literal["undo", "redo"]
ENTRY: TypeAdapter[Entry] = TypeAdapter(Entry)


class Step(NamedTuple):
    change: Change
    document: Document  # after it


class Journal:
    """The first change makes the first document, and can't be undone."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._done: list[Step] = []
        self._undone: list[Step] = []
        # A line with no end was cut off by a crash, before the page was told that it was saved.
        *lines, _ = (path.read_bytes() if path.exists() else b"").split(b"\n")
        self._size = sum(len(line) + 1 for line in lines)
        for number, line in enumerate(lines, 1):
            try:
                self._apply(ENTRY.validate_json(line))
            except (ValidationError, WorldgenError):
                raise WorldgenError(
                    f"Line {number} of {path} is damaged, or is from a later version. "
                    "Delete it and those below it, or choose another folder with --output."
                ) from None

    @property
    def is_empty(self) -> bool:
        return not self._done

    @property
    def first(self) -> Document:
        return self._done[0].document

    @property
    def document(self) -> Document:
        return self._done[-1].document if self._done else Document()

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].change.label if len(self._done) > 1 else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].change.label if self._undone else None

    def document_after(self, entry: Entry) -> Document:
        if isinstance(entry, Change):
            return self.document.changed(entry)
        if (self.undo_label if entry == "undo" else self.redo_label) is None:
            raise WorldgenError(f"There is nothing to {entry}.")
        return (self._done[-2] if entry == "undo" else self._undone[-1]).document

    def record(self, entry: Entry) -> None:
        """The entry is on the disk when this returns."""
        line = ENTRY.dump_json(entry, exclude_defaults=True) + b"\n"
        try:
            with self._path.open("ab") as file:
                file.truncate(self._size)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise WorldgenError(f"Can't save to {self._path}: {error.strerror}.") from None
        self._size += len(line)
        self._apply(entry)

    def _apply(self, entry: Entry) -> None:
        document = self.document_after(entry)
        if entry == "undo":
            self._undone.append(self._done.pop())
        elif entry == "redo":
            self._done.append(self._undone.pop())
        else:
            if entry.gesture and self.undo_label and self._done[-1].change.gesture == entry.gesture:
                self._done.pop()
            self._done.append(Step(entry, document))
            self._undone.clear()
