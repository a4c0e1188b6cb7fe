"""Drawn regions, whose coasts, lakes, ranges and rivers are finer than the world's cells."""

import tomllib
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from worldgen.compute.arrays import Array, CellValues, Indices, Points, PointValues, Raster
from worldgen.compute.curves import mix, smoothstep
from worldgen.compute.lazy import lazy, once
from worldgen.dataset import Dataset, stored_fields
from worldgen.sphere.geometry import normalised
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.terrain.drawn.inlay import MARGIN, inlay_at
from worldgen.terrain.drawn.region import Region
from worldgen.terrain.drawn.sketches import sketches_in

_REPAINTED_M = 300.0, 60.0  # where later steps moved the ground so much, the drawing is forgotten
_FINEST_PIXELS = 0.7  # levels with narrower cells than this add their own detail unguided
_PULL, _SHORE_M = 0.3, (60.0, 15.0)  # each level's share of the way to it; more this near water
_MOST_RELIEF = 0.6  # the share of its height above the water that finer levels may add
_OFFSHORE_M = -10.0, -30.0
_OPEN_SEA_M = 3.0
_LAKE_REACH = 0.04  # share of the region's size from which a lake is felt
_RIVER_CELLS = 0.75  # a stream of the world's this near to a drawn river is that river


class Guide:
    """One region, as the steps after it have left it."""

    def __init__(self, world: Dataset, region: Region, later: CellValues) -> None:
        self.region = region
        # Not the world itself, which its zoom must not keep alive.
        self._lakes = np.where(world["lake_depth"] > 0, world["water_level"], 0)
        self._shift_m = float(np.median(later))  # a change of sea level moves all ground alike
        self._remembered = Interpolator(smoothstep(abs(later - self._shift_m), *_REPAINTED_M))

    def at(self, points: Points) -> "Guidance | None":
        on = np.flatnonzero(self.region.place(points)[1] < 2 * MARGIN * self.region.size_km)
        if not on.size:
            return None
        near = points[:, on].astype(float)
        inlay = inlay_at(self.region, near)
        return Guidance(
            self, on, inlay.weight * self._remembered.linear(locate(near)), inlay.places
        )

    @once
    def heights(self, cell_m: int) -> Raster:
        """The mean height over such cells."""
        return self.region.blurred(self._ground, cell_m / 1000)

    def pin_rivers(self, points: Points, cells: Indices, spacing: float) -> Indices:
        """Move, in place, those of the cells' points that are near a drawn river onto it."""
        if not self.region.rivers:
            return cells[:0]
        drawn, reach = np.concatenate(self.region.rivers, axis=1), _RIVER_CELLS * spacing
        centres = Grid(self._lakes.shape[-1]).points.reshape(3, -1)[:, cells]
        away, nearest = KDTree(drawn.T).query(centres.T, distance_upper_bound=reach)
        is_near = away < reach
        # Not all the way, or two cells might get one point.
        moved = mix(centres[:, is_near], drawn[:, nearest[is_near]], 0.95)
        points[:, cells[is_near]] = normalised(moved)
        return cells[is_near]

    @lazy
    def levels(self) -> Raster:
        """A lake that the world's cells hold has their level, so that its rivers meet it."""
        own = self.region.surface[1]
        levels = np.where(own > 0, own + self._shift_m, 0).clip(0).astype(np.float32)
        cells = np.flatnonzero(self._lakes)
        places, outside_km = self.region.place(
            Grid(self._lakes.shape[-1]).points.reshape(3, -1)[:, cells]
        )
        pixels = tuple(places.round().astype(int).clip(0, len(own) - 1))
        is_drawn = (outside_km == 0) & (self.region.in_lake_km[pixels] > 0)
        for key, cell in zip(own[pixels][is_drawn], cells[is_drawn], strict=True):
            levels[own == key] = self._lakes.flat[cell]
        return levels

    @lazy
    def _ground(self) -> Raster:
        height, own = self.region.surface
        reach_km = _LAKE_REACH * self.region.size_km
        near_lake = smoothstep(self.region.in_lake_km, -2 * reach_km, -reach_km / 2) * (height > 0)
        return height + mix(self._shift_m, self.levels - own, near_lake * (self.levels > 0))


class Guidance(NamedTuple):
    """What one region says of some points. Its methods change arrays of all of them in place."""

    guide: Guide
    on: Indices  # those of the points that it reaches
    weight: PointValues
    places: Array  # on its rasters

    def follow(
        self, height: PointValues, relief: PointValues, water: PointValues, cell_m: float
    ) -> PointValues:
        """Bring a level's heights to the drawing, and return the share of `relief` that is kept.

        Inland the level gains the drawing's detail at its own scale, and keeps most of its valleys.
        By a shore it takes the drawing's height, so that the shore lies where it was drawn.
        """
        on, kept = self.on, np.ones_like(height)
        if cell_m < 1000 * _FINEST_PIXELS * min(self.guide.region.pixel_km):
            return kept
        level = water[on]
        drawn, coarser = (self._read(self.guide.heights(round(n * cell_m))) for n in (1, 2))
        own = height[on] + drawn - coarser
        pull = mix(_PULL, 1.0, smoothstep(np.minimum(drawn, own) - level, *_SHORE_M))
        # Offshore a level's height only marks the water, and the depth is the world's.
        is_left = smoothstep(drawn - level, *_OFFSHORE_M) * smoothstep(height[on] - level, 0, -4)
        height[on] = mix(height[on], mix(own, drawn, pull), self.weight * (1 - is_left))
        room = (_MOST_RELIEF * abs(height[on] - level) + 1) / (relief[on] + 1e-3)
        kept[on] = mix(1.0, np.minimum(room, 1), self.weight)
        return kept

    def place_lakes(
        self, level: PointValues, share: PointValues, edge: float, cell_m: float
    ) -> None:
        """Put the drawn lakes among the world's. `share` is `edge` just outside their shores."""
        region = self.guide.region
        inside_km, own = self._read(region.in_lake_km), self._read(self.guide.levels, order=0)
        reach_km = max(_LAKE_REACH * region.size_km, cell_m / 1000)
        is_near = (inside_km > -reach_km) & (own > 0) & (self.weight > 0.5)
        inside_m = 1000 * (inside_km[is_near] + 2 * max(region.pixel_km))
        level[self.on[is_near]] = own[is_near]
        share[self.on[is_near]] = (edge + inside_m / cell_m).clip(0, 1)

    @property
    def open_water(self) -> Indices:
        """The points that lie well inside a drawn sea or lake."""
        region, bed = self.guide.region, self._read(self.guide.heights(0))
        in_lake = self._read(region.in_lake_km) > max(region.pixel_km)
        return self.on[((bed < -_OPEN_SEA_M) | in_lake) & (self.weight > 0.9)]

    def _read(self, raster: Raster, order: int = 1) -> PointValues:
        return ndimage.map_coordinates(raster, self.places, order=order, mode="nearest")


def guides_of(world: Dataset) -> tuple[Guide, ...]:
    config, fields = tomllib.loads(world.config), stored_fields(world)
    first, guides = int("drawing" not in fields), []
    for number, sketch in enumerate(sketches_in(fields), first):
        if sketch.bounds:
            after = config["history"][::-1].index(f"edit {number}")
            later = fields["step_change"][len(fields["step_change"]) - after :].sum(axis=0)
            region = Region(sketch, world.radius_km, config["sketch"]["coast_freedom_km"])
            guides.append(Guide(world, region, later))
    return tuple(guides)
