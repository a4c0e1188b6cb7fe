"""A world as it was during the drift."""

from collections.abc import Iterator

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import MissingField, WorldgenError
from worldgen.core.limits import MIN_RESOLUTION
from worldgen.sphere.grid import Grid
from worldgen.sphere.resample import resample
from worldgen.terrain.surface.sea_level import flood
from worldgen.world import World

_USUAL_FRAMES, _MOST_SNAPSHOTS = 60, 200
_GRID = Grid(192)


def past_worlds(world: World, count: int | None) -> tuple[Array, Iterator[World]]:
    """Up to `count` times before the present, oldest first, and the relief and plates at each."""
    if "imported_height" in world or "drawing" in world:
        source = "sketch" if "drawing" in world else "heightmap"
        raise WorldgenError(f"This world came from a {source}, so it has no drift to show.")
    if "plate" not in world:
        raise MissingField("plate")
    history = world if "history_time" in world else _replayed(world, count or _USUAL_FRAMES)
    stored = len(history["history_time"])
    chosen = np.unique(np.linspace(stored - 1, 0, min(count or stored, stored)).round().astype(int))
    water = np.average(world["elevation"] <= 0, weights=world["cell_area"])

    def past(snapshot: int) -> World:
        if snapshot == stored - 1:
            return World(world.config, {name: world[name] for name in ("elevation", "plate")})
        height = flood(_GRID, resample(history["history_elevation"][snapshot], _GRID.n), water)
        fields = {"elevation": height, "plate": history["history_plate"][snapshot]}
        return World(world.config, fields)

    return history["history_time"][chosen], map(past, chosen)


def _replayed(world: World, count: int) -> World:
    """The drift again, with snapshots. It has its own grid, so the smallest world will do."""
    from worldgen.config.settings import Setting, to_config
    from worldgen.rebuild import stored_settings
    from worldgen.recipe import Recipe

    recipe = Recipe(to_config(stored_settings(world.config, "the world's config")))
    changes = {"resolution": MIN_RESOLUTION, "drift.snapshots": min(count, _MOST_SNAPSHOTS)}
    unedited = changes | {"sketch.edits": ()}
    again = recipe.changed(Setting(*change) for change in unedited.items()).build()
    then, now = world["plate_rotation"], again["plate_rotation"]
    if then.shape != now.shape or not np.allclose(then, now, atol=0.02 * abs(then).max()):
        raise WorldgenError(
            "This world holds no history, and its drift turns out differently here. "
            "Generate it again with --set drift.snapshots=60."
        )
    return again
