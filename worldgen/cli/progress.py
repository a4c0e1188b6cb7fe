"""Progress on standard error: a bar on a terminal, and plain lines in a log."""

import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count

from worldgen.core.errors import WorldgenWarning

_INTERVAL_S = 3  # before a bar appears, and between a log's lines


def say(message: str) -> None:
    # A progress bar swaps this stream for one that prints above it.
    sys.stderr.write(f"{message}\n")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each warning meanwhile once, as a line with no source code."""
    shown = set()

    def show(message: Warning | str, *_where: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            say(f"Warning: {message}")

    with warnings.catch_warnings(action="always", category=WorldgenWarning):
        warnings.showwarning = show  # type: ignore[assignment]
        yield


@contextmanager
def progress(steps: int) -> Iterator[Callable[[str], None]]:
    """Yield a function to call with each step's name as it begins."""
    begun = count()
    if not sys.stderr.isatty():
        with compile_notice():
            yield lambda name: say(f"[{next(begun) + 1}/{steps}] {name}")
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with compile_notice(), Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=steps)
        yield lambda name: bar.update(task, completed=next(begun), description=name)


@contextmanager
def long_work(label: str) -> Iterator[None]:
    """Show how far the work has come, once it has proved to be long."""
    from worldgen.compute.progress import listening

    lock, last_shown = threading.Lock(), time.monotonic()
    update: Callable[[str, float], None] | None = None
    part = 1

    def show(share: float) -> None:
        nonlocal last_shown, update, part
        with lock:
            title = f"{label}, part {part}" if part > 1 else label
            part += share == 1  # some work goes over the pixels more than once
            if not update and time.monotonic() - last_shown > _INTERVAL_S:
                last_shown = time.monotonic()
                if sys.stderr.isatty():
                    update = stack.enter_context(_bar(label))
                else:
                    say(f"{title}: {share:.0%}")
            if update:
                update(title, share)

    with ExitStack() as stack, compile_notice(), listening(show):
        yield


@contextmanager
def _bar(label: str) -> Iterator[Callable[[str, float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=1)
        yield lambda title, share: bar.update(task, description=title, completed=share)


@contextmanager
def compile_notice() -> Iterator[None]:
    """If a kernel turns out not to be in the cache, explain the wait, and shorten it."""
    from worldgen.cli.precompile import Helpers
    from worldgen.compute.jit import ON_COMPILE
    from worldgen.compute.threads import thread_count

    threads, compiled = thread_count(), count()

    def notice(kernel: object) -> None:
        helpers.start(kernel, threads)
        if not next(compiled):
            say("First run: compiling kernels. They are cached, so later runs are fast.")

    with closing(Helpers()) as helpers:
        ON_COMPILE.append(notice)
        try:
            yield
        finally:
            ON_COMPILE.remove(notice)
