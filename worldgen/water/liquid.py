"""Where water can be liquid. Every output asks here, so that none shows a river where it can't be.

The stages build this rule into the fields that they store. Worlds of formats 1 and 2 were stored
without it, so the functions that take a world apply it as they read.
"""

import json
import tomllib
from typing import Protocol

import numpy as np

from worldgen.compute.arrays import Array, Mask
from worldgen.core.fields.climate import (
    DOWNSCALING,
    ICE_SHEET,
    SUMMER_TEMPERATURE,
    UNDER_ICE,
    WINTER_TEMPERATURE,
)
from worldgen.core.fields.water import LIQUID
from worldgen.core.phases import RUNAWAY_C, TRIPLE_POINT_BAR, boiling_point
from worldgen.core.stage import stage
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import Grid

_THAW_C = -2.0  # a month with this mean still has warm days on which streams run
_FORMAT_1_PRESSURE_BAR = 1.013  # its configs have no key for the pressure


class Air(Protocol):
    @property
    def pressure_bar(self) -> float: ...


class Fields(Protocol):
    def __contains__(self, name: object, /) -> bool: ...

    def __getitem__(self, name: str, /) -> Array: ...


class StoredWorld(Fields, Protocol):
    @property
    def config(self) -> str: ...


def can_be_liquid(coldest_c: Array, warmest_c: Array, pressure_bar: float) -> Mask:
    """Whether some of the year lies between melting and boiling, from its extreme months."""
    thaws = (warmest_c > _THAW_C) & (pressure_bar > TRIPLE_POINT_BAR)
    return thaws & (coldest_c < boiling_point(pressure_bar))


@stage(reads=[WINTER_TEMPERATURE, SUMMER_TEMPERATURE, ICE_SHEET, DOWNSCALING], writes=[LIQUID])
def liquid_water(climate: Air, **fields: Array) -> Mask:
    """Find the ground on which rivers and lakes can exist."""
    return _liquid(fields, climate.pressure_bar)


def liquid(world: StoredWorld) -> Mask:
    """The cells in which a river or lake can exist. A world without a climate allows them all."""
    air = tomllib.loads(world.config).get("climate", {})
    allowed = _liquid(world, air.get("pressure_bar", _FORMAT_1_PRESSURE_BAR))
    return np.broadcast_to(allowed, world["elevation"].shape)


def _liquid(fields: Fields, pressure_bar: float) -> Mask:
    coldest, warmest, ice = (
        fields[field.name] if field.name in fields else np.zeros(())
        for field in (WINTER_TEMPERATURE, SUMMER_TEMPERATURE, ICE_SHEET)
    )
    is_open = (ice <= UNDER_ICE) & (not seas_are_dry(fields))
    return can_be_liquid(coldest, warmest, pressure_bar) & is_open


def seas_are_dry(world: Fields) -> bool:
    """Whether the seas have boiled away, so that all ground below 0 m lies bare."""
    rules = json.loads(world[DOWNSCALING.name].tobytes()) if DOWNSCALING.name in world else {}
    stated = rules.get("dry_seas")
    if stated is not None or "annual_temperature" not in world:
        return bool(stated)
    return bool(world["annual_temperature"].mean() > RUNAWAY_C)


def river_lines(world: StoredWorld) -> tuple[Array, Array, Array, Array]:
    """The count of points on each river, and their latitudes, longitudes and flows in m3/s.

    A stored line is cut where it crosses ground on which water can't be liquid.
    """
    counts, lat, lon, flow = (
        world[f"river_{name}"] for name in ("point_count", "lat", "lon", "discharge")
    )
    allowed = liquid(world)
    cells = Grid(allowed.shape[-1]).cells_of(from_lat_lon(lat, lon))
    at_sea = world["elevation"].flat[cells] <= 0
    wet = allowed.flat[cells] & ~at_sea
    # Rounding a line's corners can move two or three of its points over the next cell.
    line = np.repeat(np.arange(counts.size), counts)
    kept = wet.copy()
    for step in (1, 2):
        same = line[step:] == line[:-step]
        kept[step:] |= wet[:-step] & same
        kept[:-step] |= wet[step:] & same
    # A mouth goes with the last of its river that lies on land.
    ashore = np.maximum.accumulate(np.where(at_sea, 0, np.arange(line.size)))
    kept |= at_sea & kept[ashore] & (line[ashore] == line)
    if kept.all():
        return counts, lat, lon, flow
    pieces = (line + np.cumsum(~kept))[kept]
    return np.unique(pieces, return_counts=True)[1].astype("i4"), lat[kept], lon[kept], flow[kept]
