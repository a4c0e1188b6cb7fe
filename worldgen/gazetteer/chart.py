"""A world's fields on the grid where features are sought, and the ways to divide it."""

from collections.abc import Iterator
from functools import cached_property
from math import cos, pi, radians

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset
from worldgen.gazetteer.feature import Area, Feature
from worldgen.sphere.calculus import blurred
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import dot
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, outline
from worldgen.sphere.resample import resample

FINEST = 256  # a finer world is read at this resolution


class Chart:
    """Fields are flat. Sizes are angles, since names have to fit a map of any planet."""

    def __init__(self, world: Dataset) -> None:
        self.world, self.grid = world, Grid(min(world.resolution, FINEST))
        self.points, self.area = self.grid.points.reshape(3, -1), self.grid.cell_area.ravel()
        self.height = self.field("elevation")
        self.land = self.height > 0

    def field(self, name: str) -> Array:
        """Zero if the world lacks it."""
        if name not in self.world:
            return np.zeros(self.grid.size, np.uint8)
        rows = ((np.arange(self.grid.n) + 0.5) * self.world.resolution / self.grid.n).astype(int)
        return self.world[name][:, rows][:, :, rows].ravel()

    def biomes(self, *endings: str) -> Array:
        """Where the biome's name ends in one of these."""
        return np.array([name.endswith(endings) for name in BIOME.classes])[self.field("biome")]

    @cached_property
    def neighbours(self) -> Array:
        """As the grid's, but a cell stands in for the neighbour that it lacks."""
        table = self.grid.neighbours.copy()
        lacking = np.flatnonzero(table < 0)
        table.flat[lacking] = lacking // table.shape[1]
        return table

    @cached_property
    def land_masses(self) -> Array:
        return self.parts(self.land)

    def parts(self, mask: Array) -> Array:
        """Number a mask's connected parts, with -1 outside it."""
        return label_regions(self.grid, mask.reshape(self.grid.shape), diagonal=True)[0].ravel()

    def widths(self, numbers: Array) -> Array:
        """The square root of each part's area. One more entry, a zero, answers to -1."""
        held = numbers >= 0
        return np.sqrt(np.append(np.bincount(numbers[held], self.area[held]), 0))

    def smooth(self, values: Array, degrees: float) -> Array:
        """The mean over about this far each way."""
        return resample(blurred(self._coarse(values, degrees)), self.grid.n).ravel()

    def _coarse(self, values: Array, degrees: float) -> Array:
        n = min(round(90 / degrees), self.grid.n)
        return resample(values.reshape(self.grid.shape).astype(np.float32), n)

    def nearest(self, mask: Array, within_deg: float) -> tuple[Array, Array]:
        """How far each cell is from a mask, up to a limit, and which of its cells is nearest."""
        # Only the mask's rim can be nearest to a cell outside it.
        faces, limit = mask.reshape(self.grid.shape), radians(within_deg)
        distance, source = distance_transform(self.grid, faces & outline(self.grid, faces), limit)
        distance = np.where(mask, 0, np.minimum(distance.ravel(), limit))
        return distance, np.where(mask, np.arange(mask.size), source.ravel())

    def depth_in(self, mask: Array, degrees: float) -> Array:
        """How far each cell lies inside a mask, smoothed over about this far."""
        coarse = self._coarse(~mask, degrees) > 0.02
        distance = distance_transform(Grid(coarse.shape[-1]), coarse).distance
        return resample(blurred(np.minimum(distance, pi)), self.grid.n).ravel()

    def spread(self, numbers: Array, allowed: Array, steps: Array | int) -> Array:
        """Grow each part into allowed cells that have no number, by its own count of steps."""
        numbers, front = numbers.copy(), np.flatnonzero(numbers >= 0)
        steps, step = np.broadcast_to(steps, numbers.max() + 1), 0
        is_open = allowed & (numbers < 0)
        while (front := front[steps[numbers[front]] > step]).size:
            # Taking the corners every other step grows octagons, which are nearly round.
            around = self.neighbours[front, : 4 if step % 2 else 8]
            row, way = np.nonzero(is_open[around])
            numbers[around[row, way]] = numbers[front[row]]
            front, step = np.unique(around[row, way]), step + 1
            is_open[front] = False
        return numbers

    def summits(self, height: Array, mask: Array) -> Array:
        """The cells of a mask that have no higher neighbour, from the highest."""
        cells = np.flatnonzero(mask)
        cells = cells[height[cells] >= height[self.neighbours[cells]].max(axis=1)]
        return cells[np.argsort(-height[cells], kind="stable")]

    def massifs(self, height: Array, mask: Array, saddle: float, reach_deg: float) -> Array:
        """Number the hills of a smooth, positive field within a mask.

        Two are one if the pass between them has the share `saddle` of the lower one's height, and
        their summits are within reach of each other.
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
        numbers = np.full(mask.size, -1, np.int32)
        roots = np.array([_root(parent, cell) for cell in tops], int)
        numbers[cells] = np.unique(roots, return_inverse=True)[1][which]
        return numbers

    def features(
        self, kind: str, numbers: Array, least_deg: float = 0, cover: Array | None = None
    ) -> Iterator[Feature]:
        """Each part that is wide enough, from the largest. `cover` is where its name may go."""
        widths, cells = self.widths(numbers)[:-1], np.flatnonzero(numbers >= 0)
        cells = cells[np.argsort(numbers[cells], kind="stable")]
        starts = np.searchsorted(numbers[cells], np.arange(widths.size + 1))
        shared = (numbers if cover is None else cover).reshape(self.grid.shape)
        for number in np.argsort(-widths, kind="stable")[: (widths > radians(least_deg)).sum()]:
            points = self.points[:, cells[starts[number] : starts[number + 1]]]
            middle = points[:, dot(points, points.mean(axis=1)).argmax()]
            yield Feature(kind, middle, float(widths[number]), Area(shared, int(number)))

    def spots(self, kind: str, cells: Array, least_deg: float) -> Iterator[tuple[int, Feature]]:
        """Of cells in order of merit, those that stand this far from any better one."""
        points = self.points[:, cells].astype(float)
        for rank, cell in enumerate(cells):
            nearest = (points[:, rank] @ points[:, :rank]).max(initial=-1)
            if nearest < cos(radians(least_deg)):
                yield cell, Feature(kind, points[:, rank], float(np.arccos(nearest)))


def _root(parent: Array, cell: int) -> int:
    while parent[cell] != cell:
        cell = parent[cell]
    return int(cell)
