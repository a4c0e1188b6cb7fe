"""Some points of one face, and all that a level knows about them."""

from math import floor
from typing import TYPE_CHECKING

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.compute.lazy import lazy
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.vectors import in_box
from worldgen.surface.zoom.bins import Bins, sort_into_bins
from worldgen.surface.zoom.blocks import Block
from worldgen.surface.zoom.cells import Window
from worldgen.surface.zoom.landforms.peaks import Flank, flanks
from worldgen.surface.zoom.layers import ACTUAL, MARGIN
from worldgen.surface.zoom.planet import Planet
from worldgen.surface.zoom.stencil import Stencil, interpolate, stencil_of
from worldgen.surface.zoom.traits import Traits

if TYPE_CHECKING:
    from worldgen.surface.zoom.guide import Guidance

LAKE_EDGE = 0.3  # no lake reaches where it has less of the four cells around


class Site:
    """The points lie in or round a `tile`, at `cells`: rows and columns of a level's face."""

    def __init__(
        self, planet: Planet, points: Points, face: int, side: int, cells: Array, tile: Block
    ) -> None:
        self.planet, self.points, self.face, self.cells, self._tile = (
            planet,
            points,
            face,
            cells,
            tile,
        )
        self.scale = planet.scale._replace(cell_m=planet.scale.cell_m * planet.grid.n / side)
        (top, left), (bottom, right) = cells.min(axis=1) + 0.5, cells.max(axis=1) + 1.5
        self.block = Block(side, face, *map(int, (top, bottom, left, right)))

    @lazy
    def stencil(self) -> Stencil:
        """In the `block` and its margin."""
        window = self.block.grown(MARGIN)
        return stencil_of(self.cells, 1.0, window.top, window.left, window.shape[1])

    @lazy
    def window(self) -> Window:
        return Window(self.planet.grid, self.block, self.cells)

    @lazy
    def _geology_window(self) -> Window:
        grid = Grid(self.planet.strike.shape[-1])
        return self.window if grid == self.planet.grid else Window(grid, self.block, self.cells)

    @lazy
    def _world_cells(self) -> Array:
        return (self.cells + 0.5) * (self.planet.grid.n / self.block.side) - 0.5

    @lazy
    def traits(self) -> Traits:
        return Traits(*interpolate(self._traits_around, self.window.stencil, False))

    @lazy
    def most(self) -> Traits:
        """No point has more of each trait, so a landform can tell at once that it has no place."""
        return Traits(*self._traits_around.max(axis=(1, 2)).tolist())

    @lazy
    def _traits_around(self) -> Array:
        return self.window.around(self.planet.traits)

    @lazy
    def strike(self) -> Points:
        return self._geology_window.read_axes(self.planet.strike)

    @lazy
    def drift(self) -> Points:
        return self._geology_window.read(self.planet.drift)

    @lazy
    def lake(self) -> tuple[PointValues, PointValues]:
        """The level of the nearest of the world's lakes or 0, and its share of the cells around."""
        level, share = np.zeros((2, self.points.shape[1]), np.float32)
        if self.planet.lakes[self.face][self.window.slices].any():
            level, share = _nearest_lake(self.planet.lakes[self.face], *(self._world_cells + 1))
        for guidance in self.guidance:
            guidance.place_lakes(level, share, LAKE_EDGE, self.planet.scale.cell_m)
        return level, share

    def water_level(self, ground: int) -> PointValues:
        """Of the sea, or of a lake nearby. The reference ground has no lakes."""
        return self._lake_level if ground == ACTUAL else np.zeros(self.points.shape[1], np.float32)

    @lazy
    def _lake_level(self) -> PointValues:
        level, share = self.lake
        return level * smoothstep(share, 0, 0.2) if level.any() else level

    def from_dry_centre(self, on: Indices) -> PointValues:
        """How far some points are from the centres of the world's cells, in cells; 1 in water."""
        cells = self._world_cells.take(on, 1)
        nearest = cells.round().clip(0, self.planet.grid.n - 1)
        is_water = self.planet.is_water[self.face][tuple(nearest.astype(int))]
        return np.where(is_water, 1, np.hypot(*(cells - nearest).astype(np.float32)))

    @lazy
    def is_open_sea(self) -> Mask:
        """Where the ground is just the sea's floor, which takes far less work."""
        is_open = self.window.read([self.planet.is_open_sea])[0] == 1
        for guidance in self.guidance:
            is_open[guidance.on] = False
        return is_open

    @lazy
    def guidance(self) -> list["Guidance"]:
        return guidance_at(self.planet, self.points)

    @lazy
    def bins(self) -> Bins:
        return sort_into_bins(
            self.points, self._tile.middle(), self.scale.cell_m / self.scale.radius_m
        )

    @lazy
    def flank(self) -> Flank:
        return self._flanks(self.planet.peaks.radius_m[self._peaks])

    @lazy
    def divide_m(self) -> PointValues:
        """A rise round each peak that is too narrow for the cells. It keeps new streams away."""
        peaks, cell_m = self.planet.peaks, self.scale.cell_m
        if not (is_narrow := peaks.radius_m[self._peaks] < 2 * cell_m).any():
            return np.zeros(self.points.shape[1], np.float32)
        near = self._flanks(np.where(is_narrow, cell_m, 1))
        return 2 * near.rise_m * (1 - near.out)

    def _flanks(self, radii_m: Array) -> Flank:
        return flanks(self.bins, self.planet.peaks, self._peaks, radii_m, self.scale)

    @lazy
    def _peaks(self) -> Indices:
        """Those that may reach the points. None is wider than a cell of the world."""
        (low, high), margin = self.box, self.planet.grid.spacing
        return in_box(self.planet.peaks.points, low - margin, high + margin)

    @lazy
    def box(self) -> tuple[Array, Array]:
        """The points' bounds in space."""
        return self.points.min(axis=1), self.points.max(axis=1)


def guidance_at(planet: Planet, points: Points) -> list["Guidance"]:
    """From each drawn region that reaches some of the points."""
    return [found for guide in planet.guides if (found := guide.at(points))]


def in_drawn_water(planet: Planet, points: Points) -> Mask:
    """A stream of the world's may run on past a drawn shore, and must not be seen there."""
    is_wet = np.zeros(points.shape[1], bool)
    for guidance in guidance_at(planet, points):
        is_wet[guidance.open_water] = True
    return is_wet


def lake_levels(planet: Planet, points: Points) -> PointValues:
    """The level of the lake that may cover each of some points, anywhere, or else 0."""
    faces, *sites = locate(points)
    levels = np.zeros(faces.size, np.float32)
    for face in np.unique(faces):
        y, x = (part[faces == face].astype(float) * planet.bed.shape[-1] + 0.5 for part in sites)
        level, share = _nearest_lake(planet.lakes[face], y, x)
        levels[faces == face] = level * (share >= LAKE_EDGE)
    return levels


@kernel
def _nearest_lake(lakes: Array, y: PointValues, x: PointValues) -> tuple[PointValues, PointValues]:
    level, share = np.zeros(y.size, np.float32), np.zeros(y.size, np.float32)
    for i in range(y.size):
        row, column = floor(y[i]), floor(x[i])
        down, right = y[i] - row, x[i] - column
        a, b = lakes[row, column], lakes[row, column + 1]
        c, d = lakes[row + 1, column], lakes[row + 1, column + 1]
        for own in (a, b, c, d):
            if own > 0:
                upper = (a == own) * (1 - right) + (b == own) * right
                weight = upper + ((c == own) * (1 - right) + (d == own) * right - upper) * down
                if weight > share[i]:
                    level[i], share[i] = own, weight
    return level, share
