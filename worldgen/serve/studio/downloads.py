"""Maps and exports, made by running the very command that the page shows."""

import asyncio
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from worldgen import store
from worldgen.core.errors import WorldgenError, unknown
from worldgen.dataset import Dataset
from worldgen.export.formats import FORMATS, check_export
from worldgen.export.option import flag
from worldgen.serve.studio.document import STORED, Message, Value
from worldgen.serve.studio.forms import MAP, WORLD, download_options
from worldgen.serve.studio.plan import command_line
from worldgen.serve.studio.session import Draft, Session

KEPT_DOWNLOADS = 5


class Order(Message):
    kind: Annotated[str, Field(max_length=40)]  # `MAP`, `WORLD` or an export format
    options: dict[str, Value] = Field(default_factory=dict)

    def arguments(self, draft: Draft, world_file: Path, folder: Path) -> list[str]:
        """Of the `worldgen` command that writes this into a folder. The options are checked."""
        if self.kind not in (MAP, *FORMATS):
            raise unknown("download", self.kind, [MAP, *FORMATS, WORLD])
        values = self._checked()
        if self.kind == MAP:
            command, name = ["map"], Path(f"map.{values.pop('file_type', 'png')}")
            has_names = "labels" in values or "towns" in values
        else:
            command = ["export", f"--format={self.kind}"]
            name = check_export(self.kind, values).path
            has_names = _is_taken(self.kind, values | {"places": draft.places_file})
        if draft.places_file and has_names:
            values["places"] = draft.places_file
        flags = (flag(k) if v is True else f"{flag(k)}={v}" for k, v in values.items())
        return [command[0], str(world_file), *command[1:], *flags, f"--output={folder / name}"]

    def command(self, draft: Draft) -> str:
        """What the user would type, after the command that generates the world."""
        if self.kind == WORLD:
            return ""
        return command_line(self.arguments(draft, draft.plan.output / STORED, draft.plan.output))

    def _checked(self) -> dict[str, Any]:
        declared, values = download_options(self.kind), {}
        for name, value in self.options.items():
            if name not in declared:
                raise unknown("option", name[:40], declared)
            kind, option = declared[name]
            if isinstance(value, str) and not value.isprintable():
                raise WorldgenError(f"{flag(name)} has a control character. Type it again.")
            checked = option.checked(name, kind, value)
            if value is not False:
                values[name] = checked if option.choices else value
        return values


class Downloads:
    """One is made at a time, in a process of its own. A newer one cancels it."""

    def __init__(self, session: Session) -> None:
        self._session, self._turn = session, asyncio.Lock()
        self._latest: object = None
        self._process: subprocess.Popen[str] | None = None

    def cancel(self) -> None:
        self._latest = None
        if self._process:
            self._process.kill()

    async def make(self, order: Order) -> tuple[Path, list[str]]:
        """The file, and the command's warnings."""
        order.command(self._session.draft)
        self.cancel()
        self._latest = order
        draft, built = await self._session.finished()
        async with self._turn:
            self._check_is_latest(order)
            folder = self._session.folder.downloads / str(time.time_ns())
            await asyncio.to_thread(_begin, folder, built.world)
            if order.kind == WORLD:
                return folder / STORED, []
            try:
                arguments = order.arguments(draft, folder / STORED, folder / order.kind)
                warnings = await self._run(order, arguments)
            finally:
                (folder / STORED).unlink()
            return await asyncio.to_thread(_as_one_file, folder / order.kind), warnings

    async def _run(self, order: Order, arguments: list[str]) -> list[str]:
        self._check_is_latest(order)
        # It imports from where this process does, and not from the working folder.
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "worldgen", *arguments],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        lines = (await asyncio.to_thread(process.communicate))[1].splitlines()
        self._check_is_latest(order)
        if process.returncode:
            last = lines[-1] if lines else "The command was stopped, perhaps for want of memory."
            raise WorldgenError(last.removeprefix("Error: "))
        return [line.removeprefix("Warning: ") for line in lines if line.startswith("Warning: ")]

    def _check_is_latest(self, order: Order) -> None:
        if self._latest is not order:
            raise WorldgenError("The download was cancelled.")


def _is_taken(format: str, values: dict[str, Any]) -> bool:
    try:
        check_export(format, values)
    except WorldgenError:
        return False
    return True


def _begin(folder: Path, world: Dataset) -> None:
    store.save(world, folder / STORED)
    earlier = sorted(each for each in folder.parent.iterdir() if each.name.isdecimal())
    for each in earlier[:-KEPT_DOWNLOADS]:
        shutil.rmtree(each, ignore_errors=True)


def _as_one_file(folder: Path) -> Path:
    first, *others = folder.iterdir()
    if first.is_file() and not others:
        return first
    shutil.make_archive(str(folder), "zip", folder)
    shutil.rmtree(folder)
    return folder.with_suffix(".zip")
