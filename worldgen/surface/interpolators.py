"""A world's fields, made ready once for all its close-ups to interpolate."""

from collections.abc import Iterable

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.lazy import once
from worldgen.core.fields.climate import MONTHS
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset
from worldgen.sphere.calculus import blurred
from worldgen.sphere.grid import Sites
from worldgen.sphere.halo import with_halo
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.resample import resample
from worldgen.sphere.seams import Seamless
from worldgen.surface.heights import ice_surface
from worldgen.water.liquid import liquid

ANNUAL = (
    *("annual_temperature", "summer_temperature", "winter_temperature"),
    *("annual_precipitation", "potential_evaporation"),
)
_SEASONS_GRID = 256  # the year's cycle is smooth, and twelve finer fields would be large
_MAX_YEAR_GRID = 512  # on which twelve months take 75 MB


@once
def field(world: Dataset, name: str, month: int | None = None) -> Interpolator:
    return Seamless(world.field(name, month))


@once
def annual(world: Dataset) -> Interpolator:
    """`ANNUAL` as a stack, which takes little longer to read than one field."""
    return Seamless(np.stack([world[name] for name in ANNUAL]))


@once
def top(world: Dataset) -> Interpolator:
    """The height in m of what meets the air."""
    return Seamless(np.maximum(ice_surface(world), 0))


@once
def land_around(world: Dataset) -> Interpolator:
    """The share of each cell and its neighbours that is land."""
    return Seamless(blurred((world["elevation"] > 0).astype(np.float32)))


@once
def ice_around(world: Dataset) -> Interpolator:
    """The mean thickness in m of each cell's ice and its neighbours'."""
    return Seamless(blurred(world["ice_thickness"]))


@once
def thawed(world: Dataset) -> Interpolator | None:
    """1 where the climate lets water be liquid, whatever ice lies there; None if all of it does."""
    seasons = {
        name: world[name] for name in ("elevation", "winter_temperature", "summer_temperature")
    }
    allowed = liquid(Dataset(world.config, seasons))
    return None if allowed.all() else Seamless(allowed.astype(np.float32))


@once
def saline(world: Dataset) -> Interpolator:
    kinds = [BIOME.classes.index(name) for name in ("salt_flat", "salt_lake")]
    return Seamless(np.isin(world["biome"], kinds).astype(np.float32))


def months_of(world: Dataset, name: str) -> Iterable[Array]:
    """A whole year costs little more than a month, but on a fine grid it is large."""
    if world.resolution <= _MAX_YEAR_GRID:
        return world[name]
    return (world.field(name, month + 1) for month in range(MONTHS))


class Seasons:
    """The year's cycle: a month's warmth in K above the mean, and its share of the rain."""

    def __init__(self, world: Dataset) -> None:
        self._n = n = min(world.resolution, _SEASONS_GRID)
        mean_c, total = world["annual_temperature"], np.maximum(world["annual_precipitation"], 1)
        warmth = [resample(month - mean_c, n) for month in months_of(world, "temperature")]
        rain = [resample(month / total, n) for month in months_of(world, "precipitation")]
        # A cell's months lie together, so that one reading of four cells gives them all.
        self._cells = with_halo(np.array(warmth + rain)).reshape(2 * MONTHS, -1).T.copy()

    def at(self, sites: Sites) -> Array:
        """Both, bilinearly, as `(2, months, sites)`."""
        face, y, x = (part.ravel() for part in sites)
        found = np.empty((2 * MONTHS, face.size), np.float32)
        _blend(self._cells, self._n, face, y, x, found)
        return found.reshape(2, MONTHS, -1)


seasons = once(Seasons)


@kernel
def _blend(cells: Array, n: int, face: Array, y: Array, x: Array, found: Array) -> None:
    """Fill `found`, `(values, sites)`, from `cells`, a flat `(6, n + 2, n + 2)` of rows of them."""
    for i in range(face.size):
        row, column = y[i] * n + 0.5, x[i] * n + 0.5
        down, right = np.float32(row - int(row)), np.float32(column - int(column))
        above = np.uint64((face[i] * (n + 2) + int(row)) * (n + 2) + int(column))
        below, one = above + np.uint64(n + 2), np.uint64(1)
        for k in range(len(found)):
            upper = cells[above, k] + (cells[above + one, k] - cells[above, k]) * right
            lower = cells[below, k] + (cells[below + one, k] - cells[below, k]) * right
            found[k, i] = upper + (lower - upper) * down
