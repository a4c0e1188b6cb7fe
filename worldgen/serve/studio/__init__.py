"""A page on which to make a planet by hand. Its work is a document, journalled in one folder."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from starlette.applications import Starlette

from worldgen import store
from worldgen.build.recipe import find_config, read_recipe
from worldgen.config.presets import PRESETS
from worldgen.config.settings import Setting
from worldgen.core.errors import WorldgenError
from worldgen.core.files import atomic_write
from worldgen.serve.studio.app import make_app
from worldgen.serve.studio.building import collecting_notices, routing_warnings
from worldgen.serve.studio.document import STORED, Change
from worldgen.serve.studio.folder import JOURNAL, Folder, digest_of
from worldgen.serve.studio.journal import Journal
from worldgen.serve.studio.session import PREVIEW_RESOLUTION, Session

_FIRST_SEED = 11


class Studio(NamedTuple):
    app: Starlette
    token: str  # the page is at /TOKEN/
    folder: Path
    is_resumed: bool


@contextmanager
def open_studio(source: str | None, output: Path | None = None) -> Iterator[Studio]:
    """`source` is a stored world, a preset or a studio's folder. Earlier work on it is resumed."""
    if source and not output and Path(source, JOURNAL).is_file():
        output, source = Path(source), None
    start = find_config(source) if source else None
    folder = Folder(output or _usual_folder(start))
    with folder.claimed(), routing_warnings():
        journal = Journal(folder.journal)
        is_resumed = not journal.is_empty
        if is_resumed:
            _check_began_from(start, folder, journal)
        else:
            journal.record(_first_change(start or PRESETS["earthlike"], folder))
        token = secrets.token_urlsafe(18)
        yield Studio(make_app(Session(folder, journal), token), token, folder.path, is_resumed)


def _usual_folder(start: Path | None) -> Path:
    if start is None:
        return Path("outputs", "studio")
    if start in PRESETS.values():
        return Path("outputs", f"studio-{start.stem}")
    return Path("outputs", f"studio-world-{store.load_fields(start, []).seed}-{digest_of(start)}")


def _first_change(start: Path, folder: Folder) -> Change:
    if start in PRESETS.values():
        return Change(label="Start", base=start.stem, settings={"seed": _FIRST_SEED})
    store.load_fields(start, [])  # which refuses any other file
    read_recipe(start).warn()
    with collecting_notices():
        coarse = read_recipe(start, [Setting("resolution", PREVIEW_RESOLUTION)]).build()
    store.save(coarse, folder.coarse, force=True)
    with atomic_write(folder.stored) as partial:
        shutil.copyfile(start, partial)
    return Change(label="Start", base=STORED)


def _check_began_from(start: Path | None, folder: Folder, journal: Journal) -> None:
    if start is None or (start in PRESETS.values() and journal.first.base == start.stem):
        return
    if not (folder.stored.exists() and digest_of(folder.stored) == digest_of(start)):
        raise WorldgenError(
            f"{folder.path} holds work on another world. To carry on with that, run "
            f"`worldgen studio {folder.path}`. Or else choose a new folder with --output."
        )
