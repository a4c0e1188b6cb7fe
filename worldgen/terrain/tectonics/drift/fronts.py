"""A slab is too stiff to follow every bay, so converging plates meet along smooth fronts."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.regions import outline
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.detail import softened
from worldgen.terrain.tectonics.contacts import Contacts
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.pieces import in_one_piece

STIFFNESS_CELLS = 5.0
REACH_CELLS = 4.0
WIDEST_FOREARC_KM, BACKSTOP_SHARE = 520, 0.17  # it takes more than an island to hold one
ACCRETED_SHARE = 0.3  # floor on the upper plate joins a continent that fills this much around it


def straighten_fronts(shell: Lithosphere, contacts: Contacts) -> None:
    """Capes are scraped off, and bays fill with what the sinking plate leaves behind."""
    fronts = contacts.on_grid(contacts.converging)
    source = dijkstra_transform(DRIFT_GRID, fronts, REACH_CELLS * DRIFT_GRID.spacing).source.ravel()
    cells = np.flatnonzero(source >= 0)
    if not cells.size:
        return
    before, lightness = shell.plate, shell.lightness
    entry = contacts.on_grid(np.arange(contacts.cell.size)).take(source[cells])
    sides = np.stack([contacts.cell[entry], contacts.across[entry]])
    lower, upper = np.take_along_axis(sides, np.argsort(lightness[sides], axis=0), axis=0)

    numbers = np.flatnonzero(np.bincount(before[cells]))
    plate, claims = before.copy(), [_share_around(before == p)[cells] for p in numbers]
    plate[cells] = numbers[np.argmax(claims, axis=0)]

    continent = shell.continent
    margin = continent[upper] & (_share_around(continent)[cells] > ACCRETED_SHARE)
    accreted = margin & ~continent[cells] & (plate[cells] == before[upper])
    scraped = continent[cells] & ~continent[lower] & (plate[cells] == before[lower])
    scraped &= before[cells] != plate[cells]
    shell.reassign(in_one_piece(plate))
    shell.replace_crust(cells[accreted], like=upper[accreted])
    shell.replace_crust(cells[scraped], like=lower[scraped])


def fill_forearcs(shell: Lithosphere, contacts: Contacts, radius_km: float) -> None:
    """Floor caught between a trench and a continent close behind it is crushed onto that coast."""
    lightness, continent, plate = shell.lightness, shell.continent, shell.plate
    trench = contacts.converging & (lightness[contacts.cell] > lightness[contacts.across])
    reach = WIDEST_FOREARC_KM / radius_km
    to_trench, front = dijkstra_transform(DRIFT_GRID, contacts.on_grid(trench), reach)
    cells = np.flatnonzero((front.ravel() >= 0) & ~continent)
    cells = cells[plate[cells] == plate[front.take(cells)]]
    coasts = outline(DRIFT_GRID, continent.reshape(DRIFT_GRID.shape)).ravel() & continent
    to_coast, coast = (part.take(cells) for part in dijkstra_transform(DRIFT_GRID, coasts, reach))
    caught = (to_trench.take(cells) + to_coast < reach) & (plate[coast] == plate[cells])
    caught &= _share_around(continent)[cells] > BACKSTOP_SHARE
    shell.replace_crust(cells[caught], like=coast[caught])


def _share_around(mask: Array) -> Array:
    return softened(mask.reshape(DRIFT_GRID.shape), STIFFNESS_CELLS).ravel()
