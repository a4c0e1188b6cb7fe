"""A world as it was during the drift."""

from collections.abc import Iterator

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import MissingField, WorldgenError
from worldgen.core.limits import MIN_RESOLUTION
from worldgen.dataset import Dataset
from worldgen.sphere.grid import Grid
from worldgen.sphere.resample import resample
from worldgen.surface.barren import lid_of
from worldgen.terrain.surface.sea_level import flood

_USUAL_FRAMES, _MOST_SNAPSHOTS = 60, 200
_GRID = Grid(192)


def past_worlds(world: Dataset, count: int | None) -> tuple[Array, Iterator[Dataset]]:
    """Up to `count` times before the present, oldest first, and the relief and plates at each."""
    if "imported_height" in world or "drawing" in world:
        source = "sketch" if "drawing" in world else "heightmap"
        raise WorldgenError(f"This world came from a {source}, so it has no drift to show.")
    if lid_of(world):
        raise WorldgenError("This world has no plates, so it has no drift to show.")
    if "plate" not in world:
        raise MissingField("plate")
    history = world if "history_time" in world else _replayed(world, count or _USUAL_FRAMES)
    if history is None:
        raise WorldgenError(
            "This world has no drift to show: it holds no snapshots, and the release that made it "
            "moved the plates differently. Store it with drift.snapshots in that release."
        )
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
