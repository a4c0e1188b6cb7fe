"""Building, saving and loading worlds."""

from collections.abc import Mapping
from typing import Any

from worldgen import store
from worldgen.api.validation import public
from worldgen.api.world import World
from worldgen.build.recipe import read_recipe, schema_for, shortcuts
from worldgen.compute.threads import thread_limit
from worldgen.config.settings import flattened
from worldgen.core.files import PathLike
from worldgen.core.limits import MAX_THREADS, check_range
from worldgen.core.statistics import warn_of_climate
from worldgen.plugins.loading import StagesLike


@public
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
    """Build a world.

    Parameters
    ----------
    config : str or path, optional
        A preset's name, a TOML file, or a world file, whose ground is kept. The default is the
        preset `earthlike`.
    seed : int, optional
        The same seed and config give the same world. With none here or in the config, one is
        chosen at random and kept as `World.seed`.
    resolution : int, optional
        Cells along the edge of a cube face, from 8 to 4096. The config's default is 256.
    settings : mapping, optional
        Config keys to change, as in `{"sea.water_fraction": 0.5}`. Nested mappings work too.
    heightmap : str or path, optional
        A map of heights to use in place of the generated terrain.
    sketch : str or path, optional
        A drawing of the planet, or of changes to it.
    stages : stage, str or list of them, optional
        Your own stages: functions decorated with `stage`, or names such as `"mine:craters"`.
    threads : int, optional
        How many threads to use; all cores by default. The world does not depend on it.

    Returns
    -------
    World
        The new world, in memory. `save` writes it to a file.

    Raises
    ------
    WorldgenError
        If an argument, a setting or a file can't be used.

    Warns
    -----
    WorldgenWarning
        If a setting has no effect, or the climate should not be trusted.

    Examples
    --------
    >>> world = worldgen.generate("archipelago", seed=7, resolution=64)
    >>> world["elevation"].shape
    (6, 64, 64)
    """
    if threads is not None:
        check_range("threads", threads, 1, MAX_THREADS)
    changes = [*flattened(settings or {}), *shortcuts(seed, resolution, heightmap, sketch)]
    recipe = read_recipe(config, changes, schema_for(stages)).seeded()
    with thread_limit(threads):
        recipe.warn()  # which reads the maps, and may rebuild a stored world's ground
        world = recipe.build()
    warn_of_climate(world)
    return World._of(world)


@public
def load(path: PathLike) -> World:
    """Read a world file that this or any earlier release wrote.

    Parameters
    ----------
    path : str or path
        The file, usually named `world.h5`.

    Returns
    -------
    World
        The world, with the arrays that were saved.

    Raises
    ------
    WorldgenError
        If the file is missing, damaged, not a world, or from a newer release.

    Warns
    -----
    WorldgenWarning
        If the world's climate should not be trusted: see `World.climate_warning`.
    """
    world = store.load(path)
    warn_of_climate(world)
    return World._of(world)


@public
def save(world: World, path: PathLike, *, force: bool = False) -> None:
    """Write a world file, which appears only once it is whole.

    Parameters
    ----------
    world : World
        The world to write.
    path : str or path
        The file to write. Its folder is made if need be.
    force : bool, default False
        Whether to replace a file that holds anything but this same world.

    Raises
    ------
    WorldgenError
        If the file can't be written, or holds something else and `force` is false.
    """
    store.save(world, path, force=force)
