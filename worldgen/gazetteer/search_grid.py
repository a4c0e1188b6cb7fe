"""The grid on which features are sought, with a world's fields and ways to segment them."""

from collections.abc import Iterator
from functools import cached_property
from math import cos, pi, radians

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.compute.jit import kernel
from worldgen.core.fields.water import BIOME
from worldgen.core.summits import Summits, summits
from worldgen.dataset import Dataset
from worldgen.gazetteer.feature import Area, Feature
from worldgen.sphere.calculus import blurred
from worldgen.sphere.distance import Nearest, distance_transform
from worldgen.sphere.geometry import dot
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.regions import label_regions, outline
from worldgen.sphere.resample import resample
from worldgen.surface.barren import barren_ground, is_barren
from worldgen.surface.waters import has_seas

MAX_SEARCH_RESOLUTION = 256  # a finer world is subsampled to this
_SHUT, _OPEN = -2, -1


class SearchGrid:
    """Fields are flat. Sizes are angles, since names have to fit a map of any planet.

    Labels number regions from 0, with -1 outside them all.
    """

    def __init__(self, world: Dataset) -> None:
        self.world, self.grid = world, Grid(min(world.resolution, MAX_SEARCH_RESOLUTION))
        self.points, self.area = self.grid.points.reshape(3, -1), self.grid.cell_area.ravel()
        self.height = self.field("elevation")
        self.land = self.height > 0
        self.has_seas = has_seas(world)

    def subsampled(self, values: CellValues) -> CellValues:
        """An array on the world's own grid, at the cells of this one."""
        rows = ((np.arange(self.grid.n) + 0.5) * self.world.resolution / self.grid.n).astype(int)
        return values[:, rows][:, :, rows].ravel()

    def field(self, name: str) -> CellValues:
        """Zero if the world lacks it."""
        if name not in self.world:
            return np.zeros(self.grid.size, np.uint8)
        return self.subsampled(self.world[name])

    def biomes(self, *endings: str) -> Mask:
        """Where the biome's name ends in one of these."""
        return np.array([name.endswith(endings) for name in BIOME.classes])[self.field("biome")]

    @cached_property
    def neighbours(self) -> Indices:
        """As the grid's, but at a corner of the cube a cell is its own missing neighbour."""
        table = self.grid.neighbours.copy()
        missing = np.flatnonzero(table < 0)
        table.flat[missing] = missing // table.shape[1]
        return table

    @cached_property
    def land_labels(self) -> Indices:
        """The land masses, on the world's own grid."""
        return components(self.world["elevation"] > 0)

    @cached_property
    def land_mass_deg(self) -> CellValues:
        """The width of each cell's land mass, and 0 at sea."""
        labels = self.subsampled(self.land_labels)
        return np.degrees(self.widths(labels))[labels]

    @cached_property
    def summits(self) -> Summits:
        if is_barren(self.world):
            return barren_ground(self.world).summits
        return summits(self.world["elevation"], self.world.radius_km)

    @cached_property
    def mean_height(self) -> CellValues:
        """Of the land and the sea's surface, over a degree or so, in m."""
        return self.smooth(np.maximum(self.height, 0), 0.7)

    @cached_property
    def roughness(self) -> CellValues:
        """How far the land strays from `mean_height`, in m."""
        return self.smooth(abs(np.maximum(self.height, 0) - self.mean_height), 0.7)

    def components(self, mask: Mask) -> Indices:
        return components(mask.reshape(self.grid.shape)).ravel()

    def widths(self, labels: Indices) -> CellValues:
        """The square root of each region's area. One more entry, a zero, is indexed by -1."""
        inside = labels >= 0
        return np.sqrt(np.append(np.bincount(labels[inside], self.area[inside]), 0))

    def smooth(self, values: CellValues, degrees: float) -> CellValues:
        """The mean over about this far each way."""
        return resample(blurred(self._coarse(values, degrees)), self.grid.n).ravel()

    def _coarse(self, values: CellValues, degrees: float) -> CellValues:
        n = min(round(90 / degrees), self.grid.n)
        return resample(values.reshape(self.grid.shape).astype(np.float32), n)

    def nearest(self, mask: Mask, within_deg: float) -> tuple[CellValues, Indices]:
        """How far each cell is from a mask, up to a limit, and which of its cells is nearest."""
        limit = radians(within_deg)
        distance, source = _to_rim(mask.reshape(self.grid.shape), limit)
        distance = np.where(mask, 0, np.minimum(distance.ravel(), limit))
        return distance, np.where(mask, np.arange(mask.size), source.ravel())

    def distance_inside(self, mask: Mask, degrees: float) -> CellValues:
        """How far each cell lies inside a mask, smoothed over about this far."""
        coarse = self._coarse(~mask, degrees) > 0.02
        distance = np.where(coarse, 0, _to_rim(coarse, pi).distance)
        return resample(blurred(np.minimum(distance, pi)), self.grid.n).ravel()

    def dilated(self, labels: Indices, allowed: Mask, steps: Indices | int) -> Indices:
        """Grow each region into allowed cells that have no label, by its own count of steps."""
        labels = labels.astype(np.int32)
        steps = np.full(labels.max() + 1, steps, float)
        _dilate(labels, np.where(allowed & (labels < 0), _OPEN, _SHUT), self.neighbours, steps)
        return labels

    def local_maxima(self, values: CellValues, mask: Mask) -> Indices:
        """The cells of a mask that have no higher neighbour, from the highest."""
        cells = np.flatnonzero(mask)
        cells = cells[values[cells] >= values[self.neighbours[cells]].max(axis=1)]
        return cells[np.argsort(-values[cells], kind="stable")]

    def segmented(self, height: CellValues, mask: Mask, saddle: float, reach_deg: float) -> Indices:
        """Watershed segmentation of a smooth, positive field: a region for each hill in a mask.

        Two hills are merged if the saddle between them has the share `saddle` of the lower one's
        height, and their tops are within reach of each other.
        """
        cells, height = np.flatnonzero(mask), np.where(mask, height, -np.inf)
        around, top = self.neighbours[cells], np.arange(mask.size)
        uphill = around[np.arange(cells.size), height[around].argmax(axis=1)]
        top[cells] = np.where(height[uphill] > height[cells], uphill, cells)
        for _ in range(self.grid.n.bit_length() + 1):
            top[cells] = top[top[cells]]
        row, way = np.nonzero(mask[around] & (top[around] > top[cells, None]))
        here, there = cells[row], around[row, way]
        passes = np.minimum(height[here], height[there])
        order = np.argsort(-passes, kind="stable")
        _, highest = np.unique((top[here] * mask.size + top[there])[order], return_index=True)
        parent = np.arange(mask.size)
        for link in order[np.sort(highest)]:
            low, high = sorted(
                (_root(parent, top[end[link]]) for end in (here, there)), key=height.__getitem__
            )
            is_near = dot(self.points[:, low], self.points[:, high]) > cos(radians(reach_deg))
            if is_near and passes[link] >= saddle * height[low]:
                parent[low] = high
        tops, which = np.unique(top[cells], return_inverse=True)
        labels = np.full(mask.size, -1, np.int32)
        roots = np.array([_root(parent, cell) for cell in tops], int)
        labels[cells] = np.unique(roots, return_inverse=True)[1][which]
        return labels

    def features(self, kind: str, labels: Indices, least_deg: float = 0) -> Iterator[Feature]:
        """Each region that is wide enough, from the largest."""
        labels = labels.reshape(self.grid.shape)
        for label, middle, area in regions(labels, least_deg):
            yield self._feature(kind, Area(labels, label), middle, area)

    def bodies(self, kind: str, labels: Indices, shore: Mask) -> Iterator[tuple[Feature, int]]:
        """Islands or lakes, labelled on the world's own grid, each with its label there.

        Each one's `area` takes in a cell of `shore`, since a map may draw it a little larger.
        """
        coarse = self.subsampled(labels)
        widened = self.dilated(coarse, shore, 1).reshape(self.grid.shape)
        shown = set(coarse[coarse >= 0].tolist())
        for label, middle, area in regions(labels):
            extent = Area(widened if label in shown else labels, label)
            yield self._feature(kind, extent, middle, area), label

    def _feature(self, kind: str, extent: Area, middle: Points, area: float) -> Feature:
        figures = {"area_km2": area * self.world.radius_km**2}
        return Feature(kind, middle, area**0.5, extent, figures=figures)


def components(mask: Mask) -> Indices:
    """Label the connected parts of a mask, `(6, n, n)`. They may touch at corners."""
    return label_regions(Grid(mask.shape[-1]), mask, diagonal=True)[0]


def _to_rim(mask: Mask, limit: float) -> Nearest:
    """Only a mask's rim can be nearest to a cell outside it."""
    grid = Grid(mask.shape[-1])
    return distance_transform(grid, mask & outline(grid, mask), limit)


def regions(labels: Indices, least_deg: float = 0) -> Iterator[tuple[int, Points, float]]:
    """Each region's label, its cell nearest its mean, and its steradians, from the largest."""
    grid, count = Grid(labels.shape[-1]), labels.max() + 1
    points, middles, areas = grid.points.reshape(3, -1), np.zeros(count, int), np.zeros(count)
    _measure(flat_input(labels, np.int32), points, flat_input(grid.face_area), middles, areas)
    for label in np.argsort(-areas, kind="stable")[: (areas > radians(least_deg) ** 2).sum()]:
        yield int(label), points[:, middles[label]], float(areas[label])


@kernel
def _measure(
    labels: Indices, points: Points, face_area: Array, middles: Indices, areas: Array
) -> None:
    """Fill each label's middle cell and area."""
    sums, best = np.zeros((areas.size, 3)), np.full(areas.size, -np.inf)
    for cell in range(labels.size):
        label = labels[cell]
        if label >= 0:
            areas[label] += face_area[cell % face_area.size]
            for axis in range(3):
                sums[label, axis] += points[axis, cell]
    for cell in range(labels.size):
        label = labels[cell]
        if label >= 0:
            near = 0.0
            for axis in range(3):
                near += sums[label, axis] * points[axis, cell]
            if near > best[label]:
                best[label], middles[label] = near, cell


@kernel
def _dilate(labels: Indices, parents: Indices, neighbours: Indices, steps: Array) -> None:
    """The loop of `dilated`. Of the cells that reach another at once, the last labels it.

    `parents` starts as `_OPEN` or `_SHUT`, and holds that last cell during a step.
    """
    queue, start, stop, step = np.empty(labels.size, np.int32), 0, 0, 0
    for cell in range(labels.size):
        if labels[cell] >= 0:
            queue[stop], stop = cell, stop + 1
    while start < stop:
        end = stop
        for k in range(start, stop):
            cell = queue[k]
            # Taking the corners every other step grows octagons, which are nearly round.
            for way in range((4 if step % 2 else 8) if steps[labels[cell]] > step else 0):
                other = neighbours[cell, way]
                if parents[other] == _OPEN:
                    queue[end], end = other, end + 1
                if parents[other] != _SHUT:
                    parents[other] = max(parents[other], cell)
        for k in range(stop, end):
            cell = queue[k]
            labels[cell], parents[cell] = labels[parents[cell]], _SHUT
        start, stop, step = stop, end, step + 1


def _root(parent: Indices, cell: int) -> int:
    while parent[cell] != cell:
        cell = parent[cell]
    return int(cell)
