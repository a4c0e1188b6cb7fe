"""Feed a plan's worlds to workers as they free up, and settle what comes back."""

import shutil
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from worldgen.batch.plan.worlds import Plan
from worldgen.batch.results.folder import Folder, check_folder, open_folder
from worldgen.batch.results.index import write_index
from worldgen.batch.run.local import LocalPool, worker_count
from worldgen.batch.run.task import Outcome, Task
from worldgen.core.errors import WorldgenError, WorldgenWarning
from worldgen.core.limits import check_range

_INDEX_EVERY_S = 15
_MAX_WORKERS = 10_000


class Pool(Protocol):
    threads: int  # for each task

    def slots(self) -> int: ...
    def submit(self, task: Task) -> Future[Outcome]: ...
    def close(self) -> None: ...


@dataclass
class Progress:
    counts: Counter[str]  # worlds by status, with those of earlier runs
    resumed: int  # how many of them earlier runs settled
    latest: str = ""  # what has just happened


Listener = Callable[[Progress], None]


def run_plan(
    plan: Plan,
    path: Path,
    workers: int | None = None,
    scheduler: str | None = None,
    tell: Listener = lambda _: None,
) -> Progress:
    """Run or resume a plan in a folder."""
    check_workers(workers)
    check_folder(path, plan)
    try:
        with (
            closing(make_pool(plan, workers, scheduler)) as pool,
            open_folder(path, plan) as folder,
        ):
            progress = _Run(plan, folder, pool, tell).finish()
            if warned := sum(bool(row.get("warning")) for _, row in folder.ledger.rows()):
                notice = f"Don't rely on the climate of {warned} of the worlds: see `warning`."
                warnings.warn(notice, WorldgenWarning, stacklevel=3)
            return progress
    except OSError as error:
        cure = "Mend that, and run the batch again to resume."
        raise WorldgenError(f"Can't write to {path}: {error.strerror}. {cure}") from error


def check_workers(workers: int | None) -> None:
    if workers is not None:
        check_range("--workers", workers, 1, _MAX_WORKERS)


def make_pool(plan: Plan, workers: int | None, scheduler: str | None) -> Pool:
    if scheduler:
        from worldgen.batch.run.cluster import DaskPool

        return DaskPool(scheduler, workers)
    return LocalPool(worker_count(workers, plan.count, plan.largest_resolution))


class _Run:
    def __init__(self, plan: Plan, folder: Folder, pool: Pool, tell: Listener) -> None:
        self._plan, self._folder, self._pool, self._tell = plan, folder, pool, tell
        counts = Counter(folder.ledger.counts())
        self._progress = Progress(counts, counts.total())
        self._wanted = plan.stop_after or plan.count
        self._running: dict[Future[Outcome], int] = {}
        self._held: dict[int, Outcome] = {}  # good worlds that earlier ones may yet displace
        self._caches: set[int] = set()
        self._index_due = 0.0

    def finish(self) -> Progress:
        try:
            self._work()
        except BaseException:
            self._pool.close()
            self._folder.sweep()
            with suppress(WorldgenError):
                write_index(self._folder, self._plan, final=False)
            raise
        self._pool.close()
        write_index(self._folder, self._plan, final=True)
        return self._progress

    def _work(self) -> None:
        counts, pending = self._progress.counts, self._pending()
        upcoming = next(pending, None)
        self._announce("")
        while counts["ok"] < self._wanted and (self._running or upcoming is not None):
            while (
                upcoming is not None
                and len(self._running) < self._pool.slots()
                and counts["ok"] + len(self._held) < self._wanted
            ):
                self._running[self._pool.submit(self._task(upcoming))] = upcoming
                upcoming = next(pending, None)
            self._refresh_index()
            if not self._pool.slots():
                self._announce("Waiting for workers to join the scheduler")
                time.sleep(0.5)
            done, _ = wait(self._running, 1, FIRST_COMPLETED)
            with self._folder.ledger.together():
                self._take({self._running.pop(future): future.result() for future in done})
            self._clear_caches(min(self._running.values(), default=upcoming or 0))

    def _pending(self) -> Iterator[int]:
        status = self._folder.ledger.status
        return (number for number in range(self._plan.count) if status(number) is None)

    def _task(self, number: int) -> Task:
        plan, scratch, recipe = self._plan, self._folder.scratch, self._plan.recipe(number)
        # A cache's folder is named for the number past the last world that can use it.
        ends = {name: (number // run + 1) * run for name, run in plan.sharing.items() if run > 1}
        self._caches.update(ends.values())
        return Task(
            settings=recipe.config.flat(),
            stages=plan.packed_stages,
            world_file=recipe.stored.path.resolve() if recipe.stored else None,
            home=Path.cwd(),
            scratch=scratch,
            caches={name: scratch / f"cache-{end}" for name, end in ends.items()},
            outputs=plan.outputs,
            conditions=plan.conditions,
            preview=plan.preview,
            threads=self._pool.threads,
        )

    def _take(self, outcomes: dict[int, Outcome]) -> None:
        for file in self._plan.inputs if outcomes else ():
            if file.has_changed():
                raise WorldgenError(
                    f"{file.path} changed during the batch, and no world built since is kept. "
                    "Put it back and run the batch again to resume, or choose another folder."
                )
        fatal = {number: each for number, each in outcomes.items() if each.status == "fatal"}
        for number, outcome in sorted(outcomes.items()):
            if outcome.status == "ok":
                self._held[number] = outcome
            elif number not in fatal:
                self._settle(number, outcome)
        # A search keeps the plan's first matches, not the quickest, whatever the workers.
        for number in sorted(self._held):
            earlier = sum(other < number for other in [*self._running.values(), *fatal])
            if self._progress.counts["ok"] + earlier >= self._wanted:
                break
            self._settle(number, self._held.pop(number))
        for outcome in fatal.values():
            raise WorldgenError(f"{outcome.error} Then run the batch again to resume.")

    def _settle(self, number: int, outcome: Outcome) -> None:
        self._folder.settle(number, outcome)
        self._progress.counts[outcome.status] += 1
        name = self._plan.folder_name(number)
        self._announce(f"{name} {outcome.status}" + (f": {outcome.error}" if outcome.error else ""))

    def _announce(self, news: str) -> None:
        if not news or news != self._progress.latest:
            self._progress.latest = news
            self._tell(self._progress)

    def _clear_caches(self, first_unfinished: int) -> None:
        for end in [end for end in self._caches if end <= first_unfinished]:
            shutil.rmtree(self._folder.scratch / f"cache-{end}", ignore_errors=True)
            self._caches.remove(end)

    def _refresh_index(self) -> None:
        start = time.monotonic()
        if start >= self._index_due:
            write_index(self._folder, self._plan, final=False)
            # A long index is written seldom, so that workers are not left waiting.
            self._index_due = start + max(_INDEX_EVERY_S, 50 * (time.monotonic() - start))
