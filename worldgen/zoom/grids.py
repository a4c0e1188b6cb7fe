"""A world's fields, made ready once for all its close-ups to interpolate."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Concatenate, ParamSpec
from weakref import WeakKeyDictionary

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.water import BIOME
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.resample import resample
from worldgen.world import World
from worldgen.zoom.heights import ice_surface

Arguments = ParamSpec("Arguments")

_SEASONS_GRID = 256  # the year's cycle is smooth, and twelve finer fields would be large

_ready: WeakKeyDictionary[World, dict[object, Interpolator]] = WeakKeyDictionary()
_making = RLock()


def _kept(
    make: Callable[Concatenate[World, Arguments], Array],
) -> Callable[Concatenate[World, Arguments], Interpolator]:
    """Keep each result for as long as its world lives."""

    @wraps(make)
    def grid(
        world: World, /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> Interpolator:
        with _making:
            grids, key = _ready.setdefault(world, {}), (make, *arguments, *named.items())
            if key not in grids:
                grids[key] = Interpolator(make(world, *arguments, **named))
            return grids[key]

    return grid


@_kept
def field(world: World, name: str, month: int | None = None) -> Array:
    return world.field(name, month)


@_kept
def top(world: World) -> Array:
    """The height in m of what meets the air."""
    return np.maximum(ice_surface(world), 0)


@_kept
def saline(world: World) -> Array:
    kinds = [BIOME.classes.index(name) for name in ("salt_flat", "salt_lake")]
    return np.isin(world["biome"], kinds).astype(np.float32)


@_kept
def warmth_of_month(world: World, month: int) -> Array:
    """In K above the year's mean."""
    return _coarse(world.field("temperature", month) - world["annual_temperature"])


@_kept
def rain_of_month(world: World, month: int) -> Array:
    """As a share of the year's."""
    return _coarse(
        world.field("precipitation", month) / np.maximum(world["annual_precipitation"], 1)
    )


def _coarse(values: Array) -> Array:
    return values if values.shape[-1] <= _SEASONS_GRID else resample(values, _SEASONS_GRID)
