"""Progress on standard error: a bar on a terminal, and plain lines in a log."""

import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from worldgen.core.errors import WorldgenWarning

_PATIENCE_S = 3  # before a bar appears, and between a log's lines


def say(message: str) -> None:
    typer.echo(message, err=True)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each warning meanwhile once, as a line with no source code."""
    shown = set()

    def show(message: Warning | str, *_where: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            # A progress bar swaps this stream for one that prints above it.
            sys.stderr.write(f"Warning: {message}\n")

    with warnings.catch_warnings(action="always", category=WorldgenWarning):
        warnings.showwarning = show  # type: ignore[assignment]
        yield


@contextmanager
def progress(steps: int) -> Iterator[Callable[[str], None]]:
    """Yield a function to call with each step's name as it begins."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console, begun = Console(stderr=True), 0
    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=console, transient=True)
    task = bar.add_task("", total=steps)

    def begin(name: str) -> None:
        nonlocal begun
        bar.update(task, completed=begun, description=name)
        begun += 1
        if not console.is_terminal:
            say(f"[{begun}/{steps}] {name}")

    with compile_notice(lambda message: console.print(message, highlight=False, soft_wrap=True)):
        if console.is_terminal:
            with bar:
                yield begin
        else:
            yield begin


@contextmanager
def long_work(label: str) -> Iterator[None]:
    """Show how far the work has come, once it has proved to be long."""
    from rich.console import Console
    from rich.progress import Progress

    from worldgen.compute.progress import listening

    bar, lock = Progress(console=Console(stderr=True), transient=True), threading.Lock()
    task, last_shown = bar.add_task(label, total=1), time.monotonic()

    def show(share: float) -> None:
        nonlocal last_shown
        with lock:
            bar.update(task, completed=share)
            if time.monotonic() - last_shown < _PATIENCE_S:
                return
            last_shown = time.monotonic()
            bar.start() if bar.console.is_terminal else say(f"{label}: {share:.0%}")

    try:
        with compile_notice(), listening(show):
            yield
    finally:
        if bar.live.is_started:
            bar.stop()


@contextmanager
def compile_notice(tell: Callable[[str], None] = say) -> Iterator[None]:
    """Explain the wait, once, if a kernel turns out not to be in the cache."""
    from numba.core import event

    class Notice(event.Listener):
        told = False

        def on_start(self, _event: event.Event) -> None:
            if not self.told:
                self.told = True
                tell("First run: compiling kernels. They are cached, so later runs are fast.")

        def on_end(self, _event: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Notice()):
        yield
