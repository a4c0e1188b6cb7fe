"""A local worker's program: pickled tasks come on standard input, and outcomes go back."""

import gc
import os
import pickle
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from worldgen.core.process import tune_process


def serve() -> None:
    requests, replies = _take_pipes()
    tune_process()  # before the imports, which it speeds up
    from worldgen.batch.run.task import Task, run_task

    gc.freeze()  # no later collection need look through the modules
    tasks = SimpleQueue[Task]()

    def listen() -> None:
        # However the runner ends, the pipe closes, and no orphan works on.
        with suppress(Exception):
            while True:
                tasks.put(pickle.load(requests))
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        pickle.dump(run_task(tasks.get()), replies)
        replies.flush()
        gc.collect(1)  # or a cycle could keep a finished world's arrays for many more


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the runner's pipes off the standard streams, where any library could use them.

    What one prints would pass for a reply. And on Windows a DLL inspects standard input as it
    loads, which blocks for as long as another thread is reading it.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


if __name__ == "__main__":
    serve()
