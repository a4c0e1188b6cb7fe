import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from worldgen.cli.options import (
    Assignments,
    ConfigSource,
    Heightmap,
    NoImages,
    Resolution,
    Sketch,
    Stages,
)
from worldgen.cli.progress import compile_notice, counted, say
from worldgen.core.errors import WorldgenError
from worldgen.core.files import free_disk

if TYPE_CHECKING:
    from worldgen.batch.plan.worlds import Plan
    from worldgen.batch.run.runner import Listener, Progress


def command(
    config: ConfigSource = None,
    seeds: Annotated[
        str | None, typer.Option(metavar="LIST", help="Such as 1-100 or 3,5,8. Default: one seed.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B,C", help="Try each value of a config key. May be repeated."),
    ] = None,
    resolution: Resolution = None,
    assignments: Assignments = None,
    stages: Stages = None,
    heightmap: Heightmap = None,
    sketch: Sketch = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CONDITION",
            help="Keep only worlds that meet it, such as '3 <= continents <= 5'. May be repeated.",
        ),
    ] = None,
    stop_after: Annotated[
        int | None, typer.Option(metavar="N", help="Stop once this many worlds are kept.")
    ] = None,
    no_images: NoImages = False,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", help="Worlds built at once. Default: as cores and memory allow."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the plan, and estimate its time and disk.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="A new folder, or one to resume."),
    ] = None,
) -> None:
    """Build many worlds, and write index.csv and index.html. Run it again to resume."""
    from worldgen.batch.plan.experiment import read_experiment
    from worldgen.batch.run.runner import run_plan
    from worldgen.config.settings import Setting, parse_assignment

    varied = (parse_assignment(text, "--vary") for text in vary or [])
    flags = [
        Setting("resolution", resolution),
        Setting("heightmap.file", heightmap, "--heightmap"),
        Setting("sketch.file", sketch, "--sketch"),
        Setting("batch.seeds", seeds, "--seeds"),
        Setting("batch.where", where or None, "--where"),
        Setting("batch.stop_after", stop_after, "--stop-after"),
        Setting("batch.images", False if no_images else None),
        *(each._replace(key=f"batch.vary.{each.key}") for each in varied),
    ]
    changes = [
        *map(parse_assignment, assignments or []),
        *(flag for flag in flags if flag.value is not None),
    ]
    plan = read_experiment(config, changes, stages)
    if dry_run:
        return _show_estimate(plan, output, workers, scheduler)
    if output is None:
        raise WorldgenError("A batch needs a folder. Give one with -o DIR.")
    try:
        with _reporting(plan) as tell:
            counts = run_plan(plan, output, workers, scheduler, tell).counts
    except KeyboardInterrupt:
        say("Stopped. The finished worlds are kept: run the same command again to resume.")
        raise typer.Exit(130) from None
    others = "".join(
        f", {counts[kind]:,} {kind}" for kind in ("rejected", "failed") if counts[kind]
    )
    say(f"{_worlds(counts['ok'])} in {output}{others}. Open {output / 'index.html'}")
    if counts["ok"] < (plan.stop_after or 0):
        say(f"The plan ran out before {plan.stop_after:,} were found. Try more seeds.")
    if counts["failed"]:
        say("index.csv gives each failure's cause. The same command tries those worlds again.")
        raise typer.Exit(1)


def _show_estimate(
    plan: "Plan", output: Path | None, workers: int | None, scheduler: str | None
) -> None:
    from worldgen.batch.results.folder import check_folder
    from worldgen.batch.run.estimate import estimate
    from worldgen.batch.run.local import worker_count
    from worldgen.batch.run.runner import check_workers
    from worldgen.compute.threads import thread_count

    check_workers(workers)
    if output:
        check_folder(output, plan)
    if not scheduler:
        workers = min(worker_count(workers, plan.count, plan.largest_resolution), thread_count())
    axes = " x ".join(f"{axis.size:,} of {' and '.join(axis.keys)}" for axis in plan.axes)
    typer.echo(f"{_worlds(plan.count)}: {axes}")
    with compile_notice():
        seconds, each = estimate(plan)
    kept = min(plan.stop_after or plan.count, plan.count)
    seconds *= (1 if plan.conditions else kept / plan.count) / (workers or 1)
    about = "at most" if plan.conditions else "about"
    free = free_disk(output or Path())
    typer.echo(f"Time: {about} {_duration(seconds)} on {counted(workers or 1, 'core')}")
    typer.echo(
        f"Disk: {about} {_size(each * kept)}, at {_size(each)} a world; {_size(free)} is free"
    )


@contextmanager
def _reporting(plan: "Plan") -> Iterator["Listener"]:
    """A bar on a terminal, and a line for each world in a log."""
    total = min(plan.stop_after or plan.count, plan.count)
    with _bar(total) if sys.stderr.isatty() else nullcontext() as update:

        def tell(progress: "Progress") -> None:
            done = progress.counts["ok"] if plan.stop_after else progress.counts.total()
            if update:
                update(completed=done, description=progress.latest or None)
            if not progress.latest:
                before = f", of which {progress.resumed:,} were done before"
                say(f"{_worlds(plan.count)} in the plan{before if progress.resumed else ''}")
            elif not update or " failed: " in progress.latest:
                say(f"[{done}/{total}] {progress.latest}")

        yield tell


@contextmanager
def _bar(total: int) -> Iterator[Callable[..., None]]:
    from rich import progress as rich
    from rich.console import Console

    columns = rich.BarColumn(), rich.MofNCompleteColumn(), rich.TimeRemainingColumn()
    news = rich.TextColumn("{task.description}", markup=False)
    with rich.Progress(*columns, news, console=Console(stderr=True), transient=True) as bar:
        yield partial(bar.update, bar.add_task("starting the workers", total=total))


def _worlds(count: int) -> str:
    return counted(count, "world")


def _duration(seconds: float) -> str:
    units = {"days": 86400, "hours": 3600, "minutes": 60}
    unit = next((unit for unit, length in units.items() if seconds >= 2 * length), "seconds")
    return f"{max(seconds / units.get(unit, 1), 2):,.0f} {unit}"


def _size(size: float) -> str:
    unit, scale = next(each for each in (("TB", 1e12), ("GB", 1e9), ("MB", 0)) if size >= each[1])
    return f"{size / (scale or 1e6):,.1f} {unit}"
