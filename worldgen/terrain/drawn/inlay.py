"""Set a drawn region into a world. Land and sea that run off its edges carry on, and fade."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from worldgen.compute.arrays import Array, CellValues, Mask, Points, PointValues
from worldgen.compute.curves import mix, smoothstep
from worldgen.sphere.calculus import blurred
from worldgen.sphere.grid import Grid
from worldgen.sphere.resample import resample
from worldgen.terrain.drawn.paint import Drawn, depth_in
from worldgen.terrain.drawn.region import Region
from worldgen.terrain.drawn.sketches import Sketch
from worldgen.terrain.surface.sea_level import keep_shore

# Shares of the region's size, within bounds in km.
CARRIES_ON, CARRIES_ON_KM = 1.3, (400, 1800)  # the coast becomes the world's within this distance
MARGIN = 0.16  # and the relief within this
WANDER = 0.45  # beyond the edge, lines stray by this share of their distance from it
SHELF = 0.08  # the sea floor is the world's from this far offshore
RIM_M = 10  # above a lake, of the cells round it


class Inlay(NamedTuple):
    """A region at some points."""

    places: Array  # on its rasters
    outside_km: PointValues
    weight: PointValues  # of its relief against the world's


def inlay_at(region: Region, points: Points) -> Inlay:
    size_km, outside_km = region.size_km, region.place(points)[1]
    strayed = region.noise.warp(
        "region's surroundings", points, size_km / 2, size_km / 64, size_km / 20
    )
    share = np.minimum(WANDER * outside_km, size_km / 4) / (size_km / 20)
    moved = points + (strayed - points) * share
    places, strayed_km = region.place(moved / np.linalg.norm(moved, axis=0))
    away_km = (outside_km + strayed_km) / 2
    return Inlay(places, away_km, smoothstep(away_km, MARGIN * size_km, 0))


class Setting:
    """The cells that a region reaches."""

    def __init__(self, grid: Grid, sketch: Sketch, radius_km: float, freedom_km: float) -> None:
        self.region = region = Region(sketch, radius_km, freedom_km)
        self._grid, self._noise = grid, (noise := region.noise)
        self._cell_km = grid.spacing * noise.radius_km
        self._reach_km = float(np.clip(CARRIES_ON * region.size_km, *CARRIES_ON_KM))
        self._near = region.place(grid.points)[1] < 1.5 * self._reach_km
        self._inlay = inlay_at(region, grid.points[:, self._near])

    def paints(self, old: CellValues) -> CellValues:
        """The edit that gives the world the region's coast, and levels the ground under it."""
        size_km, points = self.region.size_km, self._grid.points[:, self._near]
        theirs = resample(depth_in(self._grid, old > 0, self._noise.radius_km), self._grid.n)
        theirs, ours = theirs[self._near], self._mean(self.region.ashore_km)
        lobes = self._noise.fbm("region's reach", points, self._reach_km, 2.5 * self._cell_km, 0.6)
        share = smoothstep(self._inlay.outside_km * np.exp(0.3 * lobes), 0, self._reach_km)
        share = np.maximum(share, smoothstep(self._inlay.outside_km / self._reach_km, 1, 1.4))
        ashore = mix(np.tanh(4 * ours / size_km), np.tanh(4 * theirs / size_km), share)
        land, was_land = np.where(share < 1, ashore > 0, old[self._near] > 0), old[self._near] > 0
        is_lowland = land & (~was_land | (self._inlay.weight > 0.3))
        paints = np.zeros(self._grid.shape, np.uint8)
        paints[self._near] = np.select([is_lowland, was_land & ~land], [Drawn.LOWLAND, Drawn.SEA])
        return paints

    @property
    def lakes(self) -> Mask:
        lakes = np.zeros(self._grid.shape, bool)
        is_inside = self._inlay.outside_km == 0
        lakes[self._near] = (self._mean(self.region.in_lake_km > 0) > 0.5) & is_inside
        return lakes

    def relief(self, ground: CellValues) -> CellValues:
        """The ground, which has the region's coast already, with the region's heights."""
        region, around = self.region, ground[self._near]
        height, level = region.surface
        own, level = (
            self._mean(height),
            self._mean(level),
        )
        offshore = smoothstep(-self._mean(region.ashore_km), 0, SHELF * region.size_km)
        blended = mix(around, own, self._inlay.weight * (1 - offshore))
        lakes = self.lakes
        is_rim = (blurred(lakes.astype(np.float32)) > 0)[self._near]
        blended = np.where(is_rim, np.maximum(blended, level + RIM_M), blended)
        blended = np.where(lakes[self._near], np.minimum(own, 0.6 * level), blended)
        result = ground.copy()
        result[self._near] = keep_shore(blended, around <= 0)
        return result

    def _mean(self, raster: Array) -> PointValues:
        means = self.region.blurred(raster, self._cell_km)
        return ndimage.map_coordinates(means, self._inlay.places, order=1, mode="nearest")
