"""Workers of a Dask scheduler."""

import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from worldgen.batch.run.task import Outcome, Task, run_task
from worldgen.core.errors import WorldgenError

_CONNECT_S, _RECOUNT_S = 10, 2


class DaskPool:
    threads = 1  # Dask gives a task one of a worker's threads

    def __init__(self, address: str, most: int | None) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise WorldgenError(
                "--scheduler needs Dask. Install it with: pip install 'worldgen[cluster]'"
            ) from None
        try:
            self._client = Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise WorldgenError(
                f"Can't reach a Dask scheduler at {address} ({error}). "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from None
        self._most, self._slots, self._counted = most, 0, -float("inf")

    def slots(self) -> int:
        """Workers may come and go during a run."""
        if time.monotonic() - self._counted > _RECOUNT_S:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise WorldgenError(_LOST) from error
            self._slots, self._counted = min(threads, self._most or threads), time.monotonic()
        return self._slots

    def submit(self, task: Task) -> Future[Outcome]:
        outcome = Future[Outcome]()
        try:
            remote = self._client.submit(run_task, task, pure=False)
        except Exception as error:
            raise WorldgenError(_LOST) from error
        remote.add_done_callback(lambda done: outcome.set_result(_outcome_of(done)))
        return outcome

    def close(self) -> None:
        with suppress(Exception):
            self._client.close()


_LOST = "The Dask scheduler was lost. Start it again."


def _outcome_of(remote: Any) -> Outcome:
    from distributed import KilledWorker

    if remote.cancelled():
        return Outcome("fatal", _LOST)
    try:
        return remote.result()
    except KilledWorker:
        return Outcome("failed", "Each worker that tried it died, perhaps for lack of memory.")
    except Exception as error:
        # A task reports its own faults, so this one never ran.
        problem = f"Dask could not run a task ({type(error).__name__}: {error})."
        return Outcome("fatal", f"{problem} Install the same worldgen wherever Dask runs.")
