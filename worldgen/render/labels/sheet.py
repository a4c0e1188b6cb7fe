"""What is where on a map, and which parts of it are already written on."""

from functools import cache, cached_property
from math import ceil

import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import binary_erosion

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.raster.frame import Block
from worldgen.raster.lattice import pixels_of
from worldgen.render.cartography.survey import Survey, coarsened

_CELLS_PER_EM = 6
_EDGE_EMS = 0.5  # kept clear inside the map's edge
_SIGN_COST = 8.0  # of writing over a town's sign, where a shore costs 1


class Sheet:
    """Rasters of coarse cells. The outermost count as taken, and stand for all that lies beyond."""

    def __init__(self, survey: Survey, em: float, border: float = 0) -> None:
        self.survey, self.em, self.cell = survey, em, em / _CELLS_PER_EM
        self.border = border
        rows, columns = (
            np.arange(ceil(side / self.cell)) + 0.5
            for side in (survey.frame.height, survey.frame.width)
        )
        self.places = self.cell * (columns + 1j * rows[:, None])
        self.on_map, self.is_sea, self.is_dry, self.is_lake = (
            survey.at(raster, self.places)
            for raster in (survey.on_map, survey.is_sea, survey.is_dry, survey.is_lake)
        )
        self.is_land = self.on_map & ~self.is_sea
        self.edge = ~binary_erosion(
            self.on_map, iterations=ceil((_EDGE_EMS * em + border) / self.cell)
        )
        self.taken = self.edge.copy()

    @cached_property
    def points(self) -> Array:
        """Each cell's place on the sphere. Those off the map have an arbitrary one."""
        frame = coarsened(self.survey.frame, self.cell, self.places.shape)
        pixels = pixels_of(Block(frame, *frame.shown, 0))
        assert pixels is not None
        return pixels.points

    @cached_property
    def lines(self) -> Array:
        """The cost of writing over each cell: 1 on a shore, and up to 1 on a river."""
        lines = np.zeros(self.taken.shape, np.float32)
        for places, _, widths in self.survey.rivers:
            lines.flat[self.cells(places)] = np.minimum(widths / self.survey.look.pen, 1)
        lines[1:][self.is_dry[1:] != self.is_dry[:-1]] = 1
        lines[:, 1:][self.is_dry[:, 1:] != self.is_dry[:, :-1]] = 1
        return lines

    def cells(self, places: Array) -> Array:
        """Flat indices."""
        cells, (rows, columns) = np.empty(np.shape(places), np.intp), self.taken.shape
        _find_cells(np.array(places, complex).ravel(), self.cell, rows, columns, cells.ravel())
        return cells

    def disc(self, place: complex, radius: float) -> Array:
        """The cells within some pixels of a place."""
        return self.cells(place + self.cell * _disc(ceil(radius / self.cell)))

    def discourage(self, places: Array, radius: float) -> None:
        """Make it costly, but not impossible, to write over some discs."""
        discs = places[:, None] + self.cell * _disc(ceil(radius / self.cell))
        self.lines.flat[self.cells(discs)] = _SIGN_COST

    def is_free(self, outline: Array) -> bool:
        return not self.taken.flat[self.under(outline)].any()

    def take(self, outline: Array) -> None:
        self.taken.flat[self.under(outline)] = True

    def under(self, outline: Array) -> Array:
        """Every cell that a polygon touches, and a few more."""
        corners = np.stack([outline.real, outline.imag], axis=1) / self.cell
        origin = np.floor(corners.min(axis=0)) - 1
        stencil = Image.new("1", (corners.max(axis=0) - origin + 2).astype(int).tolist())
        ring = (np.vstack([corners, corners[:1]]) - origin).ravel().tolist()
        ImageDraw.Draw(stencil).polygon(ring, 1)
        ImageDraw.Draw(stencil).line(ring, 1, width=2)
        rows, columns = np.nonzero(np.asarray(stencil))
        return self.cells(self.cell * (columns + origin[0] + 0.5 + 1j * (rows + origin[1] + 0.5)))


@cache
def _disc(radius: int) -> Array:
    steps = np.arange(-radius, radius + 1)
    square = (steps + 1j * steps[:, None]).ravel()
    return square[abs(square) <= radius + 0.3]


@kernel
def _find_cells(places: Array, cell: float, rows: int, columns: int, cells: Array) -> None:
    """Fill `cells` from `places`, both `(count,)`. `cell` is a cell's side, in pixels."""
    for i in range(places.size):
        y, x = places[i].imag / cell, places[i].real / cell
        row, column = min(y, rows - 1) if y > 0 else 0, min(x, columns - 1) if x > 0 else 0
        cells[i] = int(row) * columns + int(column)
