"""The drifting lithosphere: ridges make crust, and trenches consume it."""

from functools import cached_property

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import length
from worldgen.sphere.grid import locate, read_only
from worldgen.terrain.crust import CONTINENTAL_KM, DRIFT_GRID, OCEANIC_KM, UNFOLDED_MYR
from worldgen.terrain.tectonics.contacts import (
    Contacts,
    buoyancy,
    contacts_among,
    find_contacts,
    plate_ranks,
)
from worldgen.terrain.tectonics.drift.parcels import Parcels, top_parcels, without_sunken
from worldgen.terrain.tectonics.motion import plate_areas

STRETCHED_KM = 29.0  # the thinned crust that a continent leaves along a rift
STRETCHABLE_KM, STRETCH_CELLS = CONTINENTAL_KM - 3, 1.5  # the thinnest that can, and how far
WIDEST_GAP_CELLS = 9  # from a ridge to the edge of one step's new floor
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
        self._forget_views()

    # The top parcels on the grid. These are read-only, and cached until the parcels change.

    @cached_property
    def plate(self) -> Array:
        return read_only(self.parcels.plate.take(self.top))

    @cached_property
    def continent(self) -> Array:
        return read_only(self.parcels.continent.take(self.top))

    @cached_property
    def areas(self) -> Array:
        return read_only(plate_areas(self.plate, self.slots))

    @cached_property
    def lightness(self) -> Array:
        return buoyancy(self.plate, self.continent, self.parcels.age.take(self.top), self.slots)

    @property
    def slots(self) -> int:
        """How many plates there have been: a vanished plate's number is not used again."""
        return self.rotation.shape[1]

    def contacts(self) -> Contacts:
        return find_contacts(self.plate, self.rotation)

    def advance(self, myr: float) -> None:
        self.elapsed_myr += myr
        parcels = self.parcels
        parcels.move(self.rotation, myr)
        parcels.age += myr
        parcels.belt_age += myr
        sites = locate(parcels.place)
        rank = plate_ranks(parcels.plate, parcels.continent, parcels.age, self.slots)
        self.top, gaps = top_parcels(parcels, sites, rank)
        self._forget_views()
        stretch, plate = self.missing_continent(without=gaps) > 0, self.plate
        self.parcels, self.cells = without_sunken(parcels, sites, plate, gaps, self.top)
        self._fill(gaps, self.parcels.since(self.cells.size - gaps.size), myr, stretch)
        vars(self).pop("continent")  # the gaps have other crust now, on the same plates

    def reassign(self, plate: Array) -> None:
        """Make this the map of plates."""
        changed = np.flatnonzero(plate.ravel() != self.plate)
        if not changed.size:
            return
        parcels, entry = self._parcels_in(changed)
        self.parcels.plate[parcels] = plate.take(changed[entry])
        self._forget_views(but="continent")

    def replace_crust(self, cells: Array, like: Array) -> None:
        """Give these cells the crust of those others."""
        changed, entry = self._parcels_in(cells)
        for values in self.parcels.crust():
            values[changed] = values[self.top[like[entry]]]
        self._forget_views()

    def make_continent(self, cells: Array, thickness_km: float) -> None:
        changed = self._parcels_in(cells)[0]
        self.parcels.continent[changed], self.parcels.thickness[changed] = True, thickness_km
        self._forget_views()

    def missing_continent(self, without: Array | None = None) -> float:
        """The share of the sphere that was continent at the start, less that which is now."""
        return self.continent_share - self._continent_share(without)

    def add_plate(self, parent: int, relative_motion: Array) -> int:
        """Add a plate with this motion relative to `parent`, and return its number."""
        self.rotation = np.column_stack([self.rotation, self.rotation[:, parent] + relative_motion])
        self.mantle_flow = np.column_stack(
            [self.mantle_flow, self.mantle_flow[:, parent] + relative_motion]
        )
        self.collided = np.append(self.collided, 0)
        self._forget_views()
        return self.slots - 1

    def _forget_views(self, but: str = "") -> None:
        for name in {"plate", "continent", "areas", "lightness"} - {but}:
            vars(self).pop(name, None)

    def _fill(self, gaps: Array, fresh: Parcels, myr: float, stretch: bool) -> None:
        """Turn copies into sea floor where plates have parted. Other gaps keep the copy."""
        centres = DRIFT_GRID.points.reshape(3, -1).take(gaps, axis=1)
        from_edge = length(fresh.place - centres)
        fresh.place[...] = centres

        contacts = contacts_among(gaps, self.plate, self.rotation)
        opening = contacts.on_grid(np.maximum(-contacts.closing, 0)).ravel()
        beside = np.ascontiguousarray(DRIFT_GRID.neighbours.take(gaps, axis=0).T[:4])
        rate = opening.take(gaps)
        for _ in range(WIDEST_GAP_CELLS):
            opening[gaps] = np.maximum(rate, opening.take(beside).max(axis=0), out=rate)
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

    def _parcels_in(self, cells: Array) -> tuple[Array, Array]:
        """The parcels that lie in these cells or are seen by them, and the entry of each one's."""
        by_cell = np.full(DRIFT_GRID.size, -1, np.int32)
        by_cell[cells] = np.arange(cells.size)
        entry = by_cell.take(self.cells)
        entry[self.top[cells]] = by_cell[cells]
        parcels = np.flatnonzero(entry >= 0)
        return parcels, entry[parcels]

    def _continent_share(self, without: Array | None = None) -> float:
        area = DRIFT_GRID.cell_area.ravel() * self.continent
        return (area.sum() - (0 if without is None else area[without].sum())) / (4 * np.pi)
