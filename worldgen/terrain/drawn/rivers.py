"""Lay drawn rivers on the grid, so that each runs where it was drawn and reaches the sea."""

import heapq
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.core.fields import terrain as fields
from worldgen.core.fields.imported import DRAWN_RIVERS
from worldgen.core.stage import stage
from worldgen.sphere.calculus import blurred
from worldgen.sphere.distance import Nearest, distance_transform
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance, normalised
from worldgen.sphere.grid import Grid
from worldgen.terrain.surface.sea_level import keep_shore

SHORT_OF_SHORE_KM = 220  # a line that ends this near to a shore was meant to reach it
COASTWARD_M_KM = 0.3  # in choosing a river's mouth, a km from the sea counts as this much height
UPHILL_M = 100  # on the way to the sea, ground this much higher doubles the cost of a step
DEEPEST_VALLEY_M = 250  # below a cell's height; a river that needs more runs in a gorge
VALLEY_SIDES = 1.5  # the cells beside a valley sink by this times their blurred share of its depth
OUTLET_M = 5  # below the lowest of a lake's rim

Course = dict[int, int]  # the next cell downstream of each, listed from the mouths up


class Tree(NamedTuple):
    """One drawn river: points that are joined without loops."""

    points: Points  # those of all its picture's rivers
    links: dict[int, list[int]]  # the neighbours of each of its own

    @property
    def ends(self) -> Indices:
        return np.array([point for point, others in self.links.items() if len(others) <= 1])

    def paths_from(self, mouth: int) -> list[list[int]]:
        """The points from one end up to each other end, the longest way first."""
        below, todo = {int(mouth): -1}, [int(mouth)]
        while todo:
            point = todo.pop()
            above = [other for other in self.links[point] if other not in below]
            below |= dict.fromkeys(above, point)
            todo += above
        paths = (list(_back_from(end, below))[::-1] for end in self.ends.tolist() if end != mouth)
        return sorted(paths, key=len, reverse=True)


def trees_of(rivers: Array) -> list[Tree]:
    """`rivers` is as in `Sketch`: each river's points follow one that joins no other."""
    points, trees = from_lat_lon(*rivers[:2].astype(float)), list[Tree]()
    for point, joined in enumerate(rivers[2].astype(int).tolist()):
        if joined < 0:
            trees.append(Tree(points, {point: []}))
        else:
            trees[-1].links[point] = [joined]
            trees[-1].links[joined].append(point)
    return trees


class Courses:
    """The cells that drawn rivers run through, on some ground."""

    def __init__(self, grid: Grid, radius_km: float, height: CellValues, lakes: Mask) -> None:
        self._grid, self._radius_km = grid, radius_km
        self._height, self._sea = height.ravel(), height.ravel() <= 0
        self._lakes = lakes.ravel() & ~self._sea
        self.course: Course = {}

    def add(self, rivers: Array) -> None:
        if not rivers.size:
            return
        reach = max(SHORT_OF_SHORE_KM / self._radius_km, 1.5 * self._grid.spacing)
        sea_km = self._radius_km * self._nearest(self._sea, np.pi).distance.clip(max=np.pi)
        nearest_lake = self._nearest(self._lakes, reach)
        for tree in trees_of(rivers):
            cells = self._grid.cells_of(tree.points[:, tree.ends])
            lake_km = self._radius_km * nearest_lake.distance.take(cells)
            mouth = _mouth(self._height[cells], sea_km.take(cells), lake_km)
            # The end that is nearest to a lake is joined to it, unless that is a mouth by the sea.
            end, lake = lake_km.argmin(), dict[int, list[Points]]()
            if lake_km[end] < (sea_km.take(cells[end]) if end == mouth else np.inf):
                lake[int(tree.ends[end])] = [self._centre(nearest_lake.source.take(cells[end]))]
            laid: set[int] = set()
            for whole in tree.paths_from(tree.ends[mouth]):
                path = whole[max(len(laid & set(whole)) - 1, 0) :]  # from its confluence up
                laid.update(path)
                line = [*lake.get(path[0], []), *tree.points.T[path], *lake.get(path[-1], [])]
                self._lay(self._cells_along(line))

    def _nearest(self, mask: Mask, radius: float) -> Nearest:
        return distance_transform(self._grid, mask.reshape(self._grid.shape), radius)

    def _centre(self, cells: Indices) -> Points:
        return self._grid.points.reshape(3, -1)[:, cells].astype(float)

    def _cells_along(self, line: list[Points]) -> list[int]:
        """Neighbouring cells along a line, with no corner that a diagonal step would cut."""
        steps = [line[0][:, None]]
        for start, end in pairwise(line):
            count = int(4 * great_circle_distance(start, end) / self._grid.spacing) + 1
            steps.append(np.linspace(start, end, count + 1, axis=1)[:, 1:])
        cells: list[int] = []
        for cell in dict.fromkeys(self._grid.cells_of(normalised(np.hstack(steps))).tolist()):
            if len(cells) > 1 and cell in self._grid.neighbours[cells[-2]]:
                cells.pop()
            if not cells or cell in self._grid.neighbours[cells[-1]]:
                cells.append(cell)
            else:  # the line has doubled back through cells that it had passed
                beside = np.flatnonzero(np.isin(cells, self._grid.neighbours[cell]))
                cells = [*cells[: beside[-1] + 1], cell] if beside.size else cells
        return cells

    def _lay(self, cells: list[int]) -> None:
        """Add a path that is given from its mouth up. A cell keeps the first course it gets."""
        if not self._is_outlet(cells[0]):
            cells = [*self._way_down(cells)[::-1], *cells]
        for below, cell in pairwise(cells):
            if not (self._is_outlet(cell) or self._leads_to(below, cell)):
                self.course[cell] = below

    def _is_outlet(self, cell: int) -> bool:
        return bool(self._sea[cell] or self._lakes[cell] or cell in self.course)

    def _leads_to(self, start: int, cell: int) -> bool:
        while start in self.course and start != cell:
            start = self.course[start]
        return start == cell

    def _way_down(self, cells: list[int]) -> list[int]:
        """The cheapest way from a path's first cell to the sea or another river (Dijkstra)."""
        start, level = cells[0], self._height[cells[0]]
        before, queue = dict.fromkeys(cells, -1), [(0.0, start)]
        centres = self._grid.points.reshape(3, -1)
        while queue and self._sea.any():
            cost, cell = heapq.heappop(queue)
            if self._sea[cell] or cell in self.course:
                return list(_back_from(cell, before))[-2::-1]
            for other in self._grid.neighbours[cell].tolist():
                if other >= 0 and other not in before:
                    before[other] = cell
                    climb = max(self._height[other] - level, 0) / UPHILL_M
                    length = float(np.linalg.norm(centres[:, other] - centres[:, cell]))
                    heapq.heappush(queue, (cost + length * (1 + climb), other))
        return []

    def pairs(self) -> Indices:
        """`(2, cells)`: each cell of a river and the next, listed from the sources down."""
        return np.array(list(self.course.items())[::-1], np.int32).reshape(-1, 2).T

    def carved(self) -> CellValues:
        """The ground, lowered along each river as far as it must be to run downhill."""
        level, neighbours = self._height.copy(), self._grid.neighbours
        for cell, below in self.pairs().T:
            if self._lakes[neighbours[cell]].any() and not self._lakes[below]:
                level[cell] = min(level[cell], self._lowest_rim(cell) - OUTLET_M)
            if below in self.course:
                level[below] = min(level[below], level[cell])
        cut = np.minimum(self._height - level, DEEPEST_VALLEY_M).reshape(self._grid.shape)
        is_rim = blurred(self._lakes.reshape(cut.shape).astype(np.float32)) > 0
        height = self._height.reshape(cut.shape)
        sides = np.minimum(VALLEY_SIDES * blurred(cut), height / 2) * ~is_rim
        sides.flat[list(self.course)] = 0
        return keep_shore(height - np.maximum(cut, sides), height <= 0)

    def _lowest_rim(self, cell: int) -> float:
        """Of the lake beside a cell."""
        lake, rim, todo = set[int](), np.inf, [cell]
        while todo:
            for other in set(self._grid.neighbours[todo.pop()].tolist()) - lake - {-1}:
                if self._lakes[other]:
                    lake.add(other)
                    todo.append(other)
                elif lake and other not in self.course:
                    rim = min(rim, self._height[other])
        return rim


def _mouth(heights: Array, sea_km: Array, lake_km: Array) -> int:
    """Which of a river's ends is its mouth: one at the sea, a low one at a lake, or the lowest."""
    lowest = int((heights + COASTWARD_M_KM * sea_km).argmin())
    feeds_lake = lake_km[lowest] < sea_km.min() and heights[lowest] + UPHILL_M < heights.max()
    return lowest if feeds_lake or sea_km.min() > SHORT_OF_SHORE_KM else int(sea_km.argmin())


def _back_from(cell: int, before: dict[int, int]) -> Iterator[int]:
    while cell >= 0:
        yield cell
        cell = before[cell]


def with_valleys(
    grid: Grid, radius_km: float, height: CellValues, lakes: Mask, rivers: Array
) -> CellValues:
    if not rivers.size:
        return height
    courses = Courses(grid, radius_km, height, lakes)
    courses.add(rivers)
    return courses.carved()


@stage(reads=[fields.ELEVATION, fields.DRAWN_LAKE, DRAWN_RIVERS], writes=[fields.ELEVATION])
def drawn_valleys(
    grid: Grid, radius_km: float, elevation: CellValues, drawn_lake: CellValues, drawn_rivers: Array
) -> CellValues:
    """Give the drawing's rivers their valleys."""
    rivers = drawn_rivers[1:, drawn_rivers[0] == 0]
    return with_valleys(grid, radius_km, elevation, drawn_lake > 0, rivers)
