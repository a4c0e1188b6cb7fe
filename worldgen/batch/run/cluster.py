"""Workers of a Dask scheduler."""

import logging
import pickle
import sys
import time
from concurrent.futures import Future
from contextlib import suppress
from pkgutil import resolve_name
from secrets import token_hex
from typing import Any

from worldgen.batch.run.task import Outcome, Task, run_task
from worldgen.core.errors import WorldgenError
from worldgen.core.version import VERSION

_CONNECT_S, _RECOUNT_S = 10, 2
_LOST = "The Dask scheduler was lost. Start it again."
_SOFTWARE = f"worldgen {VERSION} on Python {sys.version_info.major}.{sys.version_info.minor}"
# A Dask worker dies of a message that it can't unpickle, and tells nobody. So a message names only
# the standard library, and what a worker lacks comes back as the task's error.
_CALL = f"resolve_name('{__name__}:run_pickled')(software, task)"
_CLIENT_LOG = logging.getLogger("distributed.client")


class DaskPool:
    threads = 1  # Dask gives a task one of a worker's threads

    def __init__(self, address: str, most: int | None) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise WorldgenError(
                '--scheduler needs Dask. Install it with: pip install "worldgen[cluster]"'
            ) from None
        try:
            self._client: Any = Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise WorldgenError(
                f"Can't reach a Dask scheduler at {address} ({error}). "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from None
        _CLIENT_LOG.addFilter(_has_no_traceback)  # we report a lost scheduler ourselves
        self._most, self._slots, self._counted = most, 0, -float("inf")
        self._dask_versions: dict[str, str] = {}  # by worker

    def slots(self) -> int:
        """Workers may come and go during a run."""
        if time.monotonic() - self._counted > _RECOUNT_S:
            threads = sum(self._workers().values())
            self._slots, self._counted = min(threads, self._most or threads), time.monotonic()
        return self._slots

    def submit(self, task: Task) -> Future[Outcome]:
        outcome = Future[Outcome]()
        names = {"resolve_name": resolve_name, "software": _SOFTWARE, "task": pickle.dumps(task)}
        try:
            remote = self._client.submit(eval, _CALL, names, key=f"worldgen-{token_hex(16)}")
        except Exception as error:
            raise WorldgenError(_LOST) from error
        remote.add_done_callback(lambda done: outcome.set_result(_outcome_of(done)))
        return outcome

    def close(self) -> None:
        with suppress(Exception):
            self._client.close()
        _CLIENT_LOG.removeFilter(_has_no_traceback)

    def _workers(self) -> dict[str, int]:
        """Each one's threads. Another Dask often serves, so it is blamed only if all are gone."""
        from distributed import __version__ as ours

        try:
            workers = self._client.nthreads()
            if workers.keys() - self._dask_versions.keys():
                for worker, found in self._client.get_versions()["workers"].items():
                    self._dask_versions[worker] = found["packages"]["distributed"]
        except Exception as error:
            raise WorldgenError(_LOST) from error
        if not workers and (others := set(self._dask_versions.values()) - {ours}):
            raise WorldgenError(
                f"Every worker has gone, and some had Dask {min(others)}. Install {ours} on each."
            )
        return workers


def run_pickled(software: str, task: bytes) -> tuple[Any, ...]:
    """A worker's `run_task`. Other releases call it, so its name and arguments stay."""
    if software != _SOFTWARE:
        return "fatal", f"A worker has {_SOFTWARE}. Install {software} on each."
    return tuple(run_task(pickle.loads(task)))


def _outcome_of(remote: Any) -> Outcome:
    from distributed import KilledWorker

    try:
        return Outcome(*remote.result())
    except KilledWorker:
        return Outcome("failed", "Each worker that tried it died, perhaps for lack of memory.")
    except Exception as error:
        if remote.status != "error":
            return Outcome("fatal", _LOST)
        # A task reports its own faults, so this one never ran.
        problem = f"A worker could not run a task ({type(error).__name__}: {error})."
        return Outcome("fatal", f"{problem} Install {_SOFTWARE} on each.")


def _has_no_traceback(record: logging.LogRecord) -> bool:
    return not record.exc_info
