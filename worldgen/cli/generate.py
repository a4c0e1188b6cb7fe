from importlib import import_module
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
from worldgen.cli.progress import progress, say
from worldgen.cli.reading import READING, save_reading, say_reading
from worldgen.core.files import check_writable, discard
from worldgen.core.limits import MAX_THREADS, check_range

if TYPE_CHECKING:
    from worldgen.config.schema import Config
    from worldgen.core.stage import Stage
    from worldgen.dataset import Dataset
    from worldgen.sphere.grid import Grid


def command(
    config: ConfigSource = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Chosen if not given.")] = None,
    resolution: Resolution = None,
    assignments: Assignments = None,
    heightmap: Heightmap = None,
    sketch: Sketch = None,
    stages: Stages = None,
    no_images: NoImages = False,
    threads: Annotated[int | None, typer.Option(metavar="N", help="Default: all cores.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a different world.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Default: a new folder in outputs/."),
    ] = None,
) -> None:
    """Build a world, and write world.h5, map.png and globe.png, and for a sketch reading.png."""
    from worldgen import store
    from worldgen.build.pipeline import Fields, run_stage
    from worldgen.build.recipe import read_recipe, schema_for, shortcuts
    from worldgen.compute.threads import ahead_of_time, thread_limit
    from worldgen.config.settings import parse_assignment
    from worldgen.core.coordinates import coordinates
    from worldgen.core.fields.terrain import ELEVATION
    from worldgen.core.statistics import warn_of_climate
    from worldgen.dataset import begin_geology

    if threads is not None:
        check_range("--threads", threads, 1, MAX_THREADS)
    flags = shortcuts(seed, resolution, heightmap, sketch)
    changes = [*map(parse_assignment, assignments or []), *flags]
    asked = read_recipe(config, changes, schema_for(stages))
    recipe = asked.seeded()
    recipe.check_memory()
    if asked.config.seed is None and not recipe.config.heightmap.file:
        say(f"Seed {recipe.config.seed}")

    writer = store.Writer()
    with thread_limit(threads):
        recipe.warn()
    if reading := recipe.reading:
        say_reading(reading)
    steps = len(recipe.stages) + (1 if no_images else 2)
    with thread_limit(threads), progress(steps) as begin:
        folder = output or Path("outputs", f"seed-{recipe.config.seed}-{recipe.fingerprint[:6]}")
        store.check_destination(folder / "world.h5", recipe.fingerprint, force=force)
        pictures = [folder / "map.png", folder / "globe.png"]
        for picture in () if no_images else pictures:
            check_writable(picture)
        if reading:
            check_writable(folder / READING)

        lend_geology = None

        def run_aloud(stage: "Stage", config: "Config", grid: "Grid", fields: Fields) -> Fields:
            nonlocal lend_geology
            begin(stage.name.replace("_", " "))
            results = run_stage(stage, config, grid, fields)
            # The climate comes next, and leaves a core free.
            if ELEVATION.name in (known := {**fields, **results}):
                if stage is coordinates and not no_images:
                    lend_geology = begin_geology(recipe.text, known)  # which the globe shows
                writer.begin_packing(known)
            return results

        world = recipe.build(run_aloud)
        if lend_geology:
            lend_geology(world)
        begin("saving")
        # Saving waits on the disk, and meanwhile another thread can import what comes next.
        ahead_of_time(lambda: import_module(f"worldgen.{'gazetteer' if no_images else 'render'}"))
        replaces = force and store.what_is_lost(folder / "world.h5", world)
        writer.save(world, folder / "world.h5", force=force)
        if replaces:
            discard([*pictures, folder / READING])
        remarks = save_reading(reading, world, folder) if reading else ()
        if not no_images:
            from worldgen.render import save_pictures

            begin("drawing")
            save_pictures(world, folder)
    for remark in remarks:
        say(remark)
    *first, last = [
        folder / "world.h5",
        *[READING] * bool(reading),
        *(p.name for p in pictures if not no_images),
    ]
    say(f"Wrote {', '.join(map(str, first))} and {last}" if first else f"Wrote {last}")
    say(_summary(world))
    warn_of_climate(world)


def _summary(world: "Dataset") -> str:
    """Enough to tell at a glance whether this is the world that was meant."""
    from worldgen.gazetteer.statistics import statistics_of
    from worldgen.surface.waters import has_seas

    figures = statistics_of(world)
    return (
        (f"{figures['land_percent']:.1f}% land" if has_seas(world) else "No sea")
        + f", highest peak {figures['highest_peak_m']:,.0f} m, "
        f"mean temperature {figures['mean_temperature_c']:.1f} °C"
    )
