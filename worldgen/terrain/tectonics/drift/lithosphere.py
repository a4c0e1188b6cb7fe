"""The planet's shell as it drifts: ridges make crust, and trenches take it."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import great_circle_distance
from worldgen.terrain.crust import CONTINENTAL_KM, DRIFT_GRID, OCEANIC_KM, UNFOLDED_MYR
from worldgen.terrain.tectonics.contacts import Contacts, buoyancy, find_contacts
from worldgen.terrain.tectonics.drift.parcels import Parcels, top_parcels
from worldgen.terrain.tectonics.motion import plate_areas

STRETCHED_KM = 29.0  # the thinned crust that a continent leaves along a rift
STRETCHABLE_KM, STRETCH_CELLS = CONTINENTAL_KM - 3, 1.5  # the thinnest that can, and how far
LEAST_OPENING_CELLS = 0.1  # in one step; a slower gap is a mere hole between parcels


class Lithosphere:
    """Parcels, the plates' motions, and what the grid sees of them."""

    def __init__(self, parcels: Parcels, rotation: Array) -> None:
        self.lay_on_grid(parcels)
        self.rotation = rotation.copy()
        self.mantle_flow = rotation.copy()  # what each plate would do if its edges were free
        self.collided = np.zeros(rotation.shape[1])  # radians of shortening
        self.elapsed_myr = 0.0
        self.continent_share = self._continent_share()

    def lay_on_grid(self, parcels: Parcels) -> None:
        """Start afresh from one parcel for each cell."""
        self.parcels = parcels
        self.cells: Array = np.arange(DRIFT_GRID.size)  # of each parcel
        self.top: Array = np.arange(DRIFT_GRID.size)  # the parcel that each cell sees

    @property
    def plate(self) -> Array:
        return self.parcels.plate.take(self.top)

    @property
    def continent(self) -> Array:
        return self.parcels.continent.take(self.top)

    @property
    def slots(self) -> int:
        """How many plates there have been: a vanished plate's number is not used again."""
        return self.rotation.shape[1]

    def areas(self) -> Array:
        return plate_areas(self.plate, self.slots)

    def contacts(self) -> Contacts:
        return find_contacts(self.plate, self.rotation)

    def buoyancy(self) -> Array:
        """Of each parcel."""
        return buoyancy(self.parcels.plate, self.parcels.continent, self.parcels.age, self.slots)

    def advance(self, myr: float) -> None:
        self.elapsed_myr += myr
        parcels = self.parcels
        parcels.move(self.rotation, myr)
        parcels.age += myr
        parcels.belt_age += myr
        cells = DRIFT_GRID.cells_of(parcels.place)
        self.top, gaps = top_parcels(parcels, cells, self.buoyancy())
        fresh = self._fill(gaps, myr, stretch=self.missing_continent(without=gaps) > 0)

        survives = parcels.plate == self.plate[cells]
        self.top[gaps] = survives.size + np.arange(gaps.size)
        survives = np.append(survives, np.zeros(gaps.size, bool))
        survives[self.top] = True
        survivors = np.flatnonzero(survives)
        self.parcels = parcels.joined(fresh).take(survivors)
        self.cells = np.append(cells, gaps.astype(np.int32))[survivors]
        self.top = (np.cumsum(survives) - 1)[self.top]

    def reassign(self, plate: Array) -> None:
        """Make this the map of plates."""
        plate = plate.ravel()
        moved = np.flatnonzero((plate != self.plate)[self.cells])
        self.parcels.plate[moved] = plate[self.cells[moved]]
        self.parcels.plate[self.top] = plate

    def replace_crust(self, cells: Array, like: Array) -> None:
        """Give these cells the crust of those others."""
        changed, entry = self._parcels_in(cells)
        for values in self.parcels.crust():
            values[changed] = values[self.top[like[entry]]]

    def make_continent(self, cells: Array, thickness_km: float) -> None:
        changed = self._parcels_in(cells)[0]
        self.parcels.continent[changed], self.parcels.thickness[changed] = True, thickness_km

    def missing_continent(self, without: Array | None = None) -> float:
        """The share of the sphere that was continent at the start, less that which is now."""
        return self.continent_share - self._continent_share(without)

    def add_plate(self, parent: int, kick: Array) -> int:
        """Make room for a plate that moves like `parent` but for a kick, and number it."""
        self.rotation = np.column_stack([self.rotation, self.rotation[:, parent] + kick])
        self.mantle_flow = np.column_stack([self.mantle_flow, self.mantle_flow[:, parent] + kick])
        self.collided = np.append(self.collided, 0)
        return self.slots - 1

    def _fill(self, gaps: Array, myr: float, stretch: bool) -> Parcels:
        """New parcels: sea floor where plates have parted, and more of the same in mere holes."""
        fresh = self.parcels.take(self.top[gaps])
        centres = DRIFT_GRID.points.reshape(3, -1)[:, gaps]
        from_edge = great_circle_distance(fresh.place, centres)
        fresh.place = centres

        contacts = self.contacts()
        opening = contacts.on_grid(np.maximum(-contacts.closing, 0)).ravel()
        for _ in range(4):
            opening[gaps] = np.maximum(
                opening[gaps], opening[DRIFT_GRID.side_neighbours[gaps]].max(1)
            )
        rate = opening[gaps]
        spreading = rate * myr > LEAST_OPENING_CELLS * DRIFT_GRID.spacing
        stretched = spreading & stretch & (fresh.thickness > STRETCHABLE_KM) & fresh.continent
        stretched &= from_edge < STRETCH_CELLS * DRIFT_GRID.spacing
        fresh.thickness[stretched] = STRETCHED_KM

        floor = spreading & ~stretched
        since_parting = 2 * (from_edge[floor] - DRIFT_GRID.spacing / 2) / rate[floor]
        fresh.age[floor] = np.clip(myr - since_parting, 0, myr)
        fresh.continent[floor] = False
        fresh.thickness[floor] = OCEANIC_KM
        fresh.belt_age[floor] = UNFOLDED_MYR
        return fresh

    def _parcels_in(self, cells: Array) -> tuple[Array, Array]:
        """The parcels that lie in these cells or are seen by them, and the entry of each one's."""
        by_cell = np.full(DRIFT_GRID.size, -1)
        by_cell[cells] = np.arange(cells.size)
        entry = by_cell[self.cells]
        entry[self.top[cells]] = by_cell[cells]
        parcels = np.flatnonzero(entry >= 0)
        return parcels, entry[parcels]

    def _continent_share(self, without: Array | None = None) -> float:
        area = DRIFT_GRID.cell_area.ravel() * self.continent
        return (area.sum() - (0 if without is None else area[without].sum())) / (4 * np.pi)
