"""Worker processes on this machine.

They are started as programs, and not by `multiprocessing`: so a user's script needs no main guard,
and one worker's death disturbs no other. loky needs no guard either, but its helper processes
import from the working folder, and its workers print tracebacks if Ctrl-C comes while they start.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Lock

from worldgen.batch.run.task import Outcome, Task
from worldgen.compute.threads import thread_count
from worldgen.core.limits import BYTES_PER_CELL, check_memory
from worldgen.core.memory import free_memory

_ATTEMPTS = 2
_IDLE_BYTES = 500e6  # the libraries, the kernels and the climate's grid
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1")
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # fewer page faults; others ignore it

Worker = subprocess.Popen[bytes]


def worker_count(asked: int | None, worlds: int, resolution: int) -> int:
    """As many as were asked for, or else as the cores and the memory allow."""
    each = _IDLE_BYTES + 6 * resolution**2 * BYTES_PER_CELL
    room = int(free_memory() / each)
    count = max(min(asked or min(thread_count(), room), worlds), 1)
    what = f"Resolution {resolution}" + (f" on {count} workers" if count > 1 else "")
    check_memory(count * each, what, "Use fewer workers or a lower resolution.")
    return count


class LocalPool:
    def __init__(self, workers: int) -> None:
        self._size, self.threads = workers, max(thread_count() // workers, 1)
        self._waiters = ThreadPoolExecutor(workers)
        self._all: list[Worker] = []
        self._idle: list[Worker] = []
        self._lock, self._closed = Lock(), False

    def slots(self) -> int:
        return self._size + 1  # one waits, or a worker would idle while its last world is settled

    def submit(self, task: Task) -> Future[Outcome]:
        return self._waiters.submit(self._run, task)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._all:
            worker.kill()
        self._waiters.shutdown(cancel_futures=True)
        for worker in self._idle:
            _kill_and_wait(worker)

    def _run(self, task: Task) -> Outcome:
        status = 0
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._closed:
                    break
                worker = self._idle.pop() if self._idle else self._start()
            assert worker.stdin
            assert worker.stdout
            try:
                pickle.dump(task, worker.stdin)
                worker.stdin.flush()
                outcome = pickle.load(worker.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                status = _kill_and_wait(worker)
                continue
            self._idle.append(worker)
            return outcome
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        return Outcome("failed", f"Its worker died twice ({how}), perhaps for lack of memory.")

    def _start(self) -> Worker:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "worldgen.batch.run.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_HUGE_PAGES | os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C is for the runner to handle. POSIX heeds the first, and Windows the second.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._all = [*(other for other in self._all if other.returncode is None), worker]
        return worker


def _kill_and_wait(worker: Worker) -> int:
    # Leaving the block closes the pipes and collects the exit status.
    with suppress(OSError), worker:
        worker.kill()
    return worker.wait()
