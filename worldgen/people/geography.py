"""What the land offers before anyone lives on it: relief, rivers and shores, cell by cell."""

import tomllib

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.compute.lazy import lazy, once
from worldgen.core.people import PeopleParams
from worldgen.core.planet import PlanetParams
from worldgen.core.summits import cell_centres, local_relief
from worldgen.dataset import Dataset
from worldgen.sphere.calculus import smooth
from worldgen.sphere.grid import Grid
from worldgen.water.liquid import seas_are_dry

NAVIGABLE_M3_S = 150.0  # the least flow that carries a laden boat


class Geography:
    """Fields are flat, on the world's own grid."""

    def __init__(self, world: Dataset) -> None:
        self.world, self.grid = world, Grid(world.resolution)
        config = tomllib.loads(world.config)
        self.params = PeopleParams(**config.get("people", {}))
        self.planet = PlanetParams(**config["planet"])
        self.pressure_bar: float = config.get("climate", {}).get("pressure_bar", 1.0)
        self.cell_km = world.radius_km * self.grid.spacing
        self.is_sea = (self["elevation"] <= 0) & (not seas_are_dry(world))
        self.is_dry = ~self.is_sea & (self["lake_depth"] == 0)
        self.dry_cells = np.flatnonzero(self.is_dry)

    def __getitem__(self, name: str) -> CellValues:
        return self.world[name].ravel()

    @lazy
    def relief_m(self) -> CellValues:
        """How far the valleys lie below the mean height of the land."""
        return local_relief(self.world["elevation"], self.world.radius_km).ravel()

    @lazy
    def is_coast(self) -> Mask:
        return self.is_dry & self.beside(self.is_sea)

    def beside(self, mask: Mask) -> Mask:
        """The cells that share a side with one of a mask."""
        ringed = mask.take(self.grid.ringed_indices)
        across, down = ringed[:, 1:-1], ringed[:, :, 1:-1]
        return (across[..., :-2] | across[..., 2:] | down[:, :-2] | down[:, 2:]).ravel()

    def around(self, cells: Indices) -> Indices:
        """The eight neighbours. At a corner of the cube a cell is its own missing one."""
        neighbours = self.grid.neighbours.take(cells, axis=0)
        missing = np.flatnonzero(neighbours < 0)
        neighbours.flat[missing] = cells[missing // 8]
        return neighbours

    def mean_within(self, values: CellValues, km: float) -> CellValues:
        """A Gaussian mean, whose standard deviation is `km`."""
        faces = values.astype(np.float32).reshape(self.grid.shape)
        return smooth(faces, min(km / self.world.radius_km, 1)).ravel()

    def centres(self, cells: Indices) -> Points:
        return cell_centres(self.grid, cells)

    def on_grid(self, values: Array) -> CellValues:
        """Values of the dry cells as a whole field, with 0 on water."""
        field = np.zeros(self.grid.size, values.dtype)
        field[self.dry_cells] = values
        return field


@once
def geography_of(world: Dataset) -> Geography:
    return Geography(world)
