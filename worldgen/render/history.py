"""A world as it was during the drift."""

import warnings
from collections.abc import Iterator

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import MissingField, WorldgenError, WorldgenWarning
from worldgen.core.limits import MIN_RESOLUTION
from worldgen.dataset import Dataset
from worldgen.sphere.geometry import length, normalised, rotate
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.resample import resample
from worldgen.terrain.surface.sea_level import flood

_USUAL_FRAMES, _MOST_SNAPSHOTS = 60, 200
_GRID = Grid(192)
_RIGID_MYR = 50  # about as long as plates keep their courses
_ABYSS_PERCENTILE = 20


def past_worlds(world: Dataset, count: int | None) -> tuple[Array, Iterator[Dataset]]:
    """Up to `count` times before the present, oldest first, and the relief and plates at each."""
    if "imported_height" in world or "drawing" in world:
        source = "sketch" if "drawing" in world else "heightmap"
        raise WorldgenError(f"This world came from a {source}, so it has no drift to show.")
    if "plate" not in world:
        raise MissingField("plate")
    history = world if "history_time" in world else _replayed(world, count or _USUAL_FRAMES)
    if history is None:
        history = _turned_back(world, count or _USUAL_FRAMES)
    stored = len(history["history_time"])
    chosen = np.unique(np.linspace(stored - 1, 0, min(count or stored, stored)).round().astype(int))
    water = np.average(world["elevation"] <= 0, weights=world["cell_area"])

    def past(snapshot: int) -> Dataset:
        if snapshot == stored - 1:
            return Dataset(world.config, {name: world[name] for name in ("elevation", "plate")})
        height = flood(_GRID, resample(history["history_elevation"][snapshot], _GRID.n), water)
        fields = {"elevation": height, "plate": history["history_plate"][snapshot]}
        return Dataset(world.config, fields)

    return history["history_time"][chosen], map(past, chosen)


def _replayed(world: Dataset, count: int) -> Dataset | None:
    """The drift again, with snapshots, or None if it turns out differently here."""
    from worldgen.build.recipe import Recipe
    from worldgen.build.stored import stored_settings
    from worldgen.config.settings import Setting, to_config

    recipe = Recipe(to_config(stored_settings(world.config, "the world's config")))
    # The drift has its own grid, so the smallest world will do.
    changes = {"resolution": MIN_RESOLUTION, "drift.snapshots": min(count, _MOST_SNAPSHOTS)}
    unedited = changes | {"sketch.edits": ()}
    again = recipe.changed(Setting(*change) for change in unedited.items()).build()
    then, now = world["plate_rotation"], again["plate_rotation"]
    repeats = then.shape == now.shape and np.allclose(then, now, atol=0.02 * abs(then).max())
    return again if repeats else None


def _turned_back(world: Dataset, count: int) -> Dataset:
    """A history from today's motions: each plate turns back about its pole, as a rigid cap."""
    warnings.warn(
        "This world holds no history, and another release made its drift. So its plates are "
        f"turned back by {_RIGID_MYR} million years, at today's speeds.",
        WorldgenWarning,
        stacklevel=1,
    )
    times = np.linspace(0, _RIGID_MYR, min(count, _MOST_SNAPSHOTS), dtype=np.float32)[::-1]
    heights, plates = Interpolator(world["elevation"]), Interpolator(world["plate"])
    floor = np.percentile(world["elevation"], _ABYSS_PERCENTILE)
    elevation = np.full((times.size, *_GRID.shape), -np.inf, np.float32)
    plate = np.tile(plates.nearest(locate(_GRID.points)), (times.size, 1, 1, 1))
    for number, spin in enumerate(world["plate_rotation"].T):
        for step, time in enumerate(times):
            today = locate(rotate(_GRID.points, normalised(spin), length(spin) * time))
            height = np.where(plates.nearest(today) == number, heights.linear(today), -np.inf)
            plate[step][height > elevation[step]] = number
            np.maximum(elevation[step], height, out=elevation[step])
    elevation[np.isinf(elevation)] = floor  # sea floor that has since sunk into a trench
    fields = {"history_time": times, "history_elevation": elevation, "history_plate": plate}
    return Dataset(world.config, fields)
