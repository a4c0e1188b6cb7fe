"""A world's fields, made ready once for all its close-ups to interpolate."""

from collections.abc import Iterable, Iterator

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.lazy import once
from worldgen.core.fields.climate import MONTHS
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset
from worldgen.sphere.calculus import blurred
from worldgen.sphere.halo import with_halo
from worldgen.sphere.interpolate import HALO, Interpolator, Stack
from worldgen.sphere.resample import resample
from worldgen.sphere.seams import Seamless, seamless_halo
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
def annual(world: Dataset) -> Stack:
    return Stack((seamless_halo(world[name]) for name in ANNUAL), len(ANNUAL), world.resolution)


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


@once
def seasons(world: Dataset) -> Stack:
    """Each month's warmth in K above the year's mean, and then each one's share of the rain."""
    n = min(world.resolution, _SEASONS_GRID)

    def months() -> Iterator[Array]:
        yield from (each - world["annual_temperature"] for each in months_of(world, "temperature"))
        total = np.maximum(world["annual_precipitation"], 1)
        yield from (each / total for each in months_of(world, "precipitation"))

    return Stack((with_halo(resample(month, n), HALO) for month in months()), 2 * MONTHS, n)
