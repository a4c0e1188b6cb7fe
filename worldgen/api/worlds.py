"""Building a world, and opening a stored one."""

from collections.abc import Mapping
from typing import Any

from worldgen import store
from worldgen.api.world import World
from worldgen.build.recipe import read_recipe, schema_for, shortcuts
from worldgen.compute.threads import thread_limit
from worldgen.config.settings import flattened
from worldgen.core.files import PathLike
from worldgen.core.limits import MAX_THREADS, check_range
from worldgen.core.statistics import warn_of_doubts
from worldgen.plugins.loading import StagesLike


def generate(
    config: PathLike | None = None,
    *,
    seed: int | None = None,
    resolution: int | None = None,
    settings: Mapping[str, Any] | None = None,
    heightmap: PathLike | None = None,
    sketch: PathLike | None = None,
    stages: StagesLike = None,
    threads: int | None = None,
) -> World:
    """Build a world from a preset's name, a TOML file or a world file.

    `settings` changes keys of that config, as in `{"sea.water_fraction": 0.5}`. With no seed
    here or in the config, one is chosen: see `World.seed`. `stages` adds your own: see `stage`.
    `sketch` is a drawing of the planet or, if it is partly transparent, of changes to it.
    """
    if threads is not None:
        check_range("threads", threads, 1, MAX_THREADS)
    changes = [*flattened(settings or {}), *shortcuts(seed, resolution, heightmap, sketch)]
    recipe = read_recipe(config, changes, schema_for(stages)).seeded()
    with thread_limit(threads):
        recipe.warn()  # which reads the maps, and may rebuild a stored world's ground
        world = recipe.build()
    warn_of_doubts(world["gazetteer"])
    return World.of(world)


def load(path: PathLike) -> World:
    """Open a world's file."""
    return World.of(store.load(path))
