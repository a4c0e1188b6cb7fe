"""Compile on every core, in a first run.

numba compiles one kernel at a time in a process. So when a command meets a kernel that is not
cached, other processes compile those that follow it in `kernels.jsonl`, from the last backwards,
into the cache that they all share. An outdated list only wastes their time.
"""

import json
import sys
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import chain
from pkgutil import resolve_name
from subprocess import DEVNULL, Popen
from typing import Any

LIST = files(__package__) / "kernels.jsonl"  # a line is a job, a kernel and its arguments' types

_MOST_HELPERS = 5  # each spends a second and 200 MB on starting numba


class Helpers:
    """The processes that compile for one command."""

    def __init__(self) -> None:
        self._by_job: dict[str, list[Popen[bytes]]] = {}

    def start(self, kernel: Any, threads: int) -> None:
        """Start on the job that a kernel belongs to, unless that has been done."""
        from worldgen.compute.jit_cache import cache_root

        job = next((job for job, name, _ in listed() if name == name_of(kernel)), None)
        if job is None or job in self._by_job or cache_root() is None:
            return
        count = min(threads - 1, _MOST_HELPERS)
        # -P keeps a user's files in the working folder from being imported.
        command = [sys.executable, "-P", "-m", __name__, job, str(count)]
        self._by_job[job] = [
            Popen([*command, str(index)], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
            for index in range(count)
        ]

    def close(self) -> None:
        for process in chain(*self._by_job.values()):
            process.kill()
            process.wait()


@cache
def listed() -> list[Any]:
    return [json.loads(line) for line in LIST.read_text("utf-8").splitlines()]


def name_of(member: Any) -> str:
    return f"{member.__module__}:{member.__qualname__}"


def parsed(listing: Any) -> Any:
    """An argument's type as `compute.signatures` spells it. The list gives a class by its name."""
    if not isinstance(listing, list):
        return listing
    kind, *members = listing
    return resolve_name(kind), *map(parsed, members)


def compile_share(job: str, count: int, index: int) -> None:
    for _, name, arguments in [line for line in listed() if line[0] == job][::-1][index::count]:
        with suppress(Exception):  # the command will meet any real fault itself
            resolve_name(name).prepared(tuple(map(parsed, arguments)))


if __name__ == "__main__":
    from worldgen.core.process import tune_process

    tune_process()
    compile_share(sys.argv[1], *map(int, sys.argv[2:]))
