"""The grid on which features are sought, with a world's fields and ways to segment them."""

from collections.abc import Iterator
from functools import cached_property
from math import cos, pi, radians

import numpy as np

from worldgen.compute.arrays import CellValues, Indices, Mask, Points
from worldgen.core.fields.water import BIOME
from worldgen.core.summits import Summits, summits
from worldgen.dataset import Dataset
from worldgen.gazetteer.feature import Area, Feature
from worldgen.sphere.calculus import blurred
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import dot
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, outline
from worldgen.sphere.resample import resample
from worldgen.surface.barren import barren_ground, is_barren
from worldgen.surface.waters import has_seas

MAX_SEARCH_RESOLUTION = 256  # a finer world is subsampled to this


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
        # Only the mask's rim can be nearest to a cell outside it.
        faces, limit = mask.reshape(self.grid.shape), radians(within_deg)
        distance, source = distance_transform(self.grid, faces & outline(self.grid, faces), limit)
        distance = np.where(mask, 0, np.minimum(distance.ravel(), limit))
        return distance, np.where(mask, np.arange(mask.size), source.ravel())

    def distance_inside(self, mask: Mask, degrees: float) -> CellValues:
        """How far each cell lies inside a mask, smoothed over about this far."""
        coarse = self._coarse(~mask, degrees) > 0.02
        distance = distance_transform(Grid(coarse.shape[-1]), coarse).distance
        return resample(blurred(np.minimum(distance, pi)), self.grid.n).ravel()

    def dilated(self, labels: Indices, allowed: Mask, steps: Indices | int) -> Indices:
        """Grow each region into allowed cells that have no label, by its own count of steps."""
        labels, front = labels.copy(), np.flatnonzero(labels >= 0)
        steps, step = np.broadcast_to(steps, labels.max() + 1), 0
        is_open = allowed & (labels < 0)
        while (front := front[steps[labels[front]] > step]).size:
            # Taking the corners every other step grows octagons, which are nearly round.
            around = self.neighbours[front, : 4 if step % 2 else 8]
            row, way = np.nonzero(is_open[around])
            labels[around[row, way]] = labels[front[row]]
            front, step = np.unique(around[row, way]), step + 1
            is_open[front] = False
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
        for label, cells, area in regions(labels, least_deg):
            yield self._feature(kind, Area(labels, label), self.points[:, cells], area)

    def bodies(self, kind: str, labels: Indices, shore: Mask) -> Iterator[tuple[Feature, Indices]]:
        """Islands or lakes, labelled on the world's own grid, each with its cells there.

        Each one's `area` takes in a cell of `shore`, since a map may draw it a little larger.
        """
        coarse = self.subsampled(labels)
        widened = self.dilated(coarse, shore, 1).reshape(self.grid.shape)
        shown = set(np.unique(coarse).tolist())
        points = Grid(self.world.resolution).points.reshape(3, -1)
        for label, cells, area in regions(labels):
            extent = Area(widened if label in shown else labels, label)
            yield self._feature(kind, extent, points[:, cells], area), cells

    def _feature(self, kind: str, extent: Area, points: Points, area: float) -> Feature:
        middle = points[:, dot(points, points.mean(axis=1)).argmax()]
        figures = {"area_km2": area * self.world.radius_km**2}
        return Feature(kind, middle, area**0.5, extent, figures=figures)


def components(mask: Mask) -> Indices:
    """Label the connected parts of a mask, `(6, n, n)`. They may touch at corners."""
    return label_regions(Grid(mask.shape[-1]), mask, diagonal=True)[0]


def regions(labels: Indices, least_deg: float = 0) -> Iterator[tuple[int, Indices, float]]:
    """Each region's label, cells and area in steradians, from the largest."""
    flat, cells = labels.ravel(), np.flatnonzero(labels >= 0)
    face_area = Grid(labels.shape[-1]).face_area.ravel()
    areas = np.bincount(flat[cells], face_area[cells % face_area.size])
    cells = cells[np.argsort(flat[cells], kind="stable")]
    starts = np.searchsorted(flat[cells], np.arange(areas.size + 1))
    for label in np.argsort(-areas, kind="stable")[: (areas > radians(least_deg) ** 2).sum()]:
        yield int(label), cells[starts[label] : starts[label + 1]], float(areas[label])


def _root(parent: Indices, cell: int) -> int:
    while parent[cell] != cell:
        cell = parent[cell]
    return int(cell)
