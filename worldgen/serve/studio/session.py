"""The running studio: the journal, the build that follows each change, and the worlds on show."""

import asyncio
import gc
import logging
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException

from worldgen.build.recipe import Recipe
from worldgen.core.errors import WorldgenError
from worldgen.gazetteer.places_file import Place, read_places
from worldgen.serve.globe import Globe
from worldgen.serve.studio.building import Builder, Built, Superseded, collecting_notices
from worldgen.serve.studio.document import Document
from worldgen.serve.studio.folder import Folder
from worldgen.serve.studio.journal import Entry, Journal
from worldgen.serve.studio.painting import Canvas
from worldgen.serve.studio.places import places_csv
from worldgen.serve.studio.plan import Plan, plan_for

PREVIEW_RESOLUTION = 64
MAX_WAITING = 16  # changes
_PAUSE_S = 0.3  # after a preview, for the page to draw it, and for a slider to move on
_KEPT = 2  # previews, and worlds: the page may still show the one before, and undo finds it

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    """A document that has passed every check short of being built."""

    document: Document
    plan: Plan
    recipe: Recipe
    preview: Recipe | None
    paint_file: Path | None
    places_file: Path | None
    places: list[Place]


class Shown(NamedTuple):
    plan: Plan
    built: Built
    globe: Globe
    is_preview: bool


class Session:
    """Its attributes change only on the event loop. Threads do the slow work, and return it."""

    def __init__(self, folder: Folder, journal: Journal) -> None:
        self.folder, self.journal, self.builder = folder, journal, Builder()
        self._canvas = Canvas()
        self.draft = self._drafted(journal.document)
        self.shown: Shown | None = None
        self.problem = ""  # why the latest build failed
        self.revision = 0  # counts the changes to all of the above
        self._revised, self._turn, self._waiting = asyncio.Event(), asyncio.Lock(), 0
        self._previews: deque[Shown] = deque(maxlen=_KEPT)
        self._worlds: deque[Shown] = deque(maxlen=_KEPT)
        self._job: asyncio.Task[None] | None = None
        self._builds = asyncio.Semaphore(2)  # one may be finishing a stage that nobody wants

    @property
    def is_building(self) -> bool:
        return not (self._job and self._job.done())

    def globe(self, id: str) -> Globe | None:
        return next((s.globe for s in (*self._previews, *self._worlds) if s.globe.id == id), None)

    async def wait_for_news(self, seen: object, patience_s: float) -> None:
        """Wait for another revision than `seen`. The first to ask starts the first build."""
        if self._job is None:
            self._start(None)
        if str(seen) == str(self.revision):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._revised.wait(), patience_s)

    async def finished(self) -> tuple[Draft, Built]:
        """The document's world at its full resolution, once that is built."""
        while self.is_building:
            await self.wait_for_news(self.revision, 1)
        if not self.shown or self.shown.is_preview or self.shown.plan != self.draft.plan:
            raise WorldgenError(self.problem)
        return self.draft, self.shown.built

    async def apply(self, entry: Entry) -> None:
        """Check a change, save it, and start to build. A bad one changes nothing."""
        with self._place_in_queue():
            async with self._turn:
                await self._take(entry)

    async def _withdraw(self, failed: Plan) -> None:
        """Undo back to before a plan, unless a newer change has replaced it meanwhile."""
        async with self._turn:
            while self.draft.plan == failed and self.journal.undo_label:
                await self._take("undo", self.problem)

    async def _take(self, entry: Entry, problem: str = "") -> None:
        before = self.draft
        draft = await asyncio.to_thread(self._drafted, self.journal.document_after(entry))
        await asyncio.to_thread(self.journal.record, entry)
        self.draft, self.problem = draft, problem
        if draft.plan != before.plan or self._job is None:
            self._start(entry)
        elif self.shown and not self.shown.is_preview:
            self.shown.globe.places = draft.places
        self._announce()

    @contextmanager
    def _place_in_queue(self) -> Iterator[None]:
        if self._waiting >= MAX_WAITING:
            raise HTTPException(503, "Too many changes are waiting. Try again in a moment.")
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    def _drafted(self, document: Document) -> Draft:
        with collecting_notices():  # the full build gives them again
            paint_file = self._paint_file(document)
            plan = plan_for(document, self.folder, paint_file)
            recipe, preview = plan.recipe(), None
            if recipe.config.seed is None:
                raise WorldgenError("Give a seed, or roll one.")
            recipe.check_memory()
            if recipe.config.resolution > PREVIEW_RESOLUTION:
                preview = plan.coarse(self.folder, PREVIEW_RESOLUTION).recipe()
            _ = (preview or plan.recipe()).start  # which reads the files, and refuses a bad one
            places_file = self._places_file(document)
            places = read_places(places_file) if places_file else []
        return Draft(document, plan, recipe, preview, paint_file, places_file, places)

    def _paint_file(self, document: Document) -> Path | None:
        png = self._canvas.png(document.strokes)
        return self.folder.file(self.folder.keep("paint.png", png)) if png else None

    def _places_file(self, document: Document) -> Path | None:
        text = places_csv(document.places).encode()
        return self.folder.file(self.folder.keep("places.csv", text)) if document.places else None

    def _start(self, entry: Entry | None) -> None:
        self._job = asyncio.create_task(self._build(self.draft, entry))
        self._job.add_done_callback(lambda _: self._announce())

    async def _build(self, draft: Draft, entry: Entry | None) -> None:
        """A preview, and then the whole. A change that fails to build is undone."""
        job = asyncio.current_task()

        def is_wanted() -> bool:
            return self._job is job

        async def build(recipe: Recipe, is_preview: bool) -> Shown:
            async with self._builds:
                purpose = "preview" if is_preview else "full"
                built = await asyncio.to_thread(self.builder.build, recipe, purpose, is_wanted)
            if not is_wanted():
                raise Superseded
            globe = Globe(built.world, close_ups=not is_preview)
            return Shown(draft.plan, built, globe, is_preview)

        try:
            if known := next((each for each in self._worlds if each.plan == draft.plan), None):
                self._worlds.remove(known)
            elif draft.preview:
                self._show(await build(draft.preview, is_preview=True))
                await asyncio.sleep(_PAUSE_S)
            self._show(known or await build(draft.recipe, is_preview=False))
            gc.collect()  # a dropped world is in a cycle with what was worked out from it
        except Superseded:
            pass
        except Exception as error:
            if is_wanted():
                self.problem = _explained(error)
                if entry not in (None, "undo"):
                    await self._withdraw(draft.plan)

    def _show(self, shown: Shown) -> None:
        (self._previews if shown.is_preview else self._worlds).append(shown)
        shown.globe.places = self.draft.places
        self.shown = shown
        self._announce()

    def _announce(self) -> None:
        self.revision += 1
        self._revised.set()
        self._revised = asyncio.Event()


def _explained(error: Exception) -> str:
    if isinstance(error, WorldgenError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Choose a lower resolution."
    _log.error("A build failed.", exc_info=error)
    return "This world could not be built, which is a bug. The terminal has the details."
