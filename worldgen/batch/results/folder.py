"""A batch's folder, held by one run at a time.

A world is drafted in a scratch folder and moved into place whole, and only then recorded. So
whenever a run is cut off, what lies in `worlds/` is finished, and the next run records the rest.
"""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from worldgen import store
from worldgen.batch.plan.outputs import WORLD_FILE
from worldgen.batch.plan.worlds import Plan
from worldgen.batch.results.ledger import LEDGER, LOCK, Ledger, open_ledger
from worldgen.batch.run.locks import locked
from worldgen.batch.run.task import Outcome
from worldgen.core.errors import WorldgenError
from worldgen.core.files import PARTIAL_PREFIX, check_writable
from worldgen.core.statistics import read_gazetteer
from worldgen.core.version import VERSION

_WORLDS = "worlds"
_OURS = ("index.csv", "index.html", "plots", _WORLDS, WORLD_FILE)


class Folder:
    def __init__(self, path: Path, plan: Plan, ledger: Ledger) -> None:
        self.path, self.ledger, self._plan = path, ledger, plan
        # Its name is new for each run, so what an earlier run's worker still writes does no harm.
        self.scratch = path / f"{PARTIAL_PREFIX}{secrets.token_hex(6)}"

    def settle(self, number: int, outcome: Outcome) -> None:
        """Record a world's outcome, after moving its files into place if it has any."""
        if outcome.draft:
            draft, place = self.scratch / outcome.draft, (self.path / self._file(number)).parent
            place.parent.mkdir(exist_ok=True)
            if place.exists():  # its world.h5 was deleted, but the user's own files may lie there
                shutil.copytree(draft, place, ignore=lambda *_: [WORLD_FILE], dirs_exist_ok=True)
                (draft / WORLD_FILE).replace(place / WORLD_FILE)
            else:
                draft.rename(place)
        row: dict[str, Any] = {}
        if outcome.status != "rejected":
            row = self._plan.values(number) | {
                "path": self._file(number) if outcome.status == "ok" else "",
                "status": outcome.status,
                **(outcome.statistics or {}),
                "error": self._without_folders(outcome.error),
                "warning": outcome.warning,
            }
        self.ledger.record(number, outcome.status, row)

    def reconcile(self) -> None:
        """Make the record agree with the files, and forget failures, which get another try."""
        for number in [number for number, row in self.ledger.rows() if not self._holds(row)]:
            self.ledger.forget(number)
        with suppress(FileNotFoundError), os.scandir(self.path / _WORLDS) as entries:
            for entry in entries:
                with suppress(ValueError):
                    self._adopt(int(entry.name.partition("-")[0]) - 1)

    def sweep(self) -> None:
        pattern = f"{PARTIAL_PREFIX}*"
        for leftover in [*self.path.glob(pattern), *self.path.glob(f"plots/{pattern}")]:
            shutil.rmtree(leftover, ignore_errors=True)
            with suppress(OSError):
                leftover.unlink()

    def _without_folders(self, message: str) -> str:
        folders = {self.path, Path.cwd(), *(file.path.parent for file in self._plan.inputs)}
        for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
            message = message.replace(f"{folder}{os.sep}", "")
        return message

    def _file(self, number: int) -> str:
        return f"{_WORLDS}/{self._plan.folder_name(number)}/{WORLD_FILE}"

    def _holds(self, row: dict[str, Any]) -> bool:
        return row["status"] == "ok" and (self.path / row["path"]).is_file()

    def _adopt(self, number: int) -> None:
        if 0 <= number < self._plan.count and self.ledger.status(number) is None:
            world = store.load_fields(self.path / self._file(number), ["gazetteer"])
            told = read_gazetteer(world["gazetteer"])
            self.settle(number, Outcome("ok", "", told["statistics"], warning=told["warning"]))


def check_folder(path: Path, plan: Plan) -> None:
    """Refuse a place that can't be written or that holds other work. This creates nothing."""
    if path.exists() and not path.is_dir():
        raise WorldgenError(f"{path} is a file. Give a folder for the batch.")
    check_writable(path / LEDGER)
    if (path / LEDGER).exists():
        # A run that was killed at its start leaves an empty ledger.
        with open_ledger(path, create=not (path / LEDGER).stat().st_size) as ledger:
            _check_same(path, plan, ledger)
    elif taken := [name for name in _OURS if (path / name).exists()]:
        raise WorldgenError(f"{path} holds {taken[0]}, but no batch. Choose another folder.")


@contextmanager
def open_folder(path: Path, plan: Plan) -> Iterator[Folder]:
    path.mkdir(parents=True, exist_ok=True)
    with locked(path / LOCK, patience_s=0) as ours:
        if not ours:
            raise WorldgenError(
                f"Another run is writing to {path}. Wait for it, or choose another folder."
            )
        with open_ledger(path, create=True) as ledger:
            _check_same(path, plan, ledger)
            folder = Folder(path.resolve(), plan, ledger)
            folder.sweep()
            ledger.set_about("experiment", _identity(plan))
            results = "path", "status", *plan.statistics, "warning", "error"
            ledger.set_about("columns", ["seed", *plan.varied, *results])
            with ledger.together():
                folder.reconcile()
            folder.scratch.mkdir()
            try:
                yield folder
            finally:
                folder.sweep()


def _identity(plan: Plan) -> dict[str, Any]:
    def as_text(value: object) -> str:
        return value.name if isinstance(value, Path) else str(value)

    return json.loads(json.dumps(plan.identity(), default=as_text))


def _check_same(path: Path, plan: Plan, ledger: Ledger) -> None:
    ours, theirs = _identity(plan), ledger.about("experiment")
    if theirs in (None, ours):
        return
    if (began := theirs.get("worldgen version")) != VERSION:
        raise WorldgenError(
            f"{path} was begun by worldgen {began}, and {VERSION} may make other worlds from the "
            f"same seeds. Its worlds still open. Finish it with {began}, or choose another folder."
        )
    key = next(key for key in ours | theirs if ours.get(key, ...) != theirs.get(key, ...))
    raise WorldgenError(
        f"{path} holds a different experiment, with another {key}. Choose another folder, "
        "or repeat the command that began it."
    )
