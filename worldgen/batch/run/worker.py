"""A local worker's program: pickled tasks come on standard input, and outcomes go back."""

import gc
import os
import pickle
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from worldgen.core.process import tune_process


def serve() -> None:
    tune_process()  # before the imports, which it speeds up
    from worldgen.batch.run.task import Task, run_task

    replies, tasks = os.fdopen(os.dup(1), "wb"), SimpleQueue[Task]()
    os.dup2(2, 1)  # so that nothing a library prints can pass for a reply

    def listen() -> None:
        # However the runner ends, the pipe closes, and no orphan works on.
        with suppress(Exception):
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        pickle.dump(run_task(tasks.get()), replies)
        replies.flush()
        gc.collect(1)  # or a cycle could keep a finished world's arrays for many more


if __name__ == "__main__":
    serve()
